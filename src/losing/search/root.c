#include "losing/search/root.h"

#include "base/random.h"
#include "losing/search/move_picker.h"

static const ScoreBounds UNBOUNDED = {-INFINITE_SCORE, INFINITE_SCORE, false};
static const ScoreBounds DRAWN = {-MAX_NETWORK_SCORE, MAX_NETWORK_SCORE, true};

static int reversible_plies(const SearchThread *thread) {
    return min_int(thread->stack[0].clock, FIFTY_MOVE_PLIES);
}

// Whether the game has been at this position twice, so that it would now be drawn.
static bool has_occurred_twice(const SearchThread *thread, uint64_t key) {
    int count = 0;
    for (int back = 0; back <= reversible_plies(thread); back++) {
        count += key_at(thread, -back) == key;
    }
    return count >= 2;
}

void root_set_game(SearchThread *thread, const History *history) {
    memset(thread->keys, 0, FIFTY_MOVE_PLIES * sizeof *thread->keys);
    size_t first = history->count > FIFTY_MOVE_PLIES ? history->count - FIFTY_MOVE_PLIES : 0;
    Position earliest = history_position_at(history, first);
    LosingBoard board = losing_board_of(&earliest);
    for (size_t i = first; i < history->count; i++) {
        thread->keys[FIFTY_MOVE_PLIES - (history->count - i)] = losing_key(&board);
        board = losing_board_after(&board, losing_move_pack(history->steps[i].move));
    }
    thread->keys[FIFTY_MOVE_PLIES] = losing_key(&board);
    thread->stack[0].board = board;
    thread->stack[0].clock = history->position.clock;
    thread->repeats = 0;
    for (int back = 0; back <= reversible_plies(thread); back++) {
        uint64_t key = key_at(thread, -back);
        thread->repeats += has_occurred_twice(thread, key) ? key : 0;
    }
}

static ScoreBounds decided(bool mover_wins, int score) {
    return mover_wins ? (ScoreBounds){score, INFINITE_SCORE}
                      : (ScoreBounds){-INFINITE_SCORE, -score};
}

// A proof that reaches the end of the game must not be hidden by a shorter one that does not.
static OracleAnswer surest_answer(SearchThread *thread, const LosingBoard *board, int clock) {
    OracleAnswer answer = ask_oracle(thread, board, clock);
    Oracle proofs = thread->oracle;
    proofs.table_men = answer.has_table_value ? 0 : proofs.table_men;
    proofs.wants_exact_length = true;
    OracleAnswer exact;
    bool is_surer = answer.is_lower_bound &&
                    oracle_probe(&proofs, board, clock, &exact, &(Error){""}) &&
                    exact.verdict == answer.verdict && !exact.is_lower_bound;
    return is_surer ? exact : answer;
}

// A table win whose length is not sure goes by DTZ, which always converts it. Among those, the ones
// that are shortest without the fifty-move rule come first, though only until a position repeats:
// a mixture of the two ways could go round in a circle.
static int unsure_table_score(SearchThread *thread, const OracleAnswer *reply, int clock) {
    const SearchStack *root = thread->stack;
    int score = SURE_SCORE - 1 - (clock ? abs(reply->table_value.dtz) : 0);
    if (reply->verdict == VERDICT_WIN || thread->repeats ||
        !oracle_has_table(&thread->oracle, &root->board)) {
        return score;
    }
    int shortest = ask_oracle(thread, &root->board, root->clock).plies;
    return shortest > 0 && reply->plies >= shortest ? score - LAST_CLOCK : score;
}

// The surest win has the highest floor, so that playing by the floors converts every known win.
static ScoreBounds bounds_by_oracle(SearchThread *thread, const LosingBoard *next, int clock) {
    OracleAnswer reply = surest_answer(thread, next, clock);
    if (reply.verdict == VERDICT_UNKNOWN || reply.verdict == VERDICT_DRAW) {
        return reply.verdict == VERDICT_DRAW ? DRAWN : UNBOUNDED;
    }
    int plies = min_int(reply.plies + 1, MATE_RANGE - 1);
    return decided(reply.verdict == VERDICT_LOSS, !reply.is_lower_bound ? MATE_SCORE - plies
                                                  : reply.has_table_value
                                                      ? unsure_table_score(thread, &reply, clock)
                                                      : SURE_SCORE - LAST_CLOCK - plies);
}

static bool can_draw_by_repetition(const SearchThread *thread, const LosingBoard *board) {
    LosingMoves list;
    losing_list_moves(board, &list);
    for (int i = 0; i < list.count; i++) {
        LosingBoard next = losing_board_after(board, list.moves[i]);
        if (has_occurred_twice(thread, losing_key(&next))) {
            return true;
        }
    }
    return false;
}

