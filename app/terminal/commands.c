#include "terminal/commands.h"

#include <stdio.h>

#include "base/array.h"
#include "engine/capabilities.h"
#include "game/pgn_writer.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "series/solve/referee.h"
#include "terminal/puzzles.h"
#include "terminal/safety_view.h"
#include "terminal/text_view.h"

typedef struct PlayCommand {
    const char *name;
    const char *arguments; // as the help shows them; "" if it takes none
    const char *summary;
    bool (*run)(PlaySession *session, const char *arguments, Error *error);
} PlayCommand;

static bool require_unfinished(const PlaySession *session, Error *error) {
    return !session_is_over(session) ||
           FAIL(error, "the game is over: try new, undo, save or quit");
}

static bool read_number(const char *text, int max, int *number, Error *error) {
    return (word_to_number(word_of(text), max, number) && *number > 0) ||
           FAIL(error, "expected a number from 1 to %d, not \"%.40s\"", max, text);
}

static bool list_moves(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    return require_unfinished(session, error) &&
           print_legal_moves(session_position(session), error);
}

static bool list_history(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    return pgn_write_movetext(stdout, &session->game, error);
}

static bool hint(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    if (session->puzzle) {
        return require_unfinished(session, error) && puzzle_hint(session, error);
    }
    const SearchLine *line =
        require_unfinished(session, error) ? session_search(session, MAX_LEVEL, error) : NULL;
    const Position *position = session_position(session);
    if (line && position->rules->has_series && line->mate != 0 && line->mate != 1) {
        printf("%s mates in %d series.\n",
               color_name(line->mate > 0 ? position->side : opponent_of(position->side)),
               abs(line->mate));
    }
    return line && print_line("Hint:", position, line->moves, line->turn_length, error);
}

static bool report_safety(const PlaySession *session, const History *line, Color defender,
                          Error *error) {
    Safety safety;
    return session_judge_safety(session, line, defender, session->settings.time, &safety, error) &&
           print_safety(&safety, line->position.side != defender, error);
}

static bool require_mate(const PlaySession *session, Error *error) {
    const Rules *rules = session_position(session)->rules;
    return capabilities_of(rules)->has_mate_finder || FAIL(error, "%s has no mate", rules->title);
}

static bool show_threats(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    return require_mate(session, error) && require_unfinished(session, error) &&
           report_safety(session, &session->game.main_line, session_position(session)->side, error);
}

// Takes `line` back to the end of a person's last series, and names that series.
static bool recall_own_series(const PlaySession *session, History *line, Color *player,
                              Error *error) {
    while (line->count > 0) {
        size_t first = history_last_turn(line);
        Position start = history_position_at(line, first);
        if (!session_is_engine(session, start.side)) {
            Move moves[MAX_SERIES];
            for (size_t i = first; i < line->count; i++) {
                moves[i - first] = line->steps[i].move;
            }
            g_autofree char *heading =
                g_strdup_printf("%s's series %d:", color_name(start.side), start.number);
            *player = start.side;
            return print_line(heading, &start, moves, (int)(line->count - first), error);
        }
        history_truncate(line, first);
    }
    return FAIL(error, "you have played no series yet: try safe with some moves, or threats");
}

static bool try_moves(const PlaySession *session, const char *moves, History *line, Error *error) {
    const Position *start = session_position(session);
    if (!require_unfinished(session, error) ||
        !moves_play_in(line, moves, session->settings.language, error)) {
        return false;
    }
    const Position *end = &line->position;
    return end->number == start->number || (end->number == start->number + 1 && end->played == 0) ||
           FAIL(error, "those moves go on past the end of the series");
}

static bool judge_series(PlaySession *session, const char *arguments, Error *error) {
    History line = {0};
    Color player = session_position(session)->side;
    bool is_done = require_mate(session, error) &&
                   history_copy(&line, &session->game.main_line, error) &&
                   (*arguments ? try_moves(session, arguments, &line, error)
                               : recall_own_series(session, &line, &player, error)) &&
                   report_safety(session, &line, player, error);
    history_free(&line);
    return is_done;
}

// Takes back a resignation or an agreed draw, or a person's last move with the engine's answer to
// it.
static bool undo_once(PlaySession *session, Error *error) {
    const History *line = &session->game.main_line;
    Outcome outcome;
    if (!referee_outcome(line, &outcome, error)) {
        return false;
    }
    if (session_is_over(session) && outcome.result == RESULT_NONE) {
        session->game.declared = RESULT_NONE;
        return true;
    }
    Color mover =
        line->position.played > 0 ? line->position.side : opponent_of(line->position.side);
    size_t kept = session_is_engine(session, mover) ? history_last_turn(line) : line->count;
    if (kept == 0) {
        return FAIL(error, "there is no move of yours to take back");
    }
    game_truncate(&session->game, kept - 1);
    return true;
}

static bool undo(PlaySession *session, const char *arguments, Error *error) {
    int count = 1;
    if ((*arguments && !read_number(arguments, MAX_SERIES, &count, error)) ||
        !undo_once(session, error)) {
        return false;
    }
    while (--count > 0 && undo_once(session, error)) {
    }
    return session_declare_result(session, error) && session_show(session, error);
}

