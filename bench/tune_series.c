// Tunes the series player's weights, for eval/weights.c.
#include <glib.h>
#include <stddef.h>
#include <stdio.h>

#include "base/array.h"
#include "rules/variants.h"
#include "series/search/search.h"
#include "series/solve/referee.h"
#include "series/training/starts.h"
#include "spsa.h"

#define DESCRIBE_WEIGHT(name, step) {#name, 0, step},
static TunedParameter parameters[] = {SERIES_WEIGHTS(DESCRIBE_WEIGHT)};

_Static_assert(sizeof(SeriesWeights) == COUNT_OF(parameters) * sizeof(int), "it is a row of ints");

static void open_game(const Tuning *tuning, TuningTable *table) {
    Position start;
    tuning_require(training_start_choose(tuning->context, &table->random, &start, &table->error),
                   table);
    history_start(&table->history, &start);
}

static int play_game(const Tuning *tuning, TuningTable *table, const int *const values[2]) {
    Outcome outcome = {RESULT_NONE};
    while (outcome.result == RESULT_NONE && !history_has_stalled(&table->history)) {
        SeriesWeights weights;
        memcpy(&weights, values[table->history.position.side], sizeof weights);
        tuning_play_turn(tuning, table,
                         (SearchRequest){.knowledge = &(SeriesKnowledge){.weights = &weights},
                                         .nodes = tuning->nodes});
        tuning_require(referee_outcome(&table->history, &outcome, &table->error), table);
    }
    return (outcome.result == RESULT_WHITE_WINS) - (outcome.result == RESULT_BLACK_WINS);
}

// Counts, shares and random errors have no meaning below 0, and no share or divisor may be 0.
static int least_value(size_t offset) {
    if (offset == offsetof(SeriesWeights, safe_margin) ||
        offset == offsetof(SeriesWeights, far_margin)) {
        return -G_MAXINT16;
    }
    return offset >= offsetof(SeriesWeights, mate_share) ||
           offset == offsetof(SeriesWeights, danger_rounding);
}

int main(int argc, char **argv) {
    const Rules *rules = argc > 1 ? variant_named(argv[1], &(Error){""}) : NULL;
    if (rules && rules->has_series) {
        int usual[COUNT_OF(parameters)];
        memcpy(usual, weights_for(rules), sizeof usual);
        for (int i = 0; i < COUNT_OF(parameters); i++) {
            parameters[i].value = usual[i];
            parameters[i].least = least_value((size_t)i * sizeof *usual);
        }
        Tuning tuning = {&SERIES_SEARCHER,  0,
                         parameters,        COUNT_OF(parameters),
                         .open = open_game, .play = play_game,
                         .context = rules};
        if (tuning_run(&tuning, argv + 2)) {
            return 0;
        }
    }
    fputs("usage: tune_series tremendous|italian|scottish " TUNING_USAGE "\n", stderr);
    return 2;
}
