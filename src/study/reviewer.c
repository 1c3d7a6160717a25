#include "study/reviewer.h"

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

// From the end backwards, so that the hash table tells each search what became of the game.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error) {
    History history = {0};
    bool is_done = history_copy(&history, review->game, error);
    engine_forget(reviewer->engine);
    for (size_t i = review->count; is_done && i-- > 0;) {
        is_done =
            !review->steps[i].needs_search || search_step(reviewer, review, i, &history, error);
    }
    history_free(&history);
    review_conclude(review);
    return is_done;
}
