#include "terminal/session.h"

#include <stdio.h>

#include "engine/capabilities.h"
#include "engine/timing.h"
#include "io/diagnostics.h"
#include "io/interrupt.h"
#include "series/solve/referee.h"
#include "terminal/prompt.h"
#include "terminal/text_view.h"

bool session_declare_result(PlaySession *session, Error *error) {
    Outcome outcome;
    if (!referee_outcome(&session->game.main_line, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE) {
        session->game.declared = outcome.result;
    }
    return true;
}

bool session_prepare(PlaySession *session, Error *error) {
    // From here on the game states its rule, so that a saved one keeps it.
    History *line = &session->game.main_line;
    line->ten_series = ten_series_agreed(history_has_ten_series(line));
    session->bottom = session_is_engine(session, WHITE) ? BLACK : WHITE;
    g_clear_pointer(&session->saved_path, g_free);
    g_clear_pointer(&session->loaded_path, g_free);
    engine_forget(session->engine);
    return session_declare_result(session, error);
}

bool session_name_engine(PlaySession *session, Error *error) {
    g_autofree char *name = g_strdup_printf(ENGINE_PLAYER "%d", session->settings.level);
    return !session->settings.has_engine ||
           game_set_tag(&session->game, color_name(session->settings.engine_color), name, error);
}

bool session_begin(PlaySession *session, const History *opening, Error *error) {
    Game *game = &session->game;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y.%m.%d");
    bool is_ready =
        game_start(game, &opening->start, error) &&
        game_set_tag(game, "Event", session->settings.has_engine ? ENGINE_EVENT : TWO_PLAYER_EVENT,
                     error) &&
        game_set_tag(game, "Date", date, error) && session_name_engine(session, error);
    game->main_line.ten_series = opening->ten_series;
    for (size_t i = 0; is_ready && i < opening->count; i++) {
        is_ready = game_play(game, opening->steps[i].move, error);
    }
    return is_ready && session_prepare(session, error);
}

bool session_play(PlaySession *session, Move move, Error *error) {
    return game_play(&session->game, move, error) && session_declare_result(session, error);
}

// Makes Ctrl-C stop a search, and `time` too unless it is 0.
static void arm_stop(Stop *stop, Microseconds time) {
    stop_reset(stop);
    if (time > 0) {
        timing_limit_to(stop, clock_now(), time);
    }
    interrupt_stops(stop);
}

const SearchLine *session_search(PlaySession *session, int level, Error *error) {
    const PlaySettings *settings = &session->settings;
    Stop stop;
    arm_stop(&stop, settings->time);
    EngineTask task = {
        .request = {.history = &session->game.main_line,
                    .lines = 1,
                    .threads = settings->threads,
                    .nodes = settings->nodes,
                    .seed = settings->seed,
                    .stop = &stop},
        .oracle = settings->oracle,
        .hash_mb = settings->hash_mb,
        .level = level,
        .saves_time = true,
        .varies_opening = session_is_engine(session, session_position(session)->side),
        .opening_seed = settings->seed,
    };
    puts("Tremolo is thinking...");
    fflush(stdout);
    const SearchReport *report = engine_search(session->engine, &task, error);
    interrupt_stops(NULL);
    if (report && report->warning.message[0]) {
        print_warning("%s", report->warning.message);
    }
    return report ? &report->lines[0] : NULL;
}

bool session_show(const PlaySession *session, Error *error) {
    Outcome outcome;
    if (!referee_outcome(&session->game.main_line, &outcome, error)) {
        return false;
    }
    putchar('\n');
    board_print(&session->game.main_line, session->bottom);
    if (outcome.result != RESULT_NONE) {
        print_outcome(outcome);
    } else if (session_is_over(session)) {
        printf("%s: %s\n", result_text(session->game.declared),
               result_phrase(session->game.declared));
    } else {
        print_turn(session_position(session));
    }
    return true;
}

#define MATE_WARNING_TIME (500 * MILLISECOND)

enum { SHORT_SEARCH_HASH_MB = 16 };

static bool wants_mate_warning(const PlaySession *session) {
    const Position *position = session_position(session);
    return session->settings.warns_of_mate && !session->puzzle &&
           session->settings.level <= MAX_EASY_LEVEL &&
           capabilities_of(position->rules)->has_mate_finder && !session_is_over(session) &&
           session_is_engine(session, position->side);
}

MateRequest session_arm_limits(const PlaySession *session, Microseconds time, Stop *stop) {
    const PlaySettings *settings = &session->settings;
    arm_stop(stop, time);
    return (MateRequest){.threads = settings->threads,
                         .hash_mb = min_int(settings->hash_mb, SHORT_SEARCH_HASH_MB),
                         .nodes = settings->nodes,
                         .seed = settings->seed,
                         .stop = stop};
}

bool session_judge_safety(const PlaySession *session, const History *line, Color defender,
                          Microseconds time, Safety *safety, Error *error) {
    Stop stop;
    MateRequest limits = session_arm_limits(session, time, &stop);
    bool is_done = safety_judge(line, defender, &limits, safety, error);
    interrupt_stops(NULL);
    return is_done;
}

static bool show_mate(const PlaySession *session, const MoveLine *mate, Error *error) {
    return print_line("The mate:", session_position(session), mate->moves, mate->length, error);
}

static bool ask_player(PlaySession *session, const MoveLine *mate, Error *error) {
    for (;;) {
        g_autofree char *answer = prompt_read("(s)how it, (t)ake the series back, or (p)lay on? ");
        char choice = g_ascii_tolower(*(answer ? g_strstrip(answer) : "p"));
        if (choice == 'p') {
            return true;
        }
        if (choice == 't') {
            game_truncate(&session->game, history_last_turn(&session->game.main_line));
            return session_show(session, error);
        }
        if (choice == 's' && !show_mate(session, mate, error)) {
            return false;
        }
    }
}

bool session_warn_of_mate(PlaySession *session, Error *error) {
    if (!wants_mate_warning(session)) {
        return true;
    }
    Safety safety;
    if (!session_judge_safety(
            session, &session->game.main_line, opponent_of(session_position(session)->side),
            min_int64(session->settings.time, MATE_WARNING_TIME), &safety, error)) {
        return false;
    }
    if (safety.answer.verdict != MATE_FOUND) {
        return true;
    }
    puts("This series allows mate.");
    return prompt_is_interactive() ? ask_player(session, &safety.answer.line, error)
                                   : show_mate(session, &safety.answer.line, error);
}
