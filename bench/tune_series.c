// Tunes the series player's weights by self-play (SPSA), and prints them for eval/weights.c.
// Usage: tune_series VARIANT PAIRS NODES SEED [.NAME=VALUE ...]
#include <glib.h>
#include <stddef.h>
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "notation/fen.h"
#include "rules/variants.h"
#include "series/search/search.h"
#include "series/solve/referee.h"

enum { RANDOM_SERIES = 2, PAIRS_PER_REPORT = 250 };

// The part of its step by which a weight moves after a pair of games that one side has won.
static const double FIRST_RATE = 0.04;
static const double LAST_RATE = 0.01;

typedef struct Parameter {
    const char *name;
    size_t offset;
    int step;
} Parameter;

#define DESCRIBE_WEIGHT(name, step) {#name, offsetof(SeriesWeights, name), step},
static const Parameter PARAMETERS[] = {SERIES_WEIGHTS(DESCRIBE_WEIGHT)};

enum { PARAMETER_COUNT = COUNT_OF(PARAMETERS) };

typedef struct Tuner {
    const Rules *rules;
    uint64_t nodes;
    Random random;
    void *players[2]; // by colour, as each keeps what it has learnt
    Stop stop;
    SearchReport report;
    double values[PARAMETER_COUNT];
    Error error;
} Tuner;

static void require(bool is_done, const Tuner *tuner) {
    if (!is_done) {
        g_error("%s", tuner->error.message);
    }
}

static int *weight_in(SeriesWeights *weights, int index) {
    return (int *)((char *)weights + PARAMETERS[index].offset);
}

static void play_turn(Tuner *tuner, History *history, const SeriesWeights *weights,
                      Random *opening) {
    MoveList moves;
    require(position_moves(&history->position, NO_SQUARE, &moves, &tuner->error), tuner);
    if (history->position.number <= RANDOM_SERIES) {
        require(
            history_play(history, moves.moves[random_below(opening, moves.count)], &tuner->error),
            tuner);
        return;
    }
    SearchRequest request = {.history = history,
                             .first_moves = &moves,
                             .knowledge = &(SeriesKnowledge){.weights = weights},
                             .lines = 1,
                             .nodes = tuner->nodes,
                             .seed = random_next(&tuner->random),
                             .stop = &tuner->stop};
    require(SERIES_SEARCHER.search(tuner->players[history->position.side], &request, &tuner->report,
                                   &tuner->error),
            tuner);
    for (int i = 0; i < tuner->report.lines[0].turn_length; i++) {
        require(history_play(history, tuner->report.lines[0].moves[i], &tuner->error), tuner);
    }
}

// 1 if White wins, and -1 if Black does.
static int play_game(Tuner *tuner, const SeriesWeights *white, const SeriesWeights *black,
                     Random opening) {
    History history = {0};
    Position start = fen_start_position(tuner->rules);
    history_start(&history, &start);
    SERIES_SEARCHER.forget(tuner->players[WHITE]);
    SERIES_SEARCHER.forget(tuner->players[BLACK]);
    Outcome outcome = {RESULT_NONE};
    while (outcome.result == RESULT_NONE && !history_has_stalled(&history)) {
        play_turn(tuner, &history, history.position.side == WHITE ? white : black, &opening);
        require(referee_outcome(&history, &outcome, &tuner->error), tuner);
    }
    history_free(&history);
    return (outcome.result == RESULT_WHITE_WINS) - (outcome.result == RESULT_BLACK_WINS);
}

// Counts, shares and random errors have no meaning below their step, and no share may be 0.
static double least_value(int index) {
    size_t offset = PARAMETERS[index].offset;
    if (offset == offsetof(SeriesWeights, safe_margin) ||
        offset == offsetof(SeriesWeights, far_margin)) {
        return -G_MAXINT16;
    }
    return PARAMETERS[index].step + (offset >= offsetof(SeriesWeights, mate_share) ||
                                     offset == offsetof(SeriesWeights, danger_rounding));
}

static void play_pair(Tuner *tuner, double rate) {
    SeriesWeights raised;
    SeriesWeights lowered;
    int steps[PARAMETER_COUNT];
    for (int index = 0; index < PARAMETER_COUNT; index++) {
        steps[index] =
            random_below(&tuner->random, 2) ? PARAMETERS[index].step : -PARAMETERS[index].step;
        int value = (int)(tuner->values[index] + (tuner->values[index] < 0 ? -0.5 : 0.5));
        *weight_in(&raised, index) = value + steps[index];
        *weight_in(&lowered, index) = value - steps[index];
    }
    Random opening = {random_next(&tuner->random)};
    int lead =
        play_game(tuner, &raised, &lowered, opening) - play_game(tuner, &lowered, &raised, opening);
    for (int index = 0; index < PARAMETER_COUNT; index++) {
        tuner->values[index] =
            MAX(tuner->values[index] + rate * lead * steps[index] / 2, least_value(index));
    }
}

static void print_weights(const Tuner *tuner) {
    for (int index = 0; index < PARAMETER_COUNT; index++) {
        printf(".%s=%.0f,%c", PARAMETERS[index].name, tuner->values[index],
               index + 1 < PARAMETER_COUNT ? ' ' : '\n');
    }
    fflush(stdout);
}

// A line of the output may be given back as arguments, to go on from there.
static void read_weights(Tuner *tuner, char **settings) {
    SeriesWeights usual = *weights_for(tuner->rules);
    for (int index = 0; index < PARAMETER_COUNT; index++) {
        tuner->values[index] = *weight_in(&usual, index);
        g_autofree char *prefix = g_strdup_printf(".%s=", PARAMETERS[index].name);
        for (char **setting = settings; *setting; setting++) {
            if (g_str_has_prefix(*setting, prefix)) {
                tuner->values[index] = g_ascii_strtod(*setting + strlen(prefix), NULL);
            }
        }
    }
}

int main(int argc, char **argv) {
    static Tuner tuner = {
        .error = {"usage: tune_series VARIANT PAIRS NODES SEED [.NAME=VALUE ...]"}};
    tuner.rules = argc >= 5 ? variant_named(argv[1], &tuner.error) : NULL;
    if (!tuner.rules || !tuner.rules->has_series) {
        fprintf(stderr, "%s\n", tuner.error.message);
        return 2;
    }
    int64_t pairs = g_ascii_strtoll(argv[2], NULL, 10);
    tuner.nodes = MAX(1, g_ascii_strtoull(argv[3], NULL, 10));
    tuner.random.state = g_ascii_strtoull(argv[4], NULL, 10);
    for (Color color = WHITE; color <= BLACK; color++) {
        tuner.players[color] = SERIES_SEARCHER.create(0, &tuner.error);
        require(tuner.players[color] != NULL, &tuner);
    }
    stop_reset(&tuner.stop);
    read_weights(&tuner, argv + 5);
    for (int64_t pair = 1; pair <= pairs; pair++) {
        play_pair(&tuner, FIRST_RATE + (LAST_RATE - FIRST_RATE) * (double)pair / (double)pairs);
        if (pair % PAIRS_PER_REPORT == 0 || pair == pairs) {
            print_weights(&tuner);
        }
    }
    SERIES_SEARCHER.destroy(tuner.players[WHITE]);
    SERIES_SEARCHER.destroy(tuner.players[BLACK]);
    return 0;
}