static bool show_board(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    return session_show(session, error);
}

static bool flip(PlaySession *session, const char *arguments, Error *error) {
    session->bottom = opponent_of(session->bottom);
    return show_board(session, arguments, error);
}

static bool show_fen(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    (void)error;
    puts(fen_write(session_position(session)).text);
    return true;
}

static bool set_level(PlaySession *session, const char *arguments, Error *error) {
    int level = session->settings.level;
    if (*arguments && !read_number(arguments, MAX_LEVEL, &level, error)) {
        return false;
    }
    session->settings.level = level;
    printf("The engine plays at level %d of %d.\n", level, MAX_LEVEL);
    return !*arguments || session_name_engine(session, error);
}

static bool set_warnings(PlaySession *session, const char *arguments, Error *error) {
    bool is_on = strcmp(arguments, "on") == 0;
    if (!is_on && strcmp(arguments, "off") != 0) {
        return FAIL(error, "expected warnings on, or warnings off");
    }
    session->settings.warns_of_mate = is_on;
    printf("Warnings of mate, at levels 1 to %d, are %s.\n", MAX_EASY_LEVEL, arguments);
    return true;
}

static bool resign(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    if (!require_unfinished(session, error)) {
        return false;
    }
    Result result = win_for(opponent_of(session_position(session)->side));
    session->game.declared = result;
    printf("%s: %s by resignation\n", result_text(result), result_phrase(result));
    return true;
}

// The engine declines a draw if every series that it finds for the player allows mate.
static bool require_engine_agrees(PlaySession *session, Error *error) {
    if (!history_invites_draw(&session->game.main_line)) {
        return FAIL(error, "the engine plays on");
    }
    const SearchLine *line = session_search(session, MAX_LEVEL, error);
    return line &&
           (!score_is_loss(line->score) || FAIL(error, "the engine sees a win, and plays on"));
}

static bool agree_draw(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    if (!require_unfinished(session, error) ||
        (session->settings.has_engine && !require_engine_agrees(session, error))) {
        return false;
    }
    session->game.declared = RESULT_DRAW;
    printf("%s: %s by agreement\n", result_text(RESULT_DRAW), result_phrase(RESULT_DRAW));
    return true;
}

// Quotes and ~/ mean what they do in a shell. Spaces need no quotes.
static char *read_path(const char *typed) {
    g_autofree char *unquoted = strchr("\"'", typed[0]) ? g_shell_unquote(typed, NULL) : NULL;
    const char *path = unquoted ? unquoted : typed;
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                        : g_strdup(path);
}

static bool save_to(PlaySession *session, const char *arguments, bool is_forced, Error *error) {
    g_autofree char *path = *arguments ? read_path(arguments) : g_strdup(session->saved_path);
    if (!path) {
        return FAIL(error, "name a file: save game.pgn");
    }
    if (!session_save(session, path, is_forced, error)) {
        return false;
    }
    printf("Saved to %s\n", path);
    return true;
}

static bool save(PlaySession *session, const char *arguments, Error *error) {
    return save_to(session, arguments, false, error);
}

static bool save_anyway(PlaySession *session, const char *arguments, Error *error) {
    return save_to(session, arguments, true, error);
}

static bool load(PlaySession *session, const char *arguments, Error *error) {
    if (!*arguments || strcmp(arguments, "-") == 0) {
        return FAIL(error, "name a file: load game.pgn");
    }
    g_autofree char *path = read_path(arguments);
    char *last_space = strrchr(path, ' ');
    int number = 1;
    if (last_space && !g_file_test(path, G_FILE_TEST_EXISTS) &&
        word_to_number(word_of(last_space + 1), INT32_MAX, &number)) {
        *last_space = '\0';
    }
    if (!session_load(session, path, number, session_position(session)->rules, error)) {
        return false;
    }
    session->puzzle = NULL;
    return session_show(session, error);
}

static bool deal_puzzle(PlaySession *session, const char *arguments, Error *error) {
    if (!session->puzzle && session->game.main_line.count > 0 && !session_is_over(session)) {
        return FAIL(error, "a game is under way: finish or resign it first");
    }
    if (!puzzle_deal(session, arguments, session_position(session)->rules, error)) {
        return false;
    }
    puzzle_print_task(session);
    return session_show(session, error);
}

static bool show_solution(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    return puzzle_print_solution(session, error);
}

static bool begin_again(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    History opening = {.start = session->game.main_line.start,
                       .ten_series = session->game.main_line.ten_series};
    session->settings.seed++;
    return session_begin(session, &opening, error) && session_show(session, error);
}

static bool quit(PlaySession *session, const char *arguments, Error *error) {
    (void)arguments;
    (void)error;
    session->has_quit = true;
    return true;
}

static bool help(PlaySession *session, const char *arguments, Error *error);

