#include "game/pgn_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "notation/fen.h"
#include "notation/san.h"

enum { LINE_WIDTH = 79 };

typedef struct PgnWriter {
    TextBuffer *out;
    const Game *game;
    Error *error;
    int column;
    bool is_glued;       // the next word follows without a space
    bool is_interrupted; // by a comment or a variation, since the last move
} PgnWriter;

static void write_tag(TextBuffer *out, const char *name, const char *value) {
    text_add_format(out, "[%s \"", name);
    for (const char *c = value; *c; c++) {
        if (*c == '"' || *c == '\\') {
            text_add_char(out, '\\');
        }
        text_add_char(out, *c == '\n' || *c == '\r' ? ' ' : *c);
    }
    text_add(out, "\"]\n");
}

// The rest of the seven-tag roster, and the tags that are written from the game itself.
static const char *const ROSTER[] = {"Event", "Site", "Date", "Round", "White", "Black"};
static const char *const DERIVED[] = {"Result", "Variant", "SetUp", "FEN", "TenSeries"};

static void write_setup_tags(TextBuffer *out, const Game *game) {
    const History *line = &game->main_line;
    const Rules *rules = line->start.rules;
    write_tag(out, "Variant", rules->pgn_name);
    if (rules->always_records_start || !fen_is_usual_start(&line->start) ||
        (game->is_chapter && game_tag(game, "FEN"))) {
        write_tag(out, "SetUp", "1");
        write_tag(out, "FEN", fen_write(&line->start).text);
    }
    bool is_on = history_has_ten_series(line);
    if (rules->has_series && line->ten_series != TEN_SERIES_AS_VARIANT &&
        !(is_on && rules->has_ten_series)) {
        write_tag(out, "TenSeries", is_on ? "on" : "off");
    }
}

static void write_tags(TextBuffer *out, const Game *game, Result result) {
    for (int i = 0; i < COUNT_OF(ROSTER); i++) {
        const char *value = game_tag(game, ROSTER[i]);
        const char *unknown = strcmp(ROSTER[i], "Date") == 0 ? "????.??.??" : "?";
        // On lichess a chapter has only the tags that were given to it.
        if (value || !game->is_chapter || i == 0) {
            write_tag(out, ROSTER[i], value ? value : unknown);
        }
    }
    write_tag(out, "Result", result_text(result));
    write_setup_tags(out, game);
    for (int i = 0; i < game->tag_count; i++) {
        const char *name = game_text(game, game->tags[i].name);
        if (word_index_in_any_case(word_of(name), ROSTER, COUNT_OF(ROSTER)) < 0 &&
            word_index_in_any_case(word_of(name), DERIVED, COUNT_OF(DERIVED)) < 0) {
            write_tag(out, name, game_text(game, game->tags[i].value));
        }
    }
}

static void end_line(PgnWriter *writer) {
    text_add_char(writer->out, '\n');
    writer->column = 0;
}

// A word may not begin a line if it would read as a tag or an escape there, or lose a no-break
// space.
static bool may_begin_line(const char *word) {
    return word[0] != '%' && (word[0] != '[' || word[1] == '%') && !blank_length(word);
}

static void write_word(PgnWriter *writer, Word word) {
    if (writer->column > 0 && !writer->is_glued) {
        if (writer->column + 1 + word.length > LINE_WIDTH && may_begin_line(word.text) &&
            !writer->game->is_chapter) {
            end_line(writer);
        } else {
            text_add_char(writer->out, ' ');
            writer->column++;
        }
    }
    text_add_bytes(writer->out, word.text, (size_t)word.length);
    writer->column += word.length;
    writer->is_glued = false;
}

static void write_text(PgnWriter *writer, const char *text) {
    write_word(writer, word_of(text));
}

static void write_clock(PgnWriter *writer, int64_t milliseconds) {
    int64_t seconds = milliseconds / 1000;
    char fraction[8];
    int length = snprintf(fraction, sizeof fraction, ".%03d", (int)(milliseconds % 1000));
    while (length > 0 && (fraction[length - 1] == '0' || fraction[length - 1] == '.')) {
        length--;
    }
    char text[48];
    snprintf(text, sizeof text, "%s%" PRId64 ":%02d:%02d%.*s]", CLOCK_OPENING, seconds / 3600,
             (int)(seconds / 60 % 60), (int)(seconds % 60), length, fraction);
    write_text(writer, text);
}

// A short command, such as [%eval 0.25], is kept on one line.
static Word comment_word(const char *text) {
    const char *end =
        text[0] == '[' && text[1] == '%' ? memchr(text, ']', strnlen(text, LINE_WIDTH)) : NULL;
    end = end ? end : text;
    return (Word){text, (int)(end - text) + (int)strcspn(end, " ")};
}

// Each paragraph is a comment of its own, since many readers end a game at a blank line.
static void write_paragraphs(PgnWriter *writer, const char *text) {
    write_text(writer, "{ ");
    while (*text) {
        size_t gap = strspn(text, " \n");
        const char *first_break = memchr(text, '\n', gap);
        if (gap == 0) {
            text_add(writer->out, *text == '}' ? WIDE_BRACE : (char[]){*text, '\0'});
        } else if (first_break != memrchr(text, '\n', gap) && text[gap]) {
            text_add(writer->out, " } { ");
        } else if (text[gap]) {
            text_add_char(writer->out, first_break && !blank_length(text + gap) ? '\n' : ' ');
        }
        text += gap > 0 ? gap : 1;
    }
    text_add(writer->out, " }");
}

