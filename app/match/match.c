#include "match/match.h"

#include <pthread.h>
#include <signal.h>

#include "io/diagnostics.h"
#include "match/arbiter.h"
#include "match/rating.h"
#include "match/record.h"

enum { NO_GAME = -1 };

typedef struct Match {
    const MatchSettings *settings;
    Stop *stop;
    pthread_mutex_t lock; // over all that follows
    Record record;
    MatchResult *result;
    int next_game;
    bool has_failed;
    Error *error;
} Match;

// Where one game after another is played, by one thread and its own two engines.
typedef struct Court {
    Match *match;
    pthread_t thread;
    Contestant engines[ENGINE_COUNT];
} Court;

// An error that follows a stop only comes of breaking off.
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
    return sprt_is_decided(match->settings->sprt, &match->result->standing);
}

static int claim_game(Match *match) {
    pthread_mutex_lock(&match->lock);
    int games = match->settings->games;
    while (match->next_game < games &&
           match->result->standing.entries[match->next_game].is_finished) {
        match->next_game++;
    }
    bool has_game = match->next_game < games && !stop_is_due(match->stop) && !is_decided(match);
    int index = has_game ? match->next_game++ : NO_GAME;
    pthread_mutex_unlock(&match->lock);
    return index;
}

static void report_game(const Match *match, int index, const Game *game) {
    const Standing *standing = &match->result->standing;
    const Sprt *sprt = match->settings->sprt;
    g_autofree char *llr =
        sprt ? g_strdup_printf(", LLR %.2f", sprt_state(sprt, standing).llr) : g_strdup("");
    fprintf(stderr, "Game %d, %s - %s: %s. Now +%d =%d -%d%s\n", index + 1, game_tag(game, "White"),
            game_tag(game, "Black"), game_text(game, game->nodes[game->end].comment),
            standing->by_points[2], standing->by_points[1], standing->by_points[0], llr);
}

// A game that ends after the SPRT has decided is dropped, or it could undo the decision.
static bool hand_in(Match *match, int index, const Game *game, Error *error) {
    pthread_mutex_lock(&match->lock);
    bool is_recorded = true;
    if (!is_decided(match)) {
        is_recorded = record_add(&match->record, game, error);
        standing_add(&match->result->standing, index, game);
        report_game(match, index, game);
    }
    if (is_recorded && is_decided(match)) {
        match->stop->requested = true;
    }
    pthread_mutex_unlock(&match->lock);
    return is_recorded;
}

static bool start_engines(Court *court, Error *error) {
    return contestant_start(&court->engines[0], error) &&
           contestant_start(&court->engines[1], error);
}

static bool play_game(Court *court, int index, Game *game, Error *error) {
    Contestant *const players[] = {&court->engines[engine_playing(index, WHITE)],
                                   &court->engines[engine_playing(index, BLACK)]};
    return start_engines(court, error) &&
           record_begin_game(&court->match->record, index, game, error) &&
           arbiter_conduct(game, players, error) &&
           (game->declared == RESULT_NONE || hand_in(court->match, index, game, error));
}

static void *run_court(void *context) {
    Court *court = context;
    Game game = {0};
    for (int index; (index = claim_game(court->match)) != NO_GAME;) {
        Error error;
        if (!play_game(court, index, &game, &error)) {
            error_locate(&error, "game %d", index + 1);
            fail(court->match, &error);
        }
    }
    game_free(&game);
    for (int i = 0; i < ENGINE_COUNT; i++) {
        contestant_end(&court->engines[i]);
    }
    return NULL;
}

// One court's engines are started before any game, to learn their names and that they work.
static bool prepare(Match *match, Court *court, Error *error) {
    if (!start_engines(court, error)) {
        return false;
    }
    bool are_namesakes = strcmp(court->engines[0].name, court->engines[1].name) == 0;
    for (int i = 0; i < ENGINE_COUNT; i++) {
        const Contestant *engine = &court->engines[i];
        char *name =
            are_namesakes ? g_strdup_printf("%s #%d", engine->name, i + 1) : g_strdup(engine->name);
        match->record.names[i] = match->result->names[i] = name;
        if (!engine->lists_variants) {
            print_warning("%s has no UCI_Variant, and is taken to play %s", name,
                          match->settings->rules->title);
        }
    }
    match->result->has_begun = record_open(&match->record, &match->result->standing, error);
    return match->result->has_begun;
}

static void run_courts(Match *match, Court *courts, int count) {
    Error error;
    if (!prepare(match, &courts[0], &error)) {
        fail(match, &error);
    }
    int running = 1;
    for (; running < count; running++) {
        int cause = pthread_create(&courts[running].thread, NULL, run_court, &courts[running]);
        if (cause) {
            error_set(&error, "cannot start a thread: %s", g_strerror(cause));
            fail(match, &error);
            break;
        }
    }
    run_court(&courts[0]);
    for (int i = 1; i < running; i++) {
        pthread_join(courts[i].thread, NULL);
    }
}

bool match_play(const MatchSettings *settings, const Openings *openings, Stop *stop,
                MatchResult *result, Error *error) {
    signal(SIGPIPE, SIG_IGN);
    Match match = {
        settings,         stop,          PTHREAD_MUTEX_INITIALIZER, .record = {settings, openings},
        .result = result, .error = error};
    int count = min_int(settings->concurrency, settings->games);
    g_autofree Court *courts = g_new(Court, count);
    for (int i = 0; i < count; i++) {
        courts[i] = (Court){&match, .engines = {{settings, 0, stop}, {settings, 1, stop}}};
    }
    run_courts(&match, courts, count);
    for (int i = 0; i < count; i++) {
        for (int engine = 0; engine < ENGINE_COUNT; engine++) {
            result->thinking_time[engine] += courts[i].engines[engine].thinking_time;
            result->turns[engine] += courts[i].engines[engine].turns;
        }
    }
    record_close(&match.record);
    return !match.has_failed;
}

void match_result_free(MatchResult *result) {
    for (int i = 0; i < ENGINE_COUNT; i++) {
        g_free(result->names[i]);
    }
    g_free(result);
}
