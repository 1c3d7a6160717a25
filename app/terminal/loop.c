// The terminal game from its greeting to its end: the engine's turns, and the player's prompts.
#include <stdio.h>

#include "terminal/commands.h"
#include "terminal/prompt.h"
#include "terminal/puzzles.h"
#include "terminal/text_view.h"

static const char *rules_in_brief(const Rules *rules) {
    if (!rules->has_series) {
        return rules->has_compulsory_captures
                   ? "you must capture when you can, and win by losing everything."
                   : "the sides move in turn.";
    }
    return rules->early_check == EARLY_CHECK_ENDS_SERIES
               ? "turns of 1, 2, 3, ... moves; a check ends the turn."
               : "turns of 1, 2, 3, ... moves; only the last may check.";
}

static void greet(const PlaySession *session) {
    const Rules *rules = session_position(session)->rules;
    printf("%s: %s\n", rules->title, rules_in_brief(rules));
    if (session->puzzle) {
        puzzle_print_task(session);
    } else if (session->settings.has_engine) {
        printf("You play %s against level %d of %d. ",
               color_name(opponent_of(session->settings.engine_color)), session->settings.level,
               MAX_LEVEL);
    }
    puts("Type a move, or help.");
}

static bool play_engine_turn(PlaySession *session, Error *error) {
    Position before = *session_position(session);
    const SearchLine *line = session_search(session, session->settings.level, error);
    if (!line) {
        return false;
    }
    int played = 0;
    for (; played < line->turn_length && !session_is_over(session); played++) {
        if (!session_play(session, line->moves[played], error)) {
            return false;
        }
    }
    return print_line("Tremolo plays", &before, line->moves, played, error) &&
           session_show(session, error);
}

static bool take_turn(PlaySession *session, Error *error) {
    if (!session_is_over(session) && session_is_engine(session, session_position(session)->side)) {
        // Should the engine fail, the player gets the prompt and can still save the game.
        session->settings.has_engine =
            (session->puzzle ? puzzle_answer : play_engine_turn)(session, error);
        return session->settings.has_engine || FAIL_AT(error, "the engine leaves the game");
    }
    g_autofree char *line = prompt_read("> ");
    session->has_quit = !line;
    return !line || commands_run(session, line, error);
}

static bool command_loop(PlaySession *session, Error *error) {
    greet(session);
    if (!session_show(session, error)) {
        return false;
    }
    prompt_open(commands_complete, session);
    while (!session->has_quit) {
        Error refusal;
        if (!take_turn(session, &refusal)) {
            puts(refusal.message);
        }
    }
    return true;
}

bool terminal_play(const PlaySettings *settings, const History *opening, const char *load_path,
                   Error *error) {
    PlaySession session = {.settings = *settings, .engine = engine_new(error)};
    bool is_done =
        session.engine &&
        (settings->puzzle ? puzzle_deal(&session, settings->puzzle, opening->start.rules, error) ||
                                FAIL_AT(error, "--puzzle")
         : load_path ? session_load(&session, load_path, 1, opening->start.rules, error)
                     : session_begin(&session, opening, error)) &&
        command_loop(&session, error);
    engine_free(session.engine);
    game_free(&session.game);
    puzzle_set_free(&session.puzzles);
    g_free(session.saved_path);
    g_free(session.loaded_path);
    return is_done;
}
