// Every pass goes backwards through the game, so that the transposition table tells each search
// what became of the game. Under a node limit, the marks depend only on the game, the task and the
// oracles.
#include "study/reviewer.h"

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
    reviewer->stop->deadline = now + min_int64(share, min_int64(left, reviewer->longest_search));
}

static bool search_step(Reviewer *reviewer, size_t index, Error *error) {
    const ReviewStep *step = &reviewer->review->steps[index];
    if (!step->needs_search) {
        return true;
    }
    allot_time(reviewer);
    if (step->is_withheld || stop_is_due(reviewer->stop)) {
        return true;
    }
    history_truncate(&reviewer->history, step->ply);
    EngineTask task = reviewer->task;
    task.request.history = &reviewer->history;
    task.request.stop = reviewer->stop;
    const SearchReport *report = engine_search(reviewer->engine, &task, error);
    if (!report) {
        return false;
    }
    bool has_score = report->depth > 0 || report->lines[0].mate > 0;
    return !has_score || review_note(reviewer->review, index, &report->lines[0], error);
}

// The oracle knows nothing of the game's past, so where the game is over or a repetition may
// matter, the verdict is left to the solver.
static bool look_up(const Reviewer *reviewer, QuickSolveResult *solved, Error *error) {
    const History *history = &reviewer->history;
    Outcome outcome;
    if (!history_outcome(history, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE || claim_of(history).prior_count > 0) {
        return true;
    }
    LosingBoard board = losing_board_of(&history->position);
    OracleSurvey survey;
    if (!oracle_survey(&reviewer->oracle, &board, clock_of(&history->position), &survey, error)) {
        return false;
    }
    *solved = (QuickSolveResult){survey.position.verdict, losing_move_unpack(survey.moves[0].move)};
    return true;
}

// The solver is asked on both sides of a marked turn, and in the tablebase, where it answers at
// once.
static bool wants_solver(const Reviewer *reviewer, size_t index) {
    const ReviewStep *step = &reviewer->review->steps[index];
    LosingBoard board = losing_board_of(&step->position);
    return step->mark != MARK_NONE || (index > 0 && step[-1].mark != MARK_NONE) ||
           oracle_has_table(&reviewer->task.oracle, &board);
}

// A marked turn after a proved win keeps its mark only if it is settled, so it gets a second try.
static bool wants_second_try(const Review *review, size_t index) {
    const ReviewStep *step = &review->steps[index];
    return index > 0 && step->verdict == VERDICT_UNKNOWN && step[-1].verdict == VERDICT_WIN &&
           step[-1].mark != MARK_NONE && !step[-1].follows_best;
}

static bool prove_step(Reviewer *reviewer, size_t index, Error *error) {
    Review *review = reviewer->review;
    bool is_second = reviewer->stage == REVIEW_PROVING_AGAIN;
    int factor = is_second ? SECOND_TRY_FACTOR : 1;
    // No position gets more than half of the time that is left for this game's proofs.
    Microseconds now = clock_now();
    Microseconds half = (reviewer->deadline - reviewer->time_for_later - now) / 2;
    reviewer->stop->deadline = now + min_int64(half / factor, reviewer->longest_proof) * factor;
    if (review->steps[index].is_withheld || stop_is_due(reviewer->stop) ||
        (is_second && !wants_second_try(review, index))) {
        return true;
    }
    history_truncate(&reviewer->history, review->steps[index].ply);
    QuickSolveResult solved = {VERDICT_UNKNOWN};
    if (!look_up(reviewer, &solved, error)) {
        return false;
    }
    uint64_t nodes =
        reviewer->task.request.nodes ? reviewer->task.request.nodes : USUAL_PROOF_NODES;
    QuickSolveRequest solve_request = {
        .stop = reviewer->stop,
        .nodes = nodes < UINT64_MAX / SECOND_TRY_FACTOR ? nodes * (uint64_t)factor : nodes,
        .oracle = reviewer->task.oracle,
        .max_hash_mb = reviewer->max_solver_mb,
        .proof_sink = reviewer->proof_sink};
    bool needs_solver = solved.verdict == VERDICT_UNKNOWN && wants_solver(reviewer, index);
    return (!needs_solver || quick_solve(&solve_request, &reviewer->history, &solved, error)) &&
           review_note_proof(review, index, solved.verdict, solved.move, error);
}

static bool begin_stage(Reviewer *reviewer, ReviewStage stage, Error *error) {
    reviewer->stage = stage;
    reviewer->steps_left = reviewer->review->count;
    return stage == REVIEW_DONE || history_copy(&reviewer->history, reviewer->review->game, error);
}

static bool end_stage(Reviewer *reviewer, Error *error) {
    if (reviewer->stage == REVIEW_SEARCHING) {
        review_conclude(reviewer->review);
        int64_t shares = (int64_t)proof_shares(reviewer->review);
        if (shares == 0) {
            return begin_stage(reviewer, REVIEW_DONE, error);
        }
        Microseconds left = reviewer->deadline - clock_now();
        reviewer->time_for_later = left - left / (int64_t)reviewer->searches_left * shares;
        reviewer->searches_left -= (size_t)shares;
    } else if (reviewer->stage == REVIEW_PROVING_AGAIN) {
        review_apply_proofs(reviewer->review);
    }
    return begin_stage(reviewer, reviewer->stage + 1, error);
}

bool reviewer_begin(Reviewer *reviewer, Review *review, Error *error) {
    reviewer->review = review;
    engine_forget(reviewer->engine);
    return begin_stage(reviewer, REVIEW_SEARCHING, error);
}

bool reviewer_step(Reviewer *reviewer, Error *error) {
    size_t index = --reviewer->steps_left;
    bool went_well = reviewer->stage == REVIEW_SEARCHING ? search_step(reviewer, index, error)
                                                         : prove_step(reviewer, index, error);
    return went_well && (index > 0 || end_stage(reviewer, error));
}

void reviewer_end(Reviewer *reviewer) {
    history_free(&reviewer->history);
}

bool reviewer_run(Reviewer *reviewer, Review *review, Error *error) {
    bool went_well = reviewer_begin(reviewer, review, error);
    while (went_well && reviewer->stage != REVIEW_DONE) {
        went_well = reviewer_step(reviewer, error);
    }
    reviewer_end(reviewer);
    return went_well;
}
