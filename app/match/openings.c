#include "match/openings.h"

#include <stdio.h>

#include "base/random.h"
#include "io/diagnostics.h"
#include "io/fen_list.h"
#include "io/line_file.h"
#include "io/pgn_file.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "series/solve/referee.h"

enum { MAX_ATTEMPTS = 1000, RANDOM_DRAWS = 20000 };

static int line_count(const Openings *openings) {
    return openings->lines ? (int)openings->lines->len : 0;
}

void openings_free(Openings *openings) {
    g_clear_pointer(&openings->lines, g_ptr_array_unref);
}

static bool find_if_over(const History *line, bool *is_over, Error *error) {
    Outcome outcome;
    if (!referee_outcome(line, &outcome, error)) {
        return false;
    }
    *is_over = outcome.result != RESULT_NONE;
    return true;
}

// As text a line takes a tenth of the memory, and books have millions.
static char *opening_text(const History *line) {
    g_autoptr(GString) text = g_string_new(fen_write(&line->start).text);
    g_string_append_c(text, '\n');
    for (size_t i = 0; i < line->count; i++) {
        g_string_append_printf(text, "%s ", coordinates_write(line->steps[i].move).text);
    }
    return g_strdup(text->str);
}

// A line in which the game is over is only counted, in `left_out`.
static bool add_line(Openings *openings, History line, Error *error) {
    const Rules *rules = line.start.rules;
    openings->rules = openings->rules ? openings->rules : rules;
    if (rules != openings->rules) {
        return FAIL(error, "this is %s, and the match is %s", rules->title, openings->rules->title);
    }
    line.ten_series = openings->ten_series;
    bool is_over;
    if (!find_if_over(&line, &is_over, error)) {
        return false;
    }
    if (is_over) {
        openings->left_out++;
        return true;
    }
    if (!openings->lines) {
        openings->lines = g_ptr_array_new_with_free_func(g_free);
    }
    g_ptr_array_add(openings->lines, opening_text(&line));
    return true;
}

bool openings_add(Openings *openings, const History *line, Error *error) {
    return add_line(openings, *line, error) &&
           (!openings->left_out || FAIL(error, "the game is already over in the start position"));
}

static bool add_game(void *openings, const Game *game, Error *error) {
    return add_line(openings, game->main_line, error);
}

static bool add_fen(void *context, const char *text, long number, Error *error) {
    (void)number;
    Openings *openings = context;
    Position start;
    return fen_list_is_comment(text) ||
           (fen_list_read(openings->rules, text, &start, error) &&
            add_line(openings, (History){.start = start, .position = start}, error));
}

bool openings_load(Openings *openings, const char *path, const char *encoding, Error *error) {
    bool is_read = pgn_file_is_named(path)
                       ? pgn_file_visit(path, encoding, openings->rules, add_game, openings, error)
                       : lines_visit(path, encoding, NULL, add_fen, openings, error);
    if (!is_read) {
        return FAIL_AT(error, "%s", path);
    }
    if (line_count(openings) == 0) {
        return FAIL(error, "%s holds no opening that leaves a game to play", path);
    }
    if (openings->left_out > 0) {
        print_warning("%s: openings left out as already over: %d", path, openings->left_out);
    }
    return true;
}

void openings_shuffle(Openings *openings) {
    Random random = {openings->seed};
    for (int i = line_count(openings) - 1; i > 0; i--) {
        void **other = &openings->lines->pdata[random_below(&random, i + 1)];
        void *line = openings->lines->pdata[i];
        openings->lines->pdata[i] = *other;
        *other = line;
    }
}

int openings_period(const Openings *openings) {
    return line_count(openings) + (openings->random_turns > 0 ? RANDOM_DRAWS : 0);
}

static bool start_with(const Openings *openings, const char *line, Game *game, Error *error) {
    const char *moves = strchr(line, '\n');
    g_autofree char *fen = g_strndup(line, (size_t)(moves - line));
    Position start;
    bool is_played =
        fen_read(openings->rules, fen, &start, error) && game_start(game, &start, error);
    game->main_line.ten_series = openings->ten_series;
    for (Word word; is_played && (word = word_next(&moves, "")).length > 0;) {
        Move move;
        is_played = move_read(&game->main_line.position, word, &move, error) &&
                    game_play(game, move, error);
    }
    return is_played;
}

static bool play_at_random(Game *game, int turns, Random *random, bool *is_over, Error *error) {
    const Position *position = &game->main_line.position;
    for (*is_over = false; turns > 0 && !*is_over; turns -= position->played == 0) {
        MoveList moves;
        if (!position_moves(position, NO_SQUARE, &moves, error) ||
            !game_play(game, moves.moves[random_below(random, moves.count)], error) ||
            !find_if_over(&game->main_line, is_over, error)) {
            return false;
        }
    }
    return true;
}

bool openings_begin(const Openings *openings, int pair, Game *game, Error *error) {
    const char *line = openings->lines->pdata[pair % line_count(openings)];
    Random random = {random_mix(random_mix(openings->seed) + (uint64_t)pair)};
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool is_over;
        if (!start_with(openings, line, game, error) ||
            !play_at_random(game, openings->random_turns, &random, &is_over, error)) {
            return false;
        }
        if (!is_over) {
            return true;
        }
    }
    return FAIL(error, "%d random turns keep ending the game; ask for fewer with --random-turns",
                openings->random_turns);
}
