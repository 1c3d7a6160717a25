#include "series/solve/defences.h"

#include "series/solve/prover.h"
#include "series/solve/referee.h"
#include "series/solve/waiver.h"

enum {
    // The listed defences are the best of a sample that is at least so wide.
    LEAST_WIDTH = 64,
    ANSWER_SHORTENING_NODES = 20000,
};

typedef struct DefenceList {
    const SeriesSolveRequest *request;
    SeriesWorker worker;
    size_t bytes_left;
    EndingCache endings;
    int max_listed;
    SeriesDefences *defences;
} DefenceList;

static bool list_end(void *context, const SeriesState *end, EndWalk *walk) {
    (void)end;
    DefenceList *list = context;
    SeriesDefences *defences = list->defences;
    SIMD_CHOOSE(ends_trace)(walk, &defences->items[defences->count++].line);
    return defences->count < list->max_listed;
}

static bool count_end(void *context, const SeriesState *end, EndWalk *walk) {
    (void)end;
    DefenceList *list = context;
    list->defences->total++;
    return !SIMD_CHOOSE(ends_coverage)(walk).has_repeats;
}

static EndsCoverage visit_ends(DefenceList *list, EndOrder order, int width, EndVisitor *visit) {
    SeriesState start = series_state_of(&list->request->history->position);
    EndsRequest request = {&start, order, width, &list->bytes_left, visit, list};
    return SIMD_CHOOSE(ends_visit)(&list->worker, &request);
}

// A sample may hold fewer ends than there are, and than are wanted.
static void list_defences(DefenceList *list) {
    bool is_narrowed = true;
    for (int width = max_int(list->max_listed, LEAST_WIDTH);
         is_narrowed && list->defences->count < list->max_listed && !list->worker.budget.is_spent;
         width *= 2) {
        list->defences->count = 0;
        is_narrowed = visit_ends(list, ENDS_FOR_DEFENCE, width, list_end).is_narrowed;
    }
}

static bool find_answer(DefenceList *list, SeriesProver *prover, SeriesDefence *defence,
                        Error *error) {
    const History *history = list->request->history;
    Position end = position_after(history->position, defence->line.moves, defence->line.length);
    Outcome outcome;
    if (!end.rules->outcome(&end, &outcome, error)) {
        return false;
    }
    SeriesQuestion question = {.start = series_state_of(&end),
                               .has_ten_series = history_has_ten_series(history),
                               .wanted = VERDICT_WIN,
                               .max_series = list->request->max_series,
                               .shortening_nodes = ANSWER_SHORTENING_NODES,
                               .wants_line = true};
    bool is_drawn_by_agreement = question.has_ten_series && !ten_series_is_waivable(end.rules) &&
                                 series_has_ten_quiet(&question.start);
    if (outcome.result != RESULT_NONE || position_is_past_series_limit(&end) ||
        is_drawn_by_agreement) {
        bool is_mated = outcome.result == win_for(history->position.side);
        defence->answer.verdict = is_mated ? VERDICT_LOSS : VERDICT_DRAW;
        return true;
    }
    if (!ending_is_exact(&end)) {
        series_prove(prover, &list->worker, &question, &defence->answer);
        return true;
    }
    EndingRequest ending = {&end, NULL, question.has_ten_series, &list->worker.budget,
                            question.max_series};
    return ending_solve(&list->endings, &ending, &defence->answer, error);
}

// No answer may take all the nodes that are left.
static bool answer_defences(DefenceList *list, Error *error) {
    SeriesProver *prover = series_prover_new(list->request->hash_mb / 2, error);
    list->endings = ending_cache_of(list->request->hash_mb / 2);
    Budget *budget = &list->worker.budget;
    uint64_t max_nodes = budget->max_nodes;
    bool is_done = prover != NULL;
    for (int i = 0; is_done && i < list->defences->count && !budget->is_spent; i++) {
        uint64_t parts = (uint64_t)min_int(list->defences->count - i + 1, 4);
        series_worker_limit(&list->worker, budget->nodes + (max_nodes - budget->nodes) / parts);
        is_done = find_answer(list, prover, &list->defences->items[i], error);
        series_worker_limit(&list->worker, max_nodes);
    }
    series_prover_free(prover);
    ending_cache_clear(&list->endings);
    return is_done;
}

bool series_defences_find(const SeriesSolveRequest *request, int max_listed,
                          SeriesDefences *defences, Error *error) {
    *defences = (SeriesDefences){.is_exact = true};
    Outcome outcome;
    if (!referee_outcome(request->history, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE) {
        return true;
    }
    defences->items = calloc((size_t)max_int(max_listed, 1), sizeof *defences->items);
    if (!defences->items) {
        return FAIL_MEMORY(error);
    }
    DefenceList list = {request, series_worker_of(1), (size_t)max_int(request->hash_mb, 1) << 20,
                        .max_listed = max_listed, .defences = defences};
    list.worker.random.state = random_mix(request->seed);
    list.worker.budget = budget_share(request->stop, request->nodes, 1, NULL);
    list_defences(&list);
    bool is_done = answer_defences(&list, error);
    defences->is_exact = is_done && visit_ends(&list, ENDS_AS_THEY_COME, 0, count_end).is_complete;
    if (defences->total < (uint64_t)defences->count) {
        defences->total = (uint64_t)defences->count;
    }
    defences->nodes = list.worker.budget.nodes;
    series_worker_free(&list.worker);
    return is_done && (!list.worker.lacks_memory || FAIL_MEMORY(error));
}

void series_defences_free(SeriesDefences *defences) {
    free(defences->items);
    *defences = (SeriesDefences){0};
}
