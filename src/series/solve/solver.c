#include "series/solve/solver.h"

#include "series/solve/any_series.h"
#include "series/solve/prover.h"
#include "series/solve/referee.h"
#include "series/solve/waiver.h"

enum { BRIEF_SHORTENING_NODES = 3000000 };

// A method leaves the verdict open unless it has a proof, and adds its nodes to the solution's.
typedef bool ProofMethod(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error);

// 0 is no limit.
static uint64_t nodes_left(const SeriesSolveRequest *request, const SeriesSolution *solution) {
    return request->nodes ? request->nodes - solution->nodes : 0;
}

// The waiver would solve an exact ending, but without the request's limits.
static bool prove_by_outcome(const SeriesSolveRequest *request, SeriesSolution *solution,
                             Error *error) {
    History game = *request->history;
    SeriesBoard board = series_board_of(&game.position);
    if (waiver_is_exact(&board) && ten_series_is_waivable(game.position.rules)) {
        game.ten_series = TEN_SERIES_OFF;
    }
    Outcome outcome;
    if (!referee_outcome(&game, &outcome, error)) {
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
    EndingRequest ending = {position, NULL, history_has_ten_series(request->history), &budget,
                            request->max_series};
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

static bool is_too_large(const SeriesSolveRequest *request) {
    SeriesBoard board = series_board_of(&request->history->position);
    return series_is_too_large(&board, request->hash_mb);
}

static bool prove_by_search(const SeriesSolveRequest *request, SeriesSolution *solution,
                            Error *error) {
    if (is_too_large(request)) {
        return true;
    }
    SeriesProver *prover = series_prover_new(request->hash_mb, error);
    if (!prover) {
        return false;
    }
    SeriesWorker worker = series_worker_of(1);
    worker.random.state = random_mix(request->seed);
    worker.budget = budget_share(request->stop, nodes_left(request, solution), 1, NULL);
    SeriesQuestion question = {.start = series_state_of(&request->history->position),
                               .has_ten_series = history_has_ten_series(request->history),
                               .wanted = request->wanted,
                               .max_series = request->max_series,
                               .shortening_nodes =
                                   request->shortens ? UINT64_MAX : BRIEF_SHORTENING_NODES,
                               .wants_line = true};
    SeriesValue *value = &solution->value;
    series_prove(prover, &worker, &question, value);
    solution->nodes += worker.budget.nodes;
    series_worker_free(&worker);
    series_prover_free(prover);
    if (worker.lacks_memory && value->verdict == VERDICT_UNKNOWN) {
        return FAIL_MEMORY(error);
    }
    return value->verdict == VERDICT_UNKNOWN ||
           line_complete(&question.start.board, &value->line, error);
}

// Where there is nothing else to look for, the mate finder gets all the threads.
static bool prove_by_mate(const SeriesSolveRequest *request, SeriesSolution *solution,
                          Error *error) {
    bool wants_win = request->wanted == VERDICT_UNKNOWN || request->wanted == VERDICT_WIN;
    if (!wants_win || !is_too_large(request)) {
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
    solution->value.none_within = answer.verdict == MATE_NONE;
    return true;
}

static bool is_open(const SeriesSolveRequest *request, const SeriesSolution *solution) {
    return solution->value.verdict == VERDICT_UNKNOWN &&
           (!request->max_series || solution->value.none_within < request->max_series) &&
           (!request->nodes || solution->nodes < request->nodes);
}

bool series_solve(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error) {
    static ProofMethod *const METHODS[] = {prove_by_outcome, prove_by_ending, prove_by_search,
                                           prove_by_mate, NULL};
    *solution = (SeriesSolution){{VERDICT_UNKNOWN}};
    for (ProofMethod *const *method = METHODS; *method && is_open(request, solution); method++) {
        if (!(*method)(request, solution, error)) {
            return false;
        }
    }
    return true;
}
