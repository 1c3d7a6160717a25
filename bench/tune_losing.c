// Tunes the Losing search's parameters, for parameters.h. It has its own build of the search, in
// which those are variables.
#include <stdio.h>

#include "base/array.h"
#include "losing/search/parameters.h"
#include "losing/search/search.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"
#include "spsa.h"

enum {
    HASH_MB = 8,
    // An opening is some plies of a short and noisy search, and is kept if it is about level.
    LEAST_OPENING_PLIES = 5,
    MOST_OPENING_PLIES = 14,
    OPENING_NODES = 200,
    OPENING_NOISE = 150,
    JUDGING_NODES = 10000,
    LEVEL_SCORE = 100,
    // A game ends once both players see a win, or a level position that goes nowhere.
    WON_SCORE = 800,
    DRAWN_SCORE = 30,
    DRAWN_CLOCK = 12,
};

#define DEFINE_PARAMETER(name, value, step, least) _Thread_local int(name) = (value);
SEARCH_PARAMETERS(DEFINE_PARAMETER)

#define DESCRIBE_PARAMETER(name, value, step, least) {#name, value, step, least},
static TunedParameter parameters[] = {SEARCH_PARAMETERS(DESCRIBE_PARAMETER)};

static void use_values(const int *values) {
#define SET_PARAMETER(name, value, step, least) name = *values++;
    SEARCH_PARAMETERS(SET_PARAMETER)
}

// Plays forced moves, and returns the number of moves that there then are.
static int skip_forced_moves(TuningTable *table) {
    for (;;) {
        MoveList moves;
        LOSING_RULES.legal_moves(&table->history.position, NO_SQUARE, &moves, &table->error);
        if (moves.count != 1) {
            return moves.count;
        }
        tuning_require(history_play(&table->history, moves.moves[0], &table->error), table);
    }
}

static void open_game(const Tuning *tuning, TuningTable *table) {
    History *history = &table->history;
    Position start = fen_start_position(&LOSING_RULES);
    for (bool is_level = false; !is_level;) {
        history_start(history, &start);
        int plies = LEAST_OPENING_PLIES +
                    random_below(&table->random, MOST_OPENING_PLIES - LEAST_OPENING_PLIES);
        while (skip_forced_moves(table) > 0 && history->count < (size_t)plies) {
            tuning_play_turn(tuning, table,
                             (SearchRequest){.knowledge = tuning->context,
                                             .nodes = OPENING_NODES,
                                             .noise = OPENING_NOISE});
        }
        if (skip_forced_moves(table) > 0) {
            tuning_play_turn(tuning, table,
                             (SearchRequest){.knowledge = tuning->context, .nodes = JUDGING_NODES});
            is_level = abs(table->report.lines[0].score) < LEVEL_SCORE;
        }
    }
}

static int play_game(const Tuning *tuning, TuningTable *table, const int *const values[2]) {
    const Position *position = &table->history.position;
    int scores[2] = {0}; // each colour's last, for White
    while (skip_forced_moves(table) > 0) {
        Color side = position->side;
        if (history_draw_claim(&table->history) != REASON_NONE ||
            (position->clock >= DRAWN_CLOCK &&
             abs(scores[WHITE]) + abs(scores[BLACK]) < 2 * DRAWN_SCORE)) {
            return 0;
        }
        use_values(values[side]);
        tuning_play_turn(tuning, table,
                         (SearchRequest){.knowledge = tuning->context,
                                         .nodes = tuning->nodes,
                                         .mate = MATE_RANGE});
        scores[side] = table->report.lines[0].score * (side == WHITE ? 1 : -1);
        if (score_is_forced(scores[side]) || min_int(scores[WHITE], scores[BLACK]) > WON_SCORE ||
            max_int(scores[WHITE], scores[BLACK]) < -WON_SCORE) {
            return scores[side] > 0 ? 1 : -1;
        }
    }
    return position->side == WHITE ? 1 : -1;
}

int main(int argc, char **argv) {
    Error error = {"usage: tune_losing NETWORK " TUNING_USAGE};
    Network *network = argc > 1 ? network_load(argv[1], &error) : NULL;
    Tuning tuning = {&LOSING_SEARCHER,
                     HASH_MB,
                     parameters,
                     COUNT_OF(parameters),
                     .open = open_game,
                     .play = play_game,
                     .context = &(LosingKnowledge){network}};
    bool is_done = network && tuning_run(&tuning, argv + 2);
    if (!is_done) {
        fprintf(stderr, "%s\n", error.message);
    }
    network_free(network);
    return is_done ? 0 : 2;
}
