#include "spsa.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "base/threads.h"

enum { PAIRS_PER_REPORT = 250 };

// The part of its step by which a value moves after a pair of games that one side has won.
static const double FIRST_RATE = 0.04;
static const double LAST_RATE = 0.01;

typedef struct TuningRun {
    Tuning *tuning;
    bool compares;            // and tunes nothing
    double rivals[MAX_TUNED]; // the values to compare with
    uint64_t seed;
    int64_t pairs;
    GMutex lock; // for the rest, and the values
    int64_t begun;
    int64_t done;
    double lead_sum; // of the first player, from -2 to 2 in each pair
    double lead_squares;
} TuningRun;

void tuning_require(bool is_done, const TuningTable *table) {
    if (!is_done) {
        g_error("%s", table->error.message);
    }
}

void tuning_play_turn(const Tuning *tuning, TuningTable *table, SearchRequest request) {
    History *history = &table->history;
    MoveList moves;
    tuning_require(position_moves(&history->position, NO_SQUARE, &moves, &table->error), table);
    request.history = history;
    request.first_moves = &moves;
    request.lines = 1;
    request.seed = random_next(&table->random);
    request.stop = &table->stop;
    void *player = table->players[history->position.side];
    tuning_require(tuning->searcher->search(player, &request, &table->report, &table->error),
                   table);
    const SearchLine *line = table->report.lines;
    for (int i = 0; i < line->turn_length; i++) {
        tuning_require(history_play(history, line->moves[i], &table->error), table);
    }
}

static int play_pair(const Tuning *tuning, TuningTable *table, const int *first,
                     const int *second) {
    tuning->open(tuning, table);
    size_t opening = table->history.count;
    int lead = 0;
    for (int game = 0; game < 2; game++) {
        history_truncate(&table->history, opening);
        tuning->searcher->forget(table->players[WHITE]);
        tuning->searcher->forget(table->players[BLACK]);
        lead += game ? -tuning->play(tuning, table, (const int *[]){second, first})
                     : tuning->play(tuning, table, (const int *[]){first, second});
    }
    return lead;
}

static double elo_of(double lead) {
    return 400 * log10((2 + lead) / (2 - lead));
}

// A line of values may be given back as arguments, to go on from there.
static void report(const TuningRun *run) {
    const Tuning *tuning = run->tuning;
    double pairs = (double)run->done;
    double mean = run->lead_sum / pairs;
    double margin = 1.96 * sqrt((run->lead_squares / pairs - mean * mean) / pairs);
    if (run->compares) {
        printf("%+.0f +- %.0f Elo in %.0f games", elo_of(mean),
               (elo_of(mean + margin) - elo_of(mean - margin)) / 2, 2 * pairs);
    }
    for (int i = 0; !run->compares && i < tuning->count; i++) {
        printf("%s%s=%.1f", i ? " " : "", tuning->parameters[i].name, tuning->parameters[i].value);
    }
    puts("");
    fflush(stdout);
}

// Rounds at random, so that a small whole number can move by less than one.
static int round_value(const TunedParameter *parameter, double value, double fraction) {
    return MAX(parameter->least, (int)floor(value + fraction));
}

// The lock must be held, and is released during the games.
static void run_pair(TuningRun *run, TuningTable *table) {
    Tuning *tuning = run->tuning;
    double progress = (double)run->begun / (double)run->pairs;
    table->random.state = random_mix(random_mix(run->seed) + (uint64_t)run->begun++);
    int steps[MAX_TUNED] = {0};
    int values[2][MAX_TUNED];
    for (int i = 0; i < tuning->count; i++) {
        const TunedParameter *parameter = &tuning->parameters[i];
        double fraction = random_below(&table->random, 1024) / 1024.0;
        steps[i] = run->compares ? 0 : parameter->step * (2 * random_below(&table->random, 2) - 1);
        fraction = run->compares ? 0.5 : fraction;
        values[0][i] = round_value(parameter, parameter->value + steps[i], fraction);
        values[1][i] = round_value(
            parameter, run->compares ? run->rivals[i] : parameter->value - steps[i], fraction);
    }
    g_mutex_unlock(&run->lock);
    int lead = play_pair(tuning, table, values[0], values[1]);
    g_mutex_lock(&run->lock);
    double rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * progress;
    for (int i = 0; i < tuning->count; i++) {
        TunedParameter *parameter = &tuning->parameters[i];
        parameter->value = MAX(parameter->value + rate * lead * steps[i] / 2, parameter->least);
    }
    run->lead_sum += lead;
    run->lead_squares += lead * lead;
    if (++run->done % PAIRS_PER_REPORT == 0 || run->done == run->pairs) {
        report(run);
    }
}

static void run_thread(void *context, int thread) {
    (void)thread;
    TuningRun *run = context;
    const Searcher *searcher = run->tuning->searcher;
    g_autofree TuningTable *table = g_new0(TuningTable, 1);
    stop_reset(&table->stop);
    for (Color color = WHITE; color <= BLACK; color++) {
        table->players[color] = searcher->create(run->tuning->hash_mb, &table->error);
        tuning_require(table->players[color] != NULL, table);
    }
    g_mutex_lock(&run->lock);
    while (run->begun < run->pairs) {
        run_pair(run, table);
    }
    g_mutex_unlock(&run->lock);
    searcher->destroy(table->players[WHITE]);
    searcher->destroy(table->players[BLACK]);
    history_free(&table->history);
}

static bool read_setting(TuningRun *run, const char *setting) {
    for (int i = 0; i < run->tuning->count; i++) {
        TunedParameter *parameter = &run->tuning->parameters[i];
        g_autofree char *prefix = g_strconcat(parameter->name, "=", NULL);
        if (g_str_has_prefix(setting, prefix)) {
            char *end;
            run->rivals[i] = g_ascii_strtod(setting + strlen(prefix), &end);
            parameter->value = run->compares ? parameter->value : run->rivals[i];
            return *end == '\0';
        }
    }
    return false;
}

bool tuning_run(Tuning *tuning, char **arguments) {
    if (g_strv_length(arguments) < 3) {
        return false;
    }
    TuningRun run = {tuning, .pairs = g_ascii_strtoll(arguments[0], NULL, 10),
                     .seed = g_ascii_strtoull(arguments[2], NULL, 10)};
    tuning->nodes = MAX(1, g_ascii_strtoull(arguments[1], NULL, 10));
    for (int i = 0; i < tuning->count; i++) {
        run.rivals[i] = tuning->parameters[i].value;
    }
    for (char **argument = arguments + 3; *argument; argument++) {
        if (strcmp(*argument, "against") == 0) {
            run.compares = true;
        } else if (!read_setting(&run, *argument)) {
            fprintf(stderr, "%s: it sets no parameter\n", *argument);
            return false;
        }
    }
    threads_run((int)g_get_num_processors(), run_thread, &run);
    return true;
}
