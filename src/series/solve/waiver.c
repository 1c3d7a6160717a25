#include "series/solve/waiver.h"

#include "series/solve/prover.h"

enum { SEARCH_HASH_MB = 8, ENDING_HASH_MB = 32 };

bool waiver_search(const SeriesBoard *board, Budget *budget, Tristate *is_waived) {
    SeriesProver *prover = series_prover_new(SEARCH_HASH_MB, &(Error){""});
    if (!prover) {
        return false;
    }
    SeriesWorker worker = series_worker_of(1);
    worker.budget = *budget;
    SeriesValue value;
    series_prove(prover, &worker, &(SeriesQuestion){{*board}, .max_series = MAX_SERIES}, &value);
    *budget = worker.budget;
    bool is_cut_short = budget->is_spent && budget->nodes < budget->max_nodes;
    *is_waived = value.wins_in > 0 ? TRI_YES : is_cut_short ? TRI_UNKNOWN : TRI_NO;
    series_worker_free(&worker);
    series_prover_free(prover);
    return !worker.lacks_memory;
}

static bool ending_has_winner(const Position *position, const Stop *stop, bool *has_winner,
                              Error *error) {
    Budget budget = budget_share(stop, 0, 1, NULL);
    EndingCache cache = ending_cache_of(ENDING_HASH_MB);
    SeriesValue value;
    bool is_done =
        ending_solve(&cache, &(EndingRequest){position, .budget = &budget, .goal = ENDING_WAIVER},
                     &value, error);
    ending_cache_clear(&cache);
    *has_winner = value.wins_in > 0;
    return is_done;
}

bool ten_series_is_waived(const Position *position, Pacer *pacer, bool *is_waived, Error *error) {
    *is_waived = false;
    if (!ten_series_is_waivable(position->rules) || position_is_past_series_limit(position)) {
        return true;
    }
    Stop never;
    stop_reset(&never);
    never.pacer = pacer;
    SeriesBoard board = series_board_of(position);
    if (ending_holds(&board) && !ending_has_winner(position, &never, is_waived, error)) {
        return false;
    }
    if (*is_waived || waiver_is_exact(&board)) {
        return true;
    }
    Budget budget = budget_share(&never, WAIVER_NODES, 1, NULL);
    Tristate answer = TRI_UNKNOWN;
    bool is_done = waiver_search(&board, &budget, &answer);
    *is_waived = answer == TRI_YES;
    return is_done || FAIL_MEMORY(error);
}
