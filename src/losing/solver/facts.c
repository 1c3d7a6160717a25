#include "losing/solver/facts.h"

static Ruling consult_proofs(const Facts *facts, const LosingBoard *board, int clock,
                             Color attacker) {
    Color defender = opponent_of(attacker);
    Finding found;
    if (!repeats_are_near(&facts->referee.repeats, board) &&
        known_find(facts->known, board, (Goal){attacker, true}, clock, &found)) {
        return (Ruling){FATE_WON,
                        {proof_move(found.proof, found.number), found.limit,
                         min_int(found.plies, MAX_WIN_PLIES)}};
    }
    bool is_held = known_find(facts->known, board, (Goal){defender, true}, 0, &found) ||
                   known_find(facts->known, board, (Goal){defender, false}, clock, &found);
    return (Ruling){is_held ? FATE_HELD : FATE_OPEN};
}

bool facts_consult(const Facts *facts, const LosingBoard *board, int clock, Color attacker,
                   Ruling *ruling, Error *error) {
    Leaf hold;
    if (!referee_judge(&facts->referee, board, (Goal){opponent_of(attacker)}, &hold, error)) {
        return false;
    }
    if (clock >= hold.limit) {
        *ruling = (Ruling){FATE_HELD};
        return true;
    }
    Leaf win = {hold.is_from_table || hold.limit == NEVER_HELD ? hold.limit - 1 : NEVER_WON};
    if (hold.is_from_table && repeats_are_near(&facts->referee.repeats, board) &&
        !referee_judge(&facts->referee, board, (Goal){attacker, true}, &win, error)) {
        return false;
    }
    *ruling = clock <= win.limit ? (Ruling){FATE_WON, {.limit = win.limit}}
                                 : consult_proofs(facts, board, clock, attacker);
    return true;
}

bool facts_settle(const Facts *facts, const LosingBoard *board, int clock, Color attacker,
                  Ruling *ruling, Error *error) {
    if (!facts_consult(facts, board, clock, attacker, ruling, error)) {
        return false;
    }
    Ruling recalled = facts_recall(facts, losing_key(board), clock, attacker);
    if (ruling->fate == FATE_OPEN || (ruling->fate == FATE_WON && recalled.fate == FATE_WON &&
                                      recalled.win.plies < ruling->win.plies)) {
        *ruling = recalled;
    }
    return true;
}
