#include "match/openings.h"

#include <errno.h>

#include "base/random.h"
#include "io/files.h"
#include "io/pgn_file.h"
#include "notation/fen.h"

enum { MAX_ATTEMPTS = 1000 };

static History *line_at(const Openings *openings, int index) {
    return &g_array_index(openings->lines, History, index);
}

static int line_count(const Openings *openings) {
    return openings->lines ? (int)openings->lines->len : 0;
}

void openings_free(Openings *openings) {
    for (int i = 0; i < line_count(openings); i++) {
        history_free(line_at(openings, i));
    }
    g_clear_pointer(&openings->lines, g_array_unref);
}

static bool find_if_over(const History *line, bool *is_over, Error *error) {
    Outcome outcome;
    if (!history_outcome(line, &outcome, error)) {
        return false;
    }
    *is_over = outcome.result != RESULT_NONE;
    return true;
}

// Counts a line that is over in `over`, instead of adding it.
static bool offer(Openings *openings, History line, int *over, Error *error) {
    const Rules *rules = line.start.rules;
    openings->rules = openings->rules ? openings->rules : rules;
    if (rules != openings->rules) {
        return FAIL(error, "this is %s, and the match is %s", rules->title, openings->rules->title);
    }
    line.ignores_ten_series = openings->ignores_ten_series;
    bool is_over;
    if (!find_if_over(&line, &is_over, error)) {
        return false;
    }
    if (is_over) {
        ++*over;
        return true;
    }
    if (!openings->lines) {
        openings->lines = g_array_new(FALSE, TRUE, sizeof(History));
    }
    g_array_set_size(openings->lines, openings->lines->len + 1);
    return history_copy(line_at(openings, line_count(openings) - 1), &line, error);
}

bool openings_add(Openings *openings, const History *line, Error *error) {
    int over = 0;
    return offer(openings, *line, &over, error) &&
           (!over || FAIL(error, "the game is already over in the start position"));
}

static bool read_fens(Openings *openings, FILE *in, int *over, Error *error) {
    g_autoptr(GString) text = g_string_new("");
    LineStatus status;
    for (long number = 1; (status = file_read_line(in, text)) != LINE_END; number++) {
        const char *rest = text->str;
        Word first = word_next(&rest, "");
        if (status == LINE_TOO_LONG) {
            return FAIL(error, "line %ld is too long", number);
        }
        if (first.length == 0 || first.text[0] == '#') {
            continue;
        }
        Position start;
        if (!fen_read(openings->rules, first.text, &start, error) ||
            !offer(openings, (History){.start = start, .position = start}, over, error)) {
            return FAIL_AT(error, "line %ld", number);
        }
    }
    return !ferror(in) || FAIL(error, "%s", g_strerror(errno));
}

static bool load_fens(Openings *openings, const char *path, int *over, Error *error) {
    FILE *in = fopen(path, "r");
    if (!in) {
        return FAIL(error, "%s", g_strerror(errno));
    }
    bool is_read = read_fens(openings, in, over, error);
    fclose(in);
    return is_read;
}

typedef struct Loading {
    Openings *openings;
    int *over;
} Loading;

static bool offer_game(void *context, const Game *game, Error *error) {
    Loading *loading = context;
    return offer(loading->openings, game->main_line, loading->over, error);
}

bool openings_load(Openings *openings, const char *path, Error *error) {
    g_autofree char *lower_case = g_ascii_strdown(path, -1);
    int over = 0;
    bool is_read =
        g_str_has_suffix(lower_case, ".pgn")
            ? pgn_file_visit(path, openings->rules, offer_game, &(Loading){openings, &over}, error)
            : load_fens(openings, path, &over, error);
    if (!is_read) {
        return FAIL_AT(error, "%s", path);
    }
    if (line_count(openings) == 0) {
        return FAIL(error, "%s holds no opening that leaves a game to play", path);
    }
    if (over > 0) {
        fprintf(stderr, "tremolo: warning: %s: openings left out as already over: %d\n", path,
                over);
    }
    return true;
}

void openings_shuffle(Openings *openings) {
    Random random = {openings->seed};
    for (int i = line_count(openings) - 1; i > 0; i--) {
        History *other = line_at(openings, random_below(&random, i + 1));
        History line = *line_at(openings, i);
        *line_at(openings, i) = *other;
        *other = line;
    }
}

static bool start_with(Game *game, const History *line, Error *error) {
    bool is_played = game_start(game, &line->start, error);
    game->main_line.ignores_ten_series = line->ignores_ten_series;
    for (size_t i = 0; is_played && i < line->count; i++) {
        is_played = game_play(game, line->steps[i].move, error);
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
    const History *line = line_at(openings, pair % (int)openings->lines->len);
    Random random = {random_mix(random_mix(openings->seed) + (uint64_t)pair)};
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool is_over;
        if (!start_with(game, line, error) ||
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
