#include "losing/proof/known.h"

// A hold that rests on repetitions belongs to its own game.
static bool may_show(const Proof *proof, Goal goal) {
    return goal.is_win || proof->text.claims->lead_length == 0;
}

bool known_find(Known known, const LosingBoard *board, Goal goal, int clock, Finding *finding) {
    bool is_found = false;
    for (int i = 0; i < known.count; i++) {
        const Proof *proof = known.proofs[i];
        uint32_t number = may_show(proof, goal) ? proof_find(proof, board, goal, clock) : NO_CASE;
        if (number != NO_CASE && (!is_found || proof->nodes[number].plies < finding->plies)) {
            const ProofNode *node = &proof->nodes[number];
            *finding = (Finding){proof, number, node->limit, node->plies, node->needs_tables};
            is_found = true;
        }
    }
    return is_found;
}

Verdict known_verdict(Known known, const LosingBoard *board, int clock, Finding *finding) {
    Color waiting = opponent_of(board->side);
    if (known_find(known, board, (Goal){board->side, true}, clock, finding)) {
        return VERDICT_WIN;
    }
    if (known_find(known, board, (Goal){waiting, true}, clock, finding)) {
        return VERDICT_LOSS;
    }
    return known_find(known, board, (Goal){waiting, false}, clock, finding) &&
                   known_find(known, board, (Goal){board->side, false}, clock, finding)
               ? VERDICT_DRAW
               : VERDICT_UNKNOWN;
}

static bool rate_move(Known known, const LosingBoard *board, int clock, KnownMove *rated,
                      Error *error) {
    LosingBoard next = losing_board_after(board, rated->move);
    Finding finding;
    Verdict reply = known_verdict(known, &next, clock_after(board, rated->move, clock), &finding);
    if (reply == VERDICT_UNKNOWN) {
        return true;
    }
    rated->verdict = reply == VERDICT_DRAW  ? VERDICT_DRAW
                     : reply == VERDICT_WIN ? VERDICT_LOSS
                                            : VERDICT_WIN;
    rated->plies = reply == VERDICT_DRAW ? 0 : finding.plies + 1;
    rated->needs_tables = finding.needs_tables;
    return proof_size(finding.proof, finding.number, &rated->size, error);
}

static int compare_moves(const void *first, const void *second) {
    static const int RANKS[] = {
        [VERDICT_WIN] = 0, [VERDICT_DRAW] = 1, [VERDICT_UNKNOWN] = 2, [VERDICT_LOSS] = 3};
    const KnownMove *a = first;
    const KnownMove *b = second;
    if (a->verdict != b->verdict) {
        return RANKS[a->verdict] - RANKS[b->verdict];
    }
    int longer = a->plies != b->plies ? a->plies - b->plies : (int)a->size - (int)b->size;
    return !longer ? a->move - b->move : a->verdict == VERDICT_LOSS ? -longer : longer;
}

bool known_rank_moves(Known known, const LosingBoard *board, int clock, KnownMoves *ranked,
                      Error *error) {
    LosingMoves legal;
    losing_list_moves(board, &legal);
    ranked->count = losing_waiting_side_has_won(board) ? 0 : legal.count;
    for (int i = 0; i < ranked->count; i++) {
        ranked->moves[i] = (KnownMove){legal.moves[i]};
        if (clock < LAST_CLOCK && !rate_move(known, board, clock, &ranked->moves[i], error)) {
            return false;
        }
    }
    qsort(ranked->moves, (size_t)ranked->count, sizeof *ranked->moves, compare_moves);
    return true;
}
