#include "game/pgn_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "notation/fen.h"
#include "notation/san.h"

enum { LINE_WIDTH = 79 };

typedef struct PgnWriter {
    FILE *out;
    const Game *game;
    Error *error;
    int column;
    bool is_glued;       // the next word follows without a space
    bool is_interrupted; // by a comment or a variation, since the last move
} PgnWriter;

static void write_tag(FILE *out, const char *name, const char *value) {
    fprintf(out, "[%s \"", name);
    for (const char *c = value; *c; c++) {
        if (*c == '"' || *c == '\\') {
            putc('\\', out);
        }
        putc(*c == '\n' || *c == '\r' ? ' ' : *c, out);
    }
    fputs("\"]\n", out);
}

// The rest of the seven-tag roster, and the tags that are written from the game itself.
static const char *const ROSTER[] = {"Event", "Site", "Date", "Round", "White", "Black"};
static const char *const DERIVED[] = {"Result", "Variant", "SetUp", "FEN", "TenSeries"};

static void write_setup_tags(FILE *out, const Game *game) {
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

static void write_tags(FILE *out, const Game *game, Result result) {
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
    putc('\n', writer->out);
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
            putc(' ', writer->out);
            writer->column++;
        }
    }
    fwrite(word.text, 1, (size_t)word.length, writer->out);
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
            fputs(*text == '}' ? WIDE_BRACE : (char[]){*text, '\0'}, writer->out);
        } else if (first_break != memrchr(text, '\n', gap) && text[gap]) {
            fputs(" } { ", writer->out);
        } else if (text[gap]) {
            putc(first_break && !blank_length(text + gap) ? '\n' : ' ', writer->out);
        }
        text += gap > 0 ? gap : 1;
    }
    fputs(" }", writer->out);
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
        fprintf(writer->out, " %s", text);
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

static bool write_movetext(FILE *out, const Game *game, Result result, Error *error) {
    PgnWriter writer = {.out = out, .game = game, .error = error};
    write_annotations(&writer, &game->nodes[ROOT_NODE]);
    if (!write_line(&writer, game->nodes[ROOT_NODE].first_child, game->main_line.start)) {
        return false;
    }
    write_text(&writer, result_text(result));
    end_line(&writer);
    return true;
}

bool pgn_write_movetext(FILE *out, const Game *game, Error *error) {
    Result result;
    return game_written_result(game, &result, error) && write_movetext(out, game, result, error);
}

bool pgn_write_game(FILE *out, const Game *game, Error *error) {
    Result result;
    if (!game_written_result(game, &result, error)) {
        return false;
    }
    write_tags(out, game, result);
    putc('\n', out);
    bool is_written = write_movetext(out, game, result, error);
    putc('\n', out);
    return is_written;
}

char *pgn_to_string(const Game *game, Error *error) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool is_written = out ? pgn_write_game(out, game, error) : FAIL_MEMORY(error);
    if (out && (ferror(out) | fclose(out))) {
        is_written = FAIL_MEMORY(error);
    }
    if (!is_written) {
        free(text);
        return NULL;
    }
    return text;
}
