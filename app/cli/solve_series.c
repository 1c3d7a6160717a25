#include "cli/solve_series.h"

#include <inttypes.h>

#include "io/json.h"
#include "series/solve/solver.h"
#include "terminal/text_view.h"

// Without a limit, a search for mate might never end.
#define USUAL_TIME (10 * SECOND)
#define USUAL_ENDING_TIME (120 * SECOND)

enum { USUAL_HASH_MB = 256 };

static json_t *solution_json(const SeriesSolution *solution) {
    const SeriesValue *value = &solution->value;
    bool has_winner = value->verdict == VERDICT_WIN || value->verdict == VERDICT_LOSS;
    return json_pack("{ss so so sb si sI}", "verdict", verdict_name(value->verdict), "moves",
                     json_moves(value->line.moves, value->line.length), "wins_in",
                     has_winner ? json_integer(value->wins_in) : json_null(), "shortest",
                     value->is_shortest, "none_within", value->none_within, "nodes",
                     (json_int_t)solution->nodes);
}

static void print_verdict(const Position *position, const SeriesValue *value) {
    Color winner = value->verdict == VERDICT_WIN ? position->side : opponent_of(position->side);
    if (value->is_spoilt) {
        puts("A draw: the ten-series rule ends the game before mate can be forced.");
    } else if (value->verdict == VERDICT_UNKNOWN && value->none_within > 0) {
        printf("Unknown: %s cannot force mate within %d series, and no more was proved.\n",
               color_name(position->side), value->none_within);
    } else if (value->verdict == VERDICT_UNKNOWN) {
        puts("Unknown: nothing was proved within the limits.");
    } else if (value->verdict == VERDICT_DRAW) {
        puts("Neither side can force a win.");
    } else if (value->wins_in == 0) {
        printf("%s has won.\n", color_name(winner));
    } else {
        printf("%s mates in %s%d series.\n", color_name(winner),
               value->is_shortest ? "" : "at most ", value->wins_in);
    }
}

static bool print_plain(const Flags *flags, const Position *position,
                        const SeriesSolution *solution, Error *error) {
    static const char *const HEADINGS[] = {
        [VERDICT_WIN] = "Winning series:",
        [VERDICT_LOSS] = "Longest defence:",
        [VERDICT_DRAW] = "Drawing series:",
    };
    const SeriesValue *value = &solution->value;
    print_verdict(position, value);
    if (value->line.length > 0 && !print_line(HEADINGS[value->verdict], position, value->line.moves,
                                              value->line.length, error)) {
        return false;
    }
    printf("Nodes: %" PRIu64 ", in %.2f s.\n", solution->nodes,
           (double)(clock_now() - flags->started) / SECOND);
    return true;
}

// With --within the answer is a win or unknown, and what rules out any win rules out that one.
static void keep_to_question(SeriesValue *value, int within) {
    bool never_wins = value->verdict == VERDICT_LOSS || value->verdict == VERDICT_DRAW;
    if (within && never_wins) {
        *value = (SeriesValue){VERDICT_UNKNOWN, .none_within = within};
    }
}

static bool answer(const Flags *flags, SolveQuestion question, const History *history,
                   Error *error) {
    Flags timed = *flags;
    if (!flags->time && !flags->nodes) {
        timed.time = ending_is_exact(&history->position) ? USUAL_ENDING_TIME : USUAL_TIME;
    }
    SeriesSolveRequest request = {.history = history,
                                  .threads = flags_search_threads(flags),
                                  .hash_mb = flags_hash_mb(flags, USUAL_HASH_MB),
                                  .nodes = flags->nodes,
                                  .seed = flags->seed,
                                  .stop = solve_stop(&timed),
                                  .wanted = question.within ? VERDICT_WIN : VERDICT_UNKNOWN,
                                  .max_series = question.within,
                                  .shortens = question.shortens};
    SeriesSolution solution;
    if (!series_solve(&request, &solution, error)) {
        return false;
    }
    keep_to_question(&solution.value, question.within);
    if (flags->json) {
        solve_print_json(flags, &history->position, solution_json(&solution));
    }
    return flags->json || print_plain(flags, &history->position, &solution, error);
}

bool solve_series(const Flags *flags, SolveQuestion question, const Position *start, Error *error) {
    History history = {0};
    bool is_done =
        flags_play(flags, start, &history, error) && answer(flags, question, &history, error);
    history_free(&history);
    return is_done;
}
