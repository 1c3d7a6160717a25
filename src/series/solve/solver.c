#include "series/solve/solver.h"

#include "series/solve/any_series.h"

// A method leaves the verdict open unless it has a proof, and adds its nodes to the solution's.
typedef bool ProofMethod(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error);

// 0 is no limit.
static uint64_t nodes_left(const SeriesSolveRequest *request, const SeriesSolution *solution) {
    return request->nodes ? request->nodes - solution->nodes : 0;
}

static bool prove_by_outcome(const SeriesSolveRequest *request, SeriesSolution *solution,
                             Error *error) {
    Outcome outcome;
    if (!history_outcome(request->history, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE) {
        // In a series game only the side to move can be mated.
        bool is_mated = outcome.result != RESULT_DRAW;
        solution->value =
            (SeriesValue){is_mated ? VERDICT_LOSS : VERDICT_DRAW, .is_shortest = is_mated};
    }
    return true;
}

static bool prove_by_ending(const SeriesSolveRequest *request, SeriesSolution *solution,
                            Error *error) {
    const Position *position = &request->history->position;
    if (!ending_is_exact(position)) {
        return true;
    }
    Budget budget = budget_share(request->stop, nodes_left(request, solution), 1, NULL);
    EndingRequest ending = {position, NULL, history_has_ten_series(request->history), &budget};
    EndingCache cache = ending_cache_of(request->hash_mb);
    bool is_done = ending_solve(&cache, &ending, &solution->value, error);
    ending_cache_clear(&cache);
    solution->nodes += budget.nodes;
    if (solution->value.verdict == VERDICT_UNKNOWN) {
        solution->value.line.length = 0;
        return is_done;
    }
    // An empty line means that any series will do.
    SeriesBoard board = series_board_of(position);
    return is_done && line_complete(&board, &solution->value.line, error);
}

static bool prove_by_mate(const SeriesSolveRequest *request, SeriesSolution *solution,
                          Error *error) {
    if (solution->value.is_spoilt) {
        return true;
    }
    MateRequest mate = {.position = &request->history->position,
                        .threads = request->threads,
                        .hash_mb = request->hash_mb,
                        .nodes = nodes_left(request, solution),
                        .seed = request->seed,
                        .stop = request->stop};
    MateAnswer answer;
    if (!mate_find(&mate, &answer, error)) {
        return false;
    }
    solution->nodes += answer.nodes;
    if (answer.verdict == MATE_FOUND) {
        solution->value = (SeriesValue){VERDICT_WIN, 1, true, .line = answer.line};
    }
    return true;
}

static bool is_open(const SeriesSolveRequest *request, const SeriesSolution *solution) {
    return solution->value.verdict == VERDICT_UNKNOWN &&
           (!request->nodes || solution->nodes < request->nodes);
}

bool series_solve(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error) {
    static ProofMethod *const METHODS[] = {prove_by_outcome, prove_by_ending, prove_by_mate, NULL};
    *solution = (SeriesSolution){{VERDICT_UNKNOWN}};
    for (ProofMethod *const *method = METHODS; *method && is_open(request, solution); method++) {
        if (!(*method)(request, solution, error)) {
            return false;
        }
    }
    return true;
}
