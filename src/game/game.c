#include "game/game.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/words.h"
#include "core/rules.h"

static bool add_node(Game *game, NodeId parent, Move move, Error *error) {
    if (game->node_count > MAX_GAME_MOVES) {
        return FAIL(error, "a game holds at most %d moves", MAX_GAME_MOVES);
    }
    if (!ARRAY_RESERVE(game->nodes, game->node_capacity, game->node_count + 1)) {
        return FAIL_MEMORY(error);
    }
    game->nodes[game->node_count++] =
        (GameNode){.move = move, .parent = parent, .clock_ms = NO_CLOCK};
    return true;
}

bool game_start(Game *game, const Position *start, Error *error) {
    history_start(&game->main_line, start);
    game->main_line.ten_series = TEN_SERIES_AS_VARIANT;
    game->end = ROOT_NODE;
    game->declared = RESULT_NONE;
    game->node_count = 0;
    game->text_size = NO_TEXT + 1;
    game->tag_count = 0;
    game->is_chapter = false;
    return add_node(game, ROOT_NODE, (Move){0}, error);
}

void game_free(Game *game) {
    history_free(&game->main_line);
    free(game->nodes);
    free(game->text);
    *game = (Game){0};
}

bool game_add_move(Game *game, NodeId parent, Move move, NodeId *added, Error *error) {
    NodeId id = (NodeId)game->node_count;
    bool extends_main_line = parent == game->end;
    if (!add_node(game, parent, move, error) ||
        (extends_main_line && !history_play(&game->main_line, move, error))) {
        return false;
    }
    GameNode *above = &game->nodes[parent];
    if (above->first_child == NO_NODE) {
        above->first_child = id;
    } else {
        game->nodes[above->last_child].next_sibling = id;
    }
    above->last_child = id;
    if (extends_main_line) {
        game->end = id;
    }
    *added = id;
    return true;
}

bool game_play(Game *game, Move move, Error *error) {
    return game_add_move(game, game->end, move, &(NodeId){0}, error);
}

void game_truncate(Game *game, size_t count) {
    for (size_t length = game->main_line.count; length > count; length--) {
        // The newest node has no child or later sibling, so its room can be used again.
        game->node_count -= game->end == game->node_count - 1;
        game->end = game->nodes[game->end].parent;
    }
    game->nodes[game->end].first_child = NO_NODE;
    game->declared = RESULT_NONE;
    history_truncate(&game->main_line, count);
}

// On FICS a stalemate in Losing Chess is won by the side with fewer men.
static Result stalemate_on_fics(const Position *position) {
    int white_surplus = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        white_surplus += piece == NO_PIECE ? 0 : piece_color(piece) == WHITE ? 1 : -1;
    }
    return white_surplus == 0 ? RESULT_DRAW : win_for(white_surplus < 0 ? WHITE : BLACK);
}

bool game_written_result(const Game *game, Result *result, Error *error) {
    const char *tagged = game->is_chapter ? game_tag(game, "Result") : NULL;
    if (tagged && strcmp(tagged, "*") == 0 && game->declared == RESULT_NONE) {
        *result = RESULT_NONE;
        return true;
    }
    const Position *end = &game->main_line.position;
    Outcome outcome;
    if (!end->rules->outcome(end, &outcome, error)) {
        return false;
    }
    bool is_from_fics = outcome.reason == REASON_STALEMATE && outcome.result != RESULT_DRAW &&
                        game->declared == stalemate_on_fics(end);
    *result = outcome.result == RESULT_NONE || is_from_fics ? game->declared : outcome.result;
    return true;
}

static bool reserve_text(Game *game, size_t needed, Error *error) {
    if (needed > MAX_GAME_TEXT) {
        return FAIL(error, "a game holds at most %d MB of tags and comments", MAX_GAME_TEXT >> 20);
    }
    return ARRAY_RESERVE(game->text, game->text_capacity, needed) || FAIL_MEMORY(error);
}

// Joined text is copied to the end, which the limit on a game's text keeps from being slow.
bool game_append_text(Game *game, TextId *id, Word words, Error *error) {
    if (words.length == 0) {
        return true;
    }
    size_t old_length = strlen(game_text(game, *id));
    if (!reserve_text(game, game->text_size + old_length + (size_t)words.length + 3, error)) {
        return false;
    }
    char *end = game->text + game->text_size;
    if (old_length > 0) {
        end = mempcpy(end, game->text + *id, old_length);
        end = stpcpy(end, game->is_chapter ? "\n\n" : " ");
    }
    end = mempcpy(end, words.text, (size_t)words.length);
    *end++ = '\0';
    *id = (TextId)game->text_size;
    game->text_size = (size_t)(end - game->text);
    return true;
}