static const PlayCommand COMMANDS[] = {
    {"moves", "", "List the legal moves", list_moves},
    {"history", "", "List the moves played", list_history},
    {"hint", "", "Ask the engine for a move or a series", hint},
    {"safe", "[MOVES]", "Is your last series safe? Or these moves, not yet played?", judge_series},
    {"threats", "", "Show the opponent's mates, if the position stood as it is", show_threats},
    {"undo", "[N]", "Take back your last move, or your last N", undo},
    {"board", "", "Show the board again", show_board},
    {"flip", "", "Turn the board round", flip},
    {"fen", "", "Print the position as a FEN", show_fen},
    {"level", "[N]", "Show or set the engine's level, 1 to 8", set_level},
    {"warnings", "on|off", "At levels 1 to 3, warn of a series that allows mate", set_warnings},
    {"draw", "", "Agree a draw, or offer the engine one", agree_draw},
    {"resign", "", "Give up the game", resign},
    {"save", "FILE", "Save the game as PGN", save},
    {"save!", "FILE", "Save it, whatever the file holds", save_anyway},
    {"load", "FILE [N]", "Go on with a file's first game, or its Nth", load},
    {"new", "", "Begin again from this game's start position", begin_again},
    {"puzzle", "[KIND]", "Get one: " PUZZLE_CHOICES, deal_puzzle},
    {"solution", "", "Show the puzzle's solution", show_solution},
    {"help", "", "Show this list", help},
    {"quit", "", "Leave", quit},
};

static bool help(PlaySession *session, const char *arguments, Error *error) {
    (void)session;
    (void)arguments;
    (void)error;
    puts("Type a move in SAN (Nf3) or coordinates (g1f3), or several of a series at once.\n"
         "Tab completes moves and commands. Ctrl-C makes a thinking engine move at once.");
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        printf("  %-8s %-9s %s\n", COMMANDS[i].name, COMMANDS[i].arguments, COMMANDS[i].summary);
    }
    return true;
}

static const PlayCommand *command_named(Word name) {
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (word_is(name, COMMANDS[i].name)) {
            return &COMMANDS[i];
        }
    }
    return NULL;
}

static bool play_word(PlaySession *session, Word word, Letters *letters, Error *error) {
    const Position *position = session_position(session);
    if (!require_unfinished(session, error)) {
        return false;
    }
    if (session_is_engine(session, position->side)) {
        return FAIL(error, "your turn had already ended");
    }
    Move move;
    return move_read_in(position, word, letters, &move, error) &&
           session_play(session, move, error);
}

static bool play_words(PlaySession *session, const char *line, Error *error) {
    TypedMoves typed = {line, {session->settings.language}};
    Word word;
    while (moves_next_word(&typed, session_position(session), &word, error)) {
        if (word.length == 0) {
            return true;
        }
        if (!play_word(session, word, &typed.letters, error)) {
            return (int)strcspn(word.text, "0123456789-") >= word.length
                       ? FAIL(error, "%.*s: neither a move nor a command; type help",
                              WORD_SHOWN(word))
                       : FAIL_AT(error, "%.*s", WORD_SHOWN(word));
        }
    }
    return false;
}

// The moves before a refused one stay played, and are shown before the refusal.
static bool play_line(PlaySession *session, const char *line, Error *error) {
    size_t count_before = session->game.main_line.count;
    bool is_played = play_words(session, line, error);
    bool has_moved = session->game.main_line.count > count_before;
    if (has_moved && !(session_show(session, error) && session_warn_of_mate(session, error))) {
        return false;
    }
    if (has_moved) {
        puzzle_note_move(session);
    }
    return is_played;
}

bool commands_run(PlaySession *session, const char *line, Error *error) {
    const char *rest = line;
    const PlayCommand *command = command_named(word_next(&rest, ""));
    if (!command) {
        return play_line(session, line, error);
    }
    g_autofree char *arguments = g_strstrip(g_strdup(rest));
    if (*arguments && !*command->arguments) {
        return FAIL(error, "%s takes nothing after it", command->name);
    }
    return command->run(session, arguments, error);
}

// Moves are offered for the position after those already typed on the line.
GStrv commands_complete(void *context, const char *line) {
    const char *rest = line;
    Word first = word_next(&rest, "");
    const PlayCommand *command = command_named(first);
    if (command && command->run != judge_series) {
        return g_str_has_prefix(command->arguments, "FILE") ? NULL : g_new0(char *, 1);
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; first.length == 0 && i < COUNT_OF(COMMANDS); i++) {
        g_strv_builder_add(words, COMMANDS[i].name);
    }
    const PlaySession *session = context;
    History typed = {0};
    history_start(&typed, session_position(session));
    Error unused;
    g_auto(GStrv) moves =
        moves_play_in(&typed, command ? rest : line, session->settings.language, &unused)
            ? legal_moves_in_san(&typed.position, &unused)
            : NULL;
    history_free(&typed);
    for (int i = 0; moves && moves[i]; i++) {
        g_strv_builder_add(words, moves[i]);
    }
    return g_strv_builder_end(words);
}
