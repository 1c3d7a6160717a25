#include "losing/oracle/oracle.h"

static bool is_decisive(Verdict verdict) {
    return verdict == VERDICT_WIN || verdict == VERDICT_LOSS;
}

static OracleAnswer table_answer(TablebaseValue value, int clock) {
    Wdl wdl = wdl_at_clock(value, clock);
    Verdict verdict = wdl == WDL_WIN ? VERDICT_WIN : wdl == WDL_LOSS ? VERDICT_LOSS : VERDICT_DRAW;
    return (OracleAnswer){verdict, .has_table_value = true, .table_value = value};
}

static void set_length(OracleAnswer *answer, int dtw, int clock) {
    if (is_decisive(answer->verdict)) {
        answer->plies = dtw == NO_DTW ? 0 : abs(dtw);
        answer->is_lower_bound = !dtw_is_sure(dtw, clock);
    }
}

static bool probe_table(const Oracle *oracle, const LosingBoard *board, int clock,
                        OracleAnswer *answer, Error *error) {
    TablebaseValue value;
    if (!tablebase_probe(oracle->tablebase, board, &value, error)) {
        return false;
    }
    *answer = table_answer(value, clock);
    int dtw = 0;
    if (is_decisive(answer->verdict) && value.dtz != 0 &&
        !tablebase_probe_dtw(oracle->tablebase, board, &dtw, error)) {
        return false;
    }
    set_length(answer, dtw, clock);
    return true;
}

// Leaves the store out where it is quick to see that it knows nothing.
static Oracle narrowed(const Oracle *oracle, const LosingBoard *board) {
    Oracle sources = *oracle;
    sources.stored =
        oracle->stored && store_may_have(oracle->stored, board) ? oracle->stored : NULL;
    return sources;
}

// Of several wins it takes the shortest, so that following them always gets on.
static bool find(const Oracle *oracle, const LosingBoard *board, Goal goal, int clock,
                 ProofHit *hit) {
    bool is_found = proof_set_find(oracle->proofs, board, goal, clock, hit);
    StoreFilter filter = {oracle->table_men ? tablebase_endings(oracle->tablebase) : NULL,
                          oracle->wants_exact_length};
    ProofHit stored;
    if (oracle->stored && store_find(oracle->stored, board, goal, clock, filter, &stored) &&
        (!is_found || stored.plies <= hit->plies)) {
        *hit = stored;
        return true;
    }
    return is_found;
}

// Unless the verdict is unknown, `hit` is the winner's proof node or, in a draw, the mover's.
static OracleAnswer proof_answer(const Oracle *oracle, const LosingBoard *board, int clock,
                                 ProofHit *hit) {
    Oracle sources = narrowed(oracle, board);
    Color waiting = opponent_of(board->side);
    bool wins = find(&sources, board, (Goal){board->side, true}, clock, hit);
    if (wins || find(&sources, board, (Goal){waiting, true}, clock, hit)) {
        return (OracleAnswer){wins ? VERDICT_WIN : VERDICT_LOSS, .plies = hit->plies,
                              .is_lower_bound = hit->is_lower_bound,
                              .needs_tables = hit->needs_tables};
    }
    bool is_draw = find(&sources, board, (Goal){waiting, false}, clock, hit) &&
                   find(&sources, board, (Goal){board->side, false}, clock, hit);
    return (OracleAnswer){is_draw ? VERDICT_DRAW : VERDICT_UNKNOWN,
                          .needs_tables = is_draw && hit->needs_tables};
}

static bool probe(const Oracle *oracle, const LosingBoard *board, int clock, bool wants_size,
                  OracleAnswer *answer, Error *error) {
    if (oracle_has_table(oracle, board)) {
        return probe_table(oracle, board, clock, answer, error);
    }
    ProofHit hit;
    *answer = proof_answer(oracle, board, clock, &hit);
    if (!wants_size || answer->verdict == VERDICT_UNKNOWN) {
        return true;
    }
    answer->proof_size = hit.size;
    return !hit.proof || proof_size(hit.proof, hit.number, &answer->proof_size, error);
}

