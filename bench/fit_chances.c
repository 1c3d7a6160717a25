// Shows how well the built-in model of win, draw and loss predicts a match of Losing Chess, and
// then fits the model anew by maximum likelihood, for chances.c.
// Usage: fit_chances GAMES.pgn
//
// The games come from `match --scores`, between builds that have the same model as this one.
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "engine/chances.h"
#include "game/pgn_reader.h"
#include "losing/nnue/network.h"
#include "rules/losing/rules.h"

enum { WIN, DRAW, LOSS, OUTCOMES, POINTS = OUTCOMES, TENTHS = 10 };

// No single surprise may outweigh this many expected results.
static const double LEAST_CHANCE = 0.001;
static const double FIRST_STEP = 0.5;
static const double LAST_STEP = 0.005;

// A position that was searched, from the side to move.
typedef struct Observation {
    int men;
    double estimate; // the search's own, in logits
    int outcome;
} Observation;

// Mate scores are left out, as they would flatter the model.
static void observe_game(const Game *game, GArray *observations) {
    Position position = game->main_line.start;
    for (NodeId id = game->nodes[ROOT_NODE].first_child; id != NO_NODE;
         id = game->nodes[id].first_child) {
        const char *command = strstr(game_text(game, game->nodes[id].comment), EVAL_OPENING);
        if (command && command[strlen(EVAL_OPENING)] != '#') {
            double for_white = 100 * g_ascii_strtod(command + strlen(EVAL_OPENING), NULL);
            double score = position.side == WHITE ? for_white : -for_white;
            int men = position_count_men(&position);
            Observation observation = {
                men, wdl_model_estimate(&LOSING_WDL_MODEL, men, score / CENTIPAWNS_PER_LOGIT),
                game->declared == RESULT_DRAW              ? DRAW
                : game->declared == win_for(position.side) ? WIN
                                                           : LOSS};
            g_array_append_val(observations, observation);
        }
        position.rules->play(&position, game->nodes[id].move);
    }
}

static bool observe_games(const char *text, GArray *observations, Error *error) {
    TextSpan span = SPAN_OF_STRING(text);
    PgnReader *reader = pgn_reader_new(pgn_read_span, &span, (PgnDefaults){&LOSING_RULES});
    if (!reader) {
        return FAIL_MEMORY(error);
    }
    Game game = {0};
    PgnStatus status;
    while ((status = pgn_read_game(reader, &game, error)) == PGN_GAME) {
        if (game.main_line.start.rules == &LOSING_RULES && game.declared != RESULT_NONE) {
            observe_game(&game, observations);
        }
    }
    game_free(&game);
    pgn_reader_free(reader);
    return status == PGN_FINISHED &&
           (observations->len > 0 || FAIL(error, "no game of Losing Chess has scores"));
}

typedef struct Prediction {
    double of[OUTCOMES + 1]; // each outcome's chance, and the points
} Prediction;

static Prediction predict(const WdlModel *model, const Observation *observation) {
    double logit = wdl_model_score(model, observation->men, observation->estimate);
    WdlChances chances = wdl_model_chances(model, observation->men, logit);
    return (Prediction){{chances.win, chances.draw, chances.loss, chances.win + chances.draw / 2}};
}

typedef struct Tenth {
    int count;
    double predicted;
    double seen;
} Tenth;

// Positions go by the tenth of their prediction, anew for each column.
static void print_tenths(const WdlModel *model, const GArray *observations) {
    Tenth tenths[TENTHS][OUTCOMES + 1] = {0};
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = &g_array_index(observations, Observation, i);
        Prediction prediction = predict(model, observation);
        for (int column = 0; column <= POINTS; column++) {
            double predicted = prediction.of[column];
            Tenth *tenth = &tenths[min_int((int)(predicted * TENTHS), TENTHS - 1)][column];
            tenth->count++;
            tenth->predicted += predicted;
            tenth->seen += column == POINTS ? (LOSS - observation->outcome) / 2.0
                                            : observation->outcome == column;
        }
    }
    printf("%u positions. Predicted and seen, in percent, and the positions:\n", observations->len);
    printf("%20s%20s%20s%20s\n", "win", "draw", "loss", "points");
    double worst = 0;
    for (int row = 0; row < TENTHS; row++) {
        for (const Tenth *tenth = tenths[row]; tenth <= &tenths[row][POINTS]; tenth++) {
            double percent = 100.0 / max_int(tenth->count, 1);
            printf("%7.1f%6.1f%7d", tenth->predicted * percent, tenth->seen * percent,
                   tenth->count);
            worst = fmax(worst, fabs(tenth->predicted - tenth->seen) * percent);
        }
        puts("");
    }
    printf("The worst tenth is %.1f points off.\n", worst);
}

static double log_likelihood(const WdlModel *model, const GArray *observations) {
    double sum = 0;
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = &g_array_index(observations, Observation, i);
        sum += log(LEAST_CHANCE + predict(model, observation).of[observation->outcome]);
    }
    return sum;
}

// Moves one of the model's numbers for as long as that helps. Returns whether it did.
static bool climb(WdlModel *model, double *number, double step, const GArray *observations) {
    double first = *number;
    for (double best = log_likelihood(model, observations);;) {
        double kept = *number;
        *number += step;
        double tried = log_likelihood(model, observations);
        if (!isgreater(tried, best + step * step)) { // or not a number
            *number = kept;
            return kept != first;
        }
        best = tried;
    }
}

// Coordinate ascent, in ever smaller steps.
static void fit(WdlModel *model, const GArray *observations) {
    double *numbers[2 * WDL_KNOTS + 3] = {&model->draw_slope, &model->powers[0], &model->powers[1]};
    for (int i = 0; i < WDL_KNOTS; i++) {
        numbers[3 + 2 * i] = &model->knots[i].factor;
        numbers[4 + 2 * i] = &model->knots[i].draw_logit;
    }
    double step = FIRST_STEP;
    while (step >= LAST_STEP) {
        bool has_moved = false;
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
            has_moved |= climb(model, numbers[i], step, observations) ||
                         climb(model, numbers[i], -step, observations);
        }
        step /= has_moved ? 1 : 2;
    }
}

static void print_model(const WdlModel *model) {
    for (int i = 0; i < WDL_KNOTS; i++) {
        const WdlKnot *knot = &model->knots[i];
        printf("%s{%d, %.2f, %.2f}", i ? ", " : "A new fit: {{", knot->men, knot->factor,
               knot->draw_logit);
    }
    printf("}, {%.2f, %.2f}, %.2f}\n", model->powers[0], model->powers[1], model->draw_slope);
}

int main(int argc, char **argv) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &text, NULL, &failure)) {
        fprintf(stderr, "%s\n", failure ? failure->message : "usage: fit_chances GAMES.pgn");
        return 2;
    }
    g_autoptr(GArray) observations = g_array_new(false, false, sizeof(Observation));
    Error error;
    if (!observe_games(text, observations, &error)) {
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
        return 1;
    }
    WdlModel model = LOSING_WDL_MODEL;
    print_tenths(&model, observations);
    fit(&model, observations);
    print_model(&model);
    return 0;
}