bool game_append_eval(Game *game, TextId *id, bool is_mate, int for_white, Error *error) {
    char text[32];
    if (is_mate) {
        snprintf(text, sizeof text, "%s#%d]", EVAL_OPENING, for_white);
    } else {
        snprintf(text, sizeof text, "%s%.2f]", EVAL_OPENING, for_white / 100.0);
    }
    return game_append_text(game, id, word_of(text), error);
}

static int find_tag(const Game *game, const char *name) {
    for (int i = 0; i < game->tag_count; i++) {
        const char *other = game_text(game, game->tags[i].name);
        // The first letter, in either case, rules out most.
        if ((other[0] | ' ') == (name[0] | ' ') && strcasecmp(other, name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *game_tag(const Game *game, const char *name) {
    int index = find_tag(game, name);
    return index < 0 ? NULL : game_text(game, game->tags[index].value);
}

// lichess's older exports have only the study's address to go by.
static bool marks_chapter(Word name, const char *value) {
    static const char *const NAMES[] = {"StudyName", "ChapterName", "Orientation"};
    return word_is_in_any_case(name, "Site")
               ? strstr(value, "lichess.org/study/") != NULL
               : word_index_in_any_case(name, NAMES, COUNT_OF(NAMES)) >= 0;
}

bool game_add_tag(Game *game, Word name, Word value, Error *error) {
    if (game->tag_count == MAX_TAGS) {
        return FAIL(error, "a game holds at most %d tags", MAX_TAGS);
    }
    GameTag tag = {NO_TEXT, NO_TEXT};
    if (!game_append_text(game, &tag.name, name, error) ||
        !game_append_text(game, &tag.value, value, error)) {
        return false;
    }
    game->tags[game->tag_count++] = tag;
    game->is_chapter |= marks_chapter(name, game_text(game, tag.value));
    return true;
}

bool game_set_tag(Game *game, const char *name, const char *value, Error *error) {
    int index = find_tag(game, name);
    if (index < 0) {
        return game_add_tag(game, word_of(name), word_of(value), error);
    }
    game->tags[index].value = NO_TEXT;
    return game_append_text(game, &game->tags[index].value, word_of(value), error);
}

static bool take_number(const char **text, int max, char follower, int *number) {
    Word digits = {*text, (int)strspn(*text, "0123456789")};
    *text += digits.length;
    return word_to_number(digits, max, number) && (!follower || *(*text)++ == follower);
}

static int take_fraction(const char **text) {
    int milliseconds = 0;
    if (**text == '.') {
        for (int unit = 100; is_digit(*++*text); unit /= 10) {
            milliseconds += (**text - '0') * unit;
        }
    }
    return milliseconds;
}

// Cuts a well-formed clock command out of a comment whose blanks are single spaces.
static bool clock_text_take(char *comment, int64_t *milliseconds) {
    char *start = strstr(comment, CLOCK_OPENING);
    if (!start) {
        return false;
    }
    const char *rest = start + strlen(CLOCK_OPENING);
    int hours;
    int minutes;
    int seconds;
    if (!take_number(&rest, 1000000, ':', &hours) || !take_number(&rest, 59, ':', &minutes) ||
        !take_number(&rest, 59, '\0', &seconds)) {
        return false;
    }
    int fraction = take_fraction(&rest);
    if (*rest++ != ']') {
        return false;
    }
    *milliseconds = (((int64_t)hours * 60 + minutes) * 60 + seconds) * 1000 + fraction;
    if (start > comment && start[-1] == ' ' && (*rest == ' ' || !*rest)) {
        start--;
    } else if (start == comment && *rest == ' ') {
        rest++;
    }
    memmove(start, rest, strlen(rest) + 1);
    return true;
}

bool game_add_comment(Game *game, NodeId id, char *comment, Error *error) {
    GameNode *node = &game->nodes[id];
    if (node->clock_ms == NO_CLOCK) {
        clock_text_take(comment, &node->clock_ms);
    }
    return game_append_text(game, &node->comment, word_of(comment), error);
}
