#include "match/match.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#include "io/diagnostics.h"
#include "match/arbiter.h"
#include "match/record.h"

enum { NO_GAME = -1 };

typedef struct Match {
    const MatchSettings *settings;
    Stop *stop;
    pthread_mutex_t lock; // over all that follows
    MatchRecord record;
    MatchResult *result;
    int next_game;
    int next_new_pair; // pairs from the next game up to this one repeat an opening
    bool has_failed;
    Error *error;
} Match;

// A thread that plays one game after another, with its own two engine processes.
typedef struct MatchWorker {
    Match *match;
    pthread_t thread;
    UciEngine engines[ENGINE_COUNT];
} MatchWorker;

// An error after a stop is only a result of the interruption, and is not reported.
static void fail(Match *match, const Error *cause) {
    pthread_mutex_lock(&match->lock);
    if (!stop_is_due(match->stop)) {
        match->has_failed = true;
        *match->error = *cause;
    }
    match->stop->requested = true;
    pthread_mutex_unlock(&match->lock);
}

static bool is_decided(const Match *match) {
    return sprt_is_decided(match->settings->sprt, &match->result->stats);
}

static bool has_new_opening_ahead(Match *match) {
    const Openings *openings = match->record.openings;
    int pair = match->next_game / 2;
    int end = min_int((match->settings->games + 1) / 2, pair + openings_period(openings));
    Game game = {0};
    // An opening that cannot be made is reported when its turn comes.
    for (pair = max_int(pair, match->next_new_pair);
         pair < end && openings_begin(openings, pair, &game, &(Error){""}) &&
         repeats_know_opening(&match->result->stats.repeats, &game.main_line.position);) {
        pair++;
    }
    game_free(&game);
    match->next_new_pair = pair;
    return pair < end;
}

// Whether to end the match because it would only repeat itself. A started pair is always finished.
static bool has_only_repeats(Match *match) {
    const MatchStats *stats = &match->result->stats;
    return match->next_game % 2 == 0 && !stats->entries[match->next_game + 1].is_finished &&
           repeats_are_expected(&stats->repeats, time_control_is_timed(&match->settings->limits)) &&
           !has_new_opening_ahead(match);
}

static int claim_game(Match *match) {
    pthread_mutex_lock(&match->lock);
    int games = match->settings->games;
    while (match->next_game < games && match->result->stats.entries[match->next_game].is_finished) {
        match->next_game++;
    }
    bool has_game = match->next_game < games && !stop_is_due(match->stop) && !is_decided(match);
    match->result->has_only_repeats = has_game && has_only_repeats(match);
    int index = has_game && !match->result->has_only_repeats ? match->next_game++ : NO_GAME;
    pthread_mutex_unlock(&match->lock);
    return index;
}

// The last comment says how the game ended, after the last score if that is kept.
static const char *ending_of(const Game *game) {
    const char *comment = game_text(game, game->nodes[game->end].comment);
    return g_str_has_prefix(comment, EVAL_OPENING) ? strchr(comment, ']') + strlen("] ") : comment;
}

static void report_game(const Match *match, int index, const Game *game) {
    const MatchStats *stats = &match->result->stats;
    const Sprt *sprt = match->settings->sprt;
    g_autofree char *llr =
        sprt ? g_strdup_printf(", LLR %.2f", sprt_state(sprt, stats).llr) : g_strdup("");
    fprintf(stderr, "Game %d, %s - %s: %s. Now +%d =%d -%d%s\n", index + 1, game_tag(game, "White"),
            game_tag(game, "Black"), ending_of(game), stats->by_points[2], stats->by_points[1],
            stats->by_points[0], llr);
}

// A game that ends after the SPRT has decided is dropped, or it could undo the decision.
static bool finish_game(Match *match, int index, const Game *game, size_t opening_length,
                        Error *error) {
    pthread_mutex_lock(&match->lock);
    bool is_recorded = true;
    if (!is_decided(match)) {
        is_recorded = record_add(&match->record, game, error);
        if (is_recorded) {
            stats_add(&match->result->stats, index, game, opening_length);
            report_game(match, index, game);
        }
    }
    if (is_recorded && is_decided(match)) {
        match->stop->requested = true;
    }
    pthread_mutex_unlock(&match->lock);
    return is_recorded;
}

