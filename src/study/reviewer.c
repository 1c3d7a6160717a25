// Every pass goes backwards through the game, so that the transposition table tells each search
// what became of the game. Under a node limit, the marks depend only on the game, the task and the
// oracles.
#include "study/reviewer.h"

#include "study/review_prover.h"

enum {
    SEARCHES_PER_PROOF_SHARE = 4,
    SHORT_TRY_SHARES = 2, // many positions need no try, so each of the others may take more time
};

Reviewer reviewer_usual(Engine *engine, Oracle oracle, Stop *stop) {
    return (Reviewer){
        .engine = engine,
        .task = {.request = {.lines = 1},
                 .oracle = oracle,
                 .hash_mb = DEFAULT_HASH_MB,
                 .level = MAX_LEVEL},
        .stop = stop,
        .deadline = NEVER,
        .longest_search = NEVER,
        .longest_proof = NEVER,
    };
}

static size_t proof_shares(const Review *review) {
    return capabilities_of(review->game->start.rules)->has_solver
               ? review->count / SEARCHES_PER_PROOF_SHARE + 1
               : 0;
}

size_t reviewer_searches(const Review *review) {
    return review_searches_needed(review) + proof_shares(review);
}

static bool is_search_timed(const Reviewer *reviewer) {
    return reviewer->deadline != NEVER || reviewer->longest_search != NEVER;
}

static bool is_timed(const Reviewer *reviewer) {
    return is_search_timed(reviewer) || reviewer->longest_proof != NEVER;
}

// With too little time for all, it is better to judge some positions than to begin on each.
static void allot_search_time(Reviewer *reviewer) {
    Microseconds now = clock_now();
    Microseconds left = reviewer->deadline - now;
    Microseconds share = max_int64(left / (int64_t)reviewer->searches_left--, MILLISECOND);
    if (is_timed(reviewer)) {
        reviewer->stop->deadline =
            now + min_int64(share, min_int64(left, reviewer->longest_search));
    }
}

static bool search_step(Reviewer *reviewer, size_t index, Error *error) {
    const ReviewStep *step = &reviewer->review->steps[index];
    if (!step->needs_search) {
        return true;
    }
    allot_search_time(reviewer);
    if (step->is_withheld || stop_is_due(reviewer->stop)) {
        return true;
    }
    history_truncate(&reviewer->history, step->ply);
    EngineTask task = reviewer->task;
    task.request.history = &reviewer->history;
    task.request.stop = reviewer->stop;
    if (!task.request.nodes && !task.request.depth && !is_search_timed(reviewer)) {
        task.request.nodes =
            step->position.rules->has_series ? USUAL_REVIEW_SERIES_NODES : USUAL_REVIEW_MOVE_NODES;
    }
    const SearchReport *report = engine_search(reviewer->engine, &task, error);
    if (!report) {
        return false;
    }
    bool has_score = report->depth > 0 || report->lines[0].mate > 0;
    return !has_score || review_note(reviewer->review, index, &report->lines[0], error);
}

// No position gets more than half of the time that is left for this game's proofs.
static void allot_proof_time(Reviewer *reviewer, size_t index) {
    bool is_short = reviewer->stage == REVIEW_PROVING;
    int64_t parts = 2 + (is_short ? (int64_t)index / SHORT_TRY_SHARES : 0);
    int factor = is_short ? 1 : prover_effort_factor(reviewer->review, index);
    Microseconds now = clock_now();
    Microseconds share = (reviewer->deadline - reviewer->time_for_later - now) / parts;
    reviewer->stop->deadline = now + min_int64(share / factor, reviewer->longest_proof) * factor;
}

static bool prove_step(Reviewer *reviewer, size_t index, Error *error) {
    if (is_timed(reviewer)) {
        allot_proof_time(reviewer, index);
    }
    uint64_t nodes = reviewer->task.request.nodes;
    ReviewProver prover = {.review = reviewer->review,
                           .history = &reviewer->history,
                           .request = {.stop = reviewer->stop,
                                       .nodes = nodes ? nodes : USUAL_REVIEW_PROOF_NODES,
                                       .oracle = reviewer->task.oracle,
                                       .max_hash_mb = reviewer->max_solver_mb,
                                       .proof_sink = reviewer->proof_sink}};
    return reviewer->stage == REVIEW_PROVING
               ? prover_try_briefly(&prover, index, error)
               : prover_try_fully(&prover, index, &reviewer->steps_left, error);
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
    size_t searches = reviewer_searches(review);
    reviewer->searches_left =
        reviewer->searches_left > searches ? reviewer->searches_left : searches;
    engine_forget(reviewer->engine);
    return begin_stage(reviewer, REVIEW_SEARCHING, error);
}

bool reviewer_step(Reviewer *reviewer, Error *error) {
    size_t index = --reviewer->steps_left;
    bool went_well = reviewer->stage == REVIEW_SEARCHING ? search_step(reviewer, index, error)
                                                         : prove_step(reviewer, index, error);
    return went_well && (reviewer->steps_left > 0 || end_stage(reviewer, error));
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