// The oracle knows nothing of repetition. Where one may spoil a win, its scores are lowered: they
// keep their order, and promise nothing.
static ScoreBounds bounds_of_move(SearchThread *thread, LosingMove move) {
    const SearchStack *root = thread->stack;
    LosingBoard next = losing_board_after(&root->board, move);
    int clock = clock_after(&root->board, move, root->clock);
    ScoreBounds bounds = bounds_by_oracle(thread, &next, clock);
    bool wins = bounds.floor > 0;
    if (!thread->repeats || clock == 0 || (!wins && bounds.ceiling > 0)) {
        return bounds;
    }
    if (has_occurred_twice(thread, losing_key(&next)) ||
        (wins && can_draw_by_repetition(thread, &next))) {
        return DRAWN;
    }
    return decided(wins, (wins ? bounds.floor : -bounds.ceiling) - SURE_SCORE * 2 / 3);
}

// An earlier search may have found a mate that this one has no time to find again.
static void recall_mate(const SearchThread *thread, RootMove *root_move) {
    TtEntry entry;
    if (tt_probe(thread->tt, key_at(thread, 0), 0, &entry) && entry.move == root_move->move &&
        entry.score > 0 && can_trust_mate(thread, 0, &entry) && !thread->repeats) {
        root_move->bounds.floor = root_move_clamp(root_move, entry.score);
    }
}

void root_list_moves(SearchThread *thread, const MoveList *moves, int variety) {
    Random random = {random_mix(thread->seed) ^ key_at(thread, 0)};
    MovePicker picker = {.board = &thread->stack[0].board};
    losing_list_moves(picker.board, &picker.list); // to learn whether they are captures
    picker.list.count = thread->root_move_count = moves->count;
    for (int i = 0; i < moves->count; i++) {
        picker.list.moves[i] = losing_move_pack(moves->moves[i]);
    }
    if (!picker.list.are_captures) {
        Activations activations;
        nnue_forward(&thread->evaluator, picker.board, &activations);
        picker_find_policy_gaps(&picker, &activations);
    }
    for (int i = 0; i < moves->count; i++) {
        picker.scores[i] = -picker.policy_gaps[i];
    }
    for (int i = 0; i < moves->count; i++) {
        picker_pick(&picker, i); // as root moves are large, and slow to sort
        RootMove *root_move = &thread->root_moves[i];
        *root_move = (RootMove){picker.list.moves[i], .bonus = random_below(&random, variety + 1),
                                .policy_gap = picker.policy_gaps[i],
                                .bounds = bounds_of_move(thread, picker.list.moves[i])};
        recall_mate(thread, root_move);
        root_move->score = root_move_clamp(root_move, -root_move->policy_gap);
        root_promote(thread, i, moves->count);
    }
    // Inside the tablebase the bounds guard the result, and the search is left to find the mate.
    if (oracle_has_table(&thread->oracle, picker.board)) {
        thread->oracle.table_men = 0;
    }
}

void root_promote(SearchThread *thread, int index, int lines) {
    RootMove *moves = thread->root_moves;
    int place = index;
    while (place > 0 && (place >= lines || moves[place - 1].score < moves[index].score)) {
        place--;
    }
    if (place < index) {
        RootMove promoted = moves[index];
        memmove(&moves[place + 1], &moves[place], (size_t)(index - place) * sizeof *moves);
        moves[place] = promoted;
    }
}

void root_sort(SearchThread *thread, int lines, int former_score) {
    RootMove *moves = thread->root_moves;
    for (int i = 0; i < lines; i++) {
        moves[i].score = root_move_clamp(&moves[i], moves[i].score);
        root_promote(thread, i, lines);
    }
    int guess = clamp_int(former_score, -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
    for (int i = lines; i < thread->root_move_count && score_is_loss(moves[0].score); i++) {
        if (!score_is_loss(moves[i].bounds.ceiling)) {
            moves[i].score = root_move_clamp(&moves[i], guess);
            moves[i].pv.length = 0;
            root_promote(thread, i, lines);
        }
    }
}

// An estimate stays within the network's range, below every score of the oracle's.
static int calibrated(const SearchRequest *request, int score) {
    return !request->calibrate || abs(score) > MAX_NETWORK_SCORE
               ? score
               : clamp_int(request->calibrate(&request->history->position, score),
                           -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
}

void root_move_describe(const RootMove *root_move, const SearchRequest *request, SearchLine *line) {
    int turns = score_is_forced(root_move->score) ? score_turns_to_end(root_move->score) : 0;
    line->is_draw = root_move->bounds.is_draw;
    line->score = line->is_draw
                      ? 0
                      : calibrated(request, score_with_bonus(root_move->score, -root_move->bonus));
    line->mate = root_move->score > 0 ? turns : -turns;
    line->turn_length = 1;
    line->length = root_move->pv.length + 1;
    line->moves[0] = losing_move_unpack(root_move->move);
    for (int i = 0; i < root_move->pv.length; i++) {
        line->moves[i + 1] = losing_move_unpack(root_move->pv.moves[i]);
    }
}