static bool start_engines(MatchWorker *worker, Error *error) {
    return uci_engine_start(&worker->engines[0], error) &&
           uci_engine_start(&worker->engines[1], error);
}

static void end_engines(MatchWorker *worker) {
    for (int i = 0; i < ENGINE_COUNT; i++) {
        uci_engine_end(&worker->engines[i]);
    }
}

static bool play_game(MatchWorker *worker, int index, Game *game, Error *error) {
    UciEngine *const players[] = {&worker->engines[engine_playing(index, WHITE)],
                                  &worker->engines[engine_playing(index, BLACK)]};
    if (!start_engines(worker, error) ||
        !record_begin_game(&worker->match->record, index, game, error)) {
        return false;
    }
    size_t opening_length = game->main_line.count;
    return arbiter_play_game(game, players, error) &&
           (game->declared == RESULT_NONE ||
            finish_game(worker->match, index, game, opening_length, error));
}

static void *run_worker(void *context) {
    MatchWorker *worker = context;
    Game game = {0};
    for (int index; (index = claim_game(worker->match)) != NO_GAME;) {
        Error error;
        if (!play_game(worker, index, &game, &error)) {
            error_locate(&error, "game %d", index + 1);
            fail(worker->match, &error);
        }
    }
    game_free(&game);
    end_engines(worker);
    return NULL;
}

// One worker's engines are started before any game, to learn their names and check that they work.
static bool prepare(Match *match, MatchWorker *worker, Error *error) {
    if (!start_engines(worker, error)) {
        return false;
    }
    bool have_same_name = strcmp(worker->engines[0].name, worker->engines[1].name) == 0;
    for (int i = 0; i < ENGINE_COUNT; i++) {
        const UciEngine *engine = &worker->engines[i];
        char *name = have_same_name ? g_strdup_printf("%s #%d", engine->name, i + 1)
                                    : g_strdup(engine->name);
        match->record.names[i] = match->result->names[i] = name;
        if (!engine->lists_variants) {
            print_warning("%s has no UCI_Variant, and is taken to play %s", name,
                          match->settings->rules->title);
        }
    }
    TenSeries announced = match->settings->ten_series;
    match->result->has_begun = record_open(&match->record, &match->result->stats, error);
    if (match->settings->ten_series != announced) {
        end_engines(worker); // they are told the rule as they start again
    }
    return match->result->has_begun;
}

static void run_workers(Match *match, MatchWorker *workers, int count) {
    Error error;
    if (!prepare(match, &workers[0], &error)) {
        fail(match, &error);
    }
    int running = 1;
    for (; running < count; running++) {
        int cause = pthread_create(&workers[running].thread, NULL, run_worker, &workers[running]);
        if (cause) {
            error_set(&error, "cannot start a thread: %s", g_strerror(cause));
            fail(match, &error);
            break;
        }
    }
    run_worker(&workers[0]);
    for (int i = 1; i < running; i++) {
        pthread_join(workers[i].thread, NULL);
    }
}

bool match_play(MatchSettings *settings, Openings *openings, Stop *stop, MatchResult *result,
                Error *error) {
    signal(SIGPIPE, SIG_IGN);
    Match match = {
        settings,         stop,          PTHREAD_MUTEX_INITIALIZER, .record = {settings, openings},
        .result = result, .error = error};
    int count = min_int(settings->concurrency, settings->games);
    g_autofree MatchWorker *workers = g_new(MatchWorker, count);
    for (int i = 0; i < count; i++) {
        workers[i] = (MatchWorker){&match, .engines = {{settings, 0, stop}, {settings, 1, stop}}};
    }
    run_workers(&match, workers, count);
    for (int i = 0; i < count; i++) {
        for (int engine = 0; engine < ENGINE_COUNT; engine++) {
            result->thinking_time[engine] += workers[i].engines[engine].thinking_time;
            result->turns[engine] += workers[i].engines[engine].turns;
        }
    }
    record_close(&match.record);
    return !match.has_failed;
}

void match_result_free(MatchResult *result) {
    for (int i = 0; i < ENGINE_COUNT; i++) {
        g_free(result->names[i]);
    }
    repeats_free(&result->stats.repeats);
    g_free(result);
}