OracleAnswer oracle_recall(const Oracle *oracle, const History *history, bool *is_sound) {
    LosingBoard board = losing_board_of(&history->position);
    ProofHit hit;
    OracleAnswer answer = proof_answer(oracle, &board, clock_of(&history->position), &hit);
    *is_sound = true;
    if (answer.verdict == VERDICT_UNKNOWN || !hit.claim || !hit.move ||
        history->position.clock >= LAST_CLOCK || oracle_has_table(oracle, &board) ||
        claim_of(history).prior_count) {
        return (OracleAnswer){VERDICT_UNKNOWN};
    }
    *is_sound = store_has_sound_file(oracle->stored, &hit);
    answer.move = hit.move;
    answer.proof_size = hit.size;
    return answer;
}

bool oracle_probe(const Oracle *oracle, const LosingBoard *board, int clock, OracleAnswer *answer,
                  Error *error) {
    return probe(oracle, board, clock, false, answer, error);
}

static const int RANKS[] = {
    [VERDICT_WIN] = 0, [VERDICT_DRAW] = 1, [VERDICT_UNKNOWN] = 2, [VERDICT_LOSS] = 3};

// Lower is better.
static int table_move_order(const OracleAnswer *move) {
    enum { ANY_LENGTH = 1 << 10 };
    int length = move->verdict == VERDICT_LOSS ? ANY_LENGTH - move->plies
                 : move->is_lower_bound        ? ANY_LENGTH
                                               : move->plies;
    return RANKS[move->verdict] * 2 * ANY_LENGTH + length;
}

// Equal moves stay in the order in which they come.
static void insert_table_move(OracleSurvey *survey, OracleAnswer move) {
    int place = survey->move_count++;
    for (; place > 0 && table_move_order(&survey->moves[place - 1]) > table_move_order(&move);
         place--) {
        survey->moves[place] = survey->moves[place - 1];
    }
    survey->moves[place] = move;
}

static bool survey_in_tablebase(const Oracle *oracle, const LosingBoard *board, int clock,
                                OracleSurvey *survey, Error *error) {
    TablebaseMoves ranked;
    if (!tablebase_rank_covered_moves(oracle->tablebase, board, &ranked, error)) {
        return false;
    }
    survey->move_count = 0;
    for (const TablebaseMove *move = ranked.moves; move < ranked.moves + ranked.count; move++) {
        OracleAnswer answer = table_answer(move->value, clock);
        // The distance includes the move, which may itself reset the clock.
        set_length(&answer, move->dtw, clock_after(board, move->move, clock) - 1);
        answer.move = move->move;
        insert_table_move(survey, answer);
    }
    LosingMoves legal;
    losing_list_moves(board, &legal);
    for (int i = 0; i < legal.count && !losing_waiting_side_has_won(board); i++) {
        LosingBoard next = losing_board_after(board, legal.moves[i]);
        if (!oracle_has_table(oracle, &next)) {
            insert_table_move(survey, (OracleAnswer){VERDICT_UNKNOWN, .move = legal.moves[i]});
        }
    }
    return true;
}

static int compare_moves(const void *first, const void *second) {
    const OracleAnswer *a = first;
    const OracleAnswer *b = second;
    if (a->verdict != b->verdict) {
        return RANKS[a->verdict] - RANKS[b->verdict];
    }
    int longer =
        a->plies != b->plies ? a->plies - b->plies : (int)a->proof_size - (int)b->proof_size;
    return !longer ? a->move - b->move : a->verdict == VERDICT_LOSS ? -longer : longer;
}

// What the moves show together. Those that were proved apart may settle a position that no proof
// holds, or win it sooner.
static OracleAnswer backed_up(const OracleSurvey *survey) {
    const OracleAnswer *best = survey->moves;
    OracleAnswer answer = {VERDICT_UNKNOWN};
    int deciding = survey->move_count && best->verdict == VERDICT_WIN ? 1 : survey->move_count;
    for (const OracleAnswer *move = best; move < best + deciding; move++) {
        if (move->verdict == VERDICT_UNKNOWN) {
            return (OracleAnswer){VERDICT_UNKNOWN};
        }
        answer.verdict = best->verdict;
        answer.plies = best->plies;
        answer.is_lower_bound |= move->is_lower_bound && is_decisive(best->verdict);
        answer.needs_tables |= move->needs_tables;
    }
    return answer;
}

