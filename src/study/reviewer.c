#include "study/reviewer.h"

#include "study/solving.h"

enum { SEARCHES_PER_PROOF_SHARE = 4, USUAL_PROOF_NODES = 2000000, SECOND_TRY_FACTOR = 5 };

static size_t proof_shares(const Review *review) {
    return capabilities_of(review->game->start.rules)->has_solver
               ? review->count / SEARCHES_PER_PROOF_SHARE + 1
               : 0;
}

size_t reviewer_searches(const Review *review) {
    return review_searches_needed(review) + proof_shares(review);
}

// With too little time for all, it is better to judge some positions than to begin on each.
static void allot_time(Reviewer *reviewer) {
    Microseconds now = clock_now();
    Microseconds left = reviewer->deadline - now;
    Microseconds share = max_int64(left / (int64_t)reviewer->searches_left--, MILLISECOND);
    reviewer->stop->deadline = now + min_int64(share, min_int64(left, reviewer->longest));
}

static bool search_step(Reviewer *reviewer, Review *review, size_t index, History *history,
                        Error *error) {
    allot_time(reviewer);
    if (stop_is_due(reviewer->stop)) {
        return true;
    }
    history_truncate(history, review->steps[index].ply);
    EngineTask task = reviewer->task;
    task.request.history = history;
    task.request.stop = reviewer->stop;
    const SearchReport *report = engine_search(reviewer->engine, &task, error);
    if (!report) {
        return false;
    }
    bool has_verdict = report->depth > 0 || report->lines[0].mate > 0;
    return !has_verdict || review_note(review, index, &report->lines[0], error);
}

// The solver is asked on both sides of a marked turn, and wherever the tables answer at once.
static bool wants_proof(const Reviewer *reviewer, const Review *review, size_t index) {
    const ReviewStep *step = &review->steps[index];
    LosingBoard board = losing_board_of(&step->position);
    return step->mark != MARK_NONE || (index > 0 && step[-1].mark != MARK_NONE) ||
           oracle_has_table(&reviewer->task.oracle, &board);
}

static bool prove_step(Reviewer *reviewer, Review *review, size_t index, uint64_t nodes,
                       History *history, Error *error) {
    Effort effort = {reviewer->stop, nodes, .oracle = reviewer->task.oracle};
    history_truncate(history, review->steps[index].ply);
    Solved solved;
    return solve_briefly(&effort, history, &solved, error) &&
           review_note_proof(review, index, solved.verdict, solved.move, error);
}

// A marked turn after a proved win keeps its mark only if it is settled, so it gets a second try.
static bool wants_second_try(const Review *review, size_t index) {
    const ReviewStep *step = &review->steps[index];
    return index > 0 && step->verdict == VERDICT_UNKNOWN && step[-1].verdict == VERDICT_WIN &&
           step[-1].mark != MARK_NONE && !step[-1].follows_best;
}

static bool prove_pass(Reviewer *reviewer, Review *review, bool is_second, Microseconds end,
                       History *history, Error *error) {
    uint64_t nodes =
        reviewer->task.request.nodes ? reviewer->task.request.nodes : USUAL_PROOF_NODES;
    nodes *= is_second && nodes < UINT64_MAX / SECOND_TRY_FACTOR ? SECOND_TRY_FACTOR : 1;
    bool is_done = history_copy(history, review->game, error);
    for (size_t i = review->count; is_done && i-- > 0;) {
        // No position gets more than half of the time that is left for this game's proofs.
        reviewer->stop->deadline = end - (end - clock_now()) / 2;
        bool is_wanted = is_second ? wants_second_try(review, i) : wants_proof(reviewer, review, i);
        is_done = !is_wanted || stop_is_due(reviewer->stop) ||
                  prove_step(reviewer, review, i, nodes, history, error);
    }
    return is_done;
}

static bool prove_steps(Reviewer *reviewer, Review *review, History *history, Error *error) {
    int64_t shares = (int64_t)proof_shares(review);
    Microseconds now = clock_now();
    Microseconds end = now + (reviewer->deadline - now) / (int64_t)reviewer->searches_left * shares;
    reviewer->searches_left -= (size_t)shares;
    bool is_done = prove_pass(reviewer, review, false, end, history, error) &&
                   prove_pass(reviewer, review, true, end, history, error);
    review_apply_proofs(review);
    return is_done;
}

// From the end backwards, so that the hash table tells each search what became of the game.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error) {
    History history = {0};
    bool is_done = history_copy(&history, review->game, error);
    engine_forget(reviewer->engine);
    for (size_t i = review->count; is_done && i-- > 0;) {
        is_done =
            !review->steps[i].needs_search || search_step(reviewer, review, i, &history, error);
    }
    review_conclude(review);
    is_done =
        is_done && (proof_shares(review) == 0 || prove_steps(reviewer, review, &history, error));
    history_free(&history);
    return is_done;
}