// A comment that holds a closing brace can only be written to the end of a line.
static void write_comment(PgnWriter *writer, TextId id, int64_t clock_ms) {
    const char *text = game_text(writer->game, id);
    writer->is_interrupted |= *text || clock_ms != NO_CLOCK;
    if (writer->game->is_chapter) {
        text += strspn(text, " \n");
        if (*text) {
            write_paragraphs(writer, text);
        }
        text = "";
    } else if (strchr(text, '}')) {
        write_text(writer, ";");
        text_add_format(writer->out, " %s", text);
        end_line(writer);
        text = "";
    }
    if (!*text && clock_ms == NO_CLOCK) {
        return;
    }
    write_text(writer, "{");
    while (*text) {
        Word word = comment_word(text);
        write_word(writer, word);
        text += word.length + (text[word.length] == ' ');
    }
    if (clock_ms != NO_CLOCK) {
        write_clock(writer, clock_ms);
    }
    write_text(writer, "}");
}

static void write_annotations(PgnWriter *writer, const GameNode *node) {
    for (int i = 0; i < node->nag_count; i++) {
        char nag[8];
        snprintf(nag, sizeof nag, "$%d", node->nags[i]);
        write_text(writer, nag);
    }
    // Of several clocks, the first is read as the move's.
    if (strstr(game_text(writer->game, node->comment), CLOCK_OPENING)) {
        write_comment(writer, NO_TEXT, node->clock_ms);
        write_comment(writer, node->comment, NO_CLOCK);
    } else {
        write_comment(writer, node->comment, node->clock_ms);
    }
}

// A series has one number, however its moves are interrupted.
static const char *number_suffix(const PgnWriter *writer, const Position *position,
                                 bool opens_line) {
    if (position->rules->has_series) {
        return position->played == 0 ? "." : opens_line ? "..." : NULL;
    }
    return position->side == WHITE ? "." : opens_line || writer->is_interrupted ? "..." : NULL;
}

static bool write_move(PgnWriter *writer, const GameNode *node, const Position *position,
                       bool opens_line) {
    MoveText san;
    if (!san_write(position, node->move, &san, writer->error)) {
        return false;
    }
    write_comment(writer, node->preface, NO_CLOCK);
    const char *suffix = number_suffix(writer, position, opens_line);
    char numbered[48];
    if (suffix) {
        snprintf(numbered, sizeof numbered, "%d%s %s", position->number, suffix, san.text);
    }
    write_text(writer, suffix ? numbered : san.text);
    writer->is_interrupted = false;
    write_annotations(writer, node);
    return true;
}

static bool write_line(PgnWriter *writer, NodeId first, Position position);

static bool write_variations(PgnWriter *writer, NodeId replaced, const Position *position) {
    const GameNode *nodes = writer->game->nodes;
    for (NodeId id = nodes[replaced].next_sibling; id != NO_NODE; id = nodes[id].next_sibling) {
        write_text(writer, "(");
        writer->is_glued = true;
        if (!write_line(writer, id, *position)) {
            return false;
        }
        writer->is_glued = true;
        write_text(writer, ")");
        writer->is_interrupted = true;
    }
    return true;
}

static bool write_line(PgnWriter *writer, NodeId first, Position position) {
    const GameNode *nodes = writer->game->nodes;
    for (NodeId id = first; id != NO_NODE; id = nodes[id].first_child) {
        bool is_variation = nodes[nodes[id].parent].first_child != id;
        if (!write_move(writer, &nodes[id], &position, id == first) ||
            (!is_variation && !write_variations(writer, id, &position))) {
            return false;
        }
        position.rules->play(&position, nodes[id].move);
    }
    return true;
}

static bool write_movetext(TextBuffer *out, const Game *game, Result result, Error *error) {
    PgnWriter writer = {.out = out, .game = game, .error = error};
    write_annotations(&writer, &game->nodes[ROOT_NODE]);
    if (!write_line(&writer, game->nodes[ROOT_NODE].first_child, game->main_line.start)) {
        return false;
    }
    write_text(&writer, result_text(result));
    end_line(&writer);
    return true;
}

// The caller frees the text, also after a failure.
static bool write_game(TextBuffer *out, const Game *game, bool has_tags, Error *error) {
    Result result;
    if (!game_written_result(game, &result, error)) {
        return false;
    }
    const char *gap = has_tags ? "\n" : "";
    if (has_tags) {
        write_tags(out, game, result);
    }
    text_add(out, gap);
    bool is_written = write_movetext(out, game, result, error);
    text_add(out, gap);
    return is_written && (!out->has_failed || FAIL_MEMORY(error));
}

static bool print_game(FILE *out, const Game *game, bool has_tags, Error *error) {
    TextBuffer text = {0};
    bool is_written = write_game(&text, game, has_tags, error);
    if (is_written) {
        fwrite(text.chars, 1, text.length, out);
    }
    free(text.chars);
    return is_written;
}

bool pgn_write_movetext(FILE *out, const Game *game, Error *error) {
    return print_game(out, game, false, error);
}

bool pgn_write_game(FILE *out, const Game *game, Error *error) {
    return print_game(out, game, true, error);
}

char *pgn_to_string(const Game *game, Error *error) {
    TextBuffer text = {0};
    if (!write_game(&text, game, true, error)) {
        free(text.chars);
        return NULL;
    }
    return text.chars;
}