static bool survey_by_moves(const Oracle *oracle, const LosingBoard *board, int clock,
                            OracleSurvey *survey, Error *error) {
    LosingMoves legal;
    losing_list_moves(board, &legal);
    survey->move_count =
        clock >= LAST_CLOCK || losing_waiting_side_has_won(board) ? 0 : legal.count;
    for (int i = 0; i < survey->move_count; i++) {
        LosingBoard next = losing_board_after(board, legal.moves[i]);
        OracleAnswer reply;
        if (!probe(oracle, &next, clock_after(board, legal.moves[i], clock), true, &reply, error)) {
            return false;
        }
        survey->moves[i] =
            (OracleAnswer){verdict_for_opponent(reply.verdict),
                           .plies = reply.plies + is_decisive(reply.verdict),
                           .is_lower_bound = reply.is_lower_bound,
                           .needs_tables = reply.needs_tables || reply.has_table_value,
                           .move = legal.moves[i],
                           .proof_size = reply.proof_size};
    }
    qsort(survey->moves, (size_t)survey->move_count, sizeof *survey->moves, compare_moves);
    return true;
}

bool oracle_survey(const Oracle *oracle, const LosingBoard *board, int clock, OracleSurvey *survey,
                   Error *error) {
    OracleAnswer *position = &survey->position;
    if (!probe(oracle, board, clock, true, position, error) ||
        !(position->has_table_value ? survey_in_tablebase : survey_by_moves)(oracle, board, clock,
                                                                             survey, error)) {
        return false;
    }
    // A table's own answer stands, unless the moves have a sure length where it has none.
    OracleAnswer moves = backed_up(survey);
    if (moves.verdict != VERDICT_UNKNOWN &&
        (!position->has_table_value || (position->is_lower_bound && !moves.is_lower_bound))) {
        position->verdict = moves.verdict;
        position->plies = moves.plies;
        position->is_lower_bound = moves.is_lower_bound;
        position->needs_tables = moves.needs_tables;
    }
    return true;
}

// A proof's win might run into one of the game's repetitions, but a draw cannot harm its defence.
static Ruling decide_by_proofs(const Oracle *oracle, const RepeatedBoards *repeats,
                               const LosingBoard *board, int clock, Color attacker) {
    Oracle sources = narrowed(oracle, board);
    if (!sources.stored && !sources.proofs.count) {
        return (Ruling){FATE_OPEN};
    }
    Color defender = opponent_of(attacker);
    ProofHit hit;
    if (!repeats_are_near(repeats, board) &&
        find(&sources, board, (Goal){attacker, true}, clock, &hit)) {
        return (Ruling){FATE_WON, {hit.move, hit.limit, min_int(hit.plies, MAX_WIN_PLIES)}};
    }
    bool is_held = find(&sources, board, (Goal){defender, true}, 0, &hit) ||
                   find(&sources, board, (Goal){defender, false}, clock, &hit);
    return (Ruling){is_held ? FATE_HELD : FATE_OPEN};
}

// The rules and the tablebase are read as the checker reads them, so that it accepts the result.
bool oracle_decide(const Oracle *oracle, const RepeatedBoards *repeats, const LosingBoard *board,
                   int clock, Color attacker, Ruling *ruling, Error *error) {
    LeafJudge judge = {oracle->table_men ? oracle->tablebase : NULL, repeats};
    Leaf hold;
    if (!leaf_judge(&judge, board, (Goal){opponent_of(attacker)}, &hold, error)) {
        return false;
    }
    if (clock >= hold.limit) {
        *ruling = (Ruling){FATE_HELD};
        return true;
    }
    Leaf win = {hold.is_from_table || hold.limit == NEVER_HELD ? hold.limit - 1 : NEVER_WON};
    if (hold.is_from_table && repeats_are_near(repeats, board) &&
        !leaf_judge(&judge, board, (Goal){attacker, true}, &win, error)) {
        return false;
    }
    if (clock > win.limit) {
        *ruling = decide_by_proofs(oracle, repeats, board, clock, attacker);
        return true;
    }
    int dtw = NO_DTW;
    bool is_read = !oracle->counts_dtw || !hold.is_from_table ||
                   tablebase_probe_dtw(oracle->tablebase, board, &dtw, error);
    *ruling = (Ruling){FATE_WON, {.limit = win.limit, .plies = dtw == NO_DTW ? 0 : abs(dtw)}};
    return is_read;
}

// A win with a fresh clock is at least a draw at any other.
LosingMove oracle_holding_move(const Oracle *oracle, const LosingBoard *board, int clock) {
    ProofHit hit;
    bool holds = find(oracle, board, (Goal){board->side, false}, clock, &hit) ||
                 find(oracle, board, (Goal){board->side, true}, 0, &hit);
    return holds ? hit.move : 0;
}
