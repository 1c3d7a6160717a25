#include "picture/printable.h"

#include <string.h>

#include "base/array.h"
#include "notation/fen.h"
#include "notation/san.h"
#include "picture/diagram.h"

enum {
    MAX_DIAGRAMS = 100,          // of a game, besides the last
    PLIES_BETWEEN_DIAGRAMS = 16, // at most, where a turn is one move
    DIAGRAM_NAG = 201,
    LAST_MOVE_NAG = 6, // those up to it judge the move, and are written against it
};

const char PRINTABLE_STYLE[] =
    "body{max-width:38rem;margin:0 auto;padding:1rem;font:1rem/1.45 Georgia,serif;color:#000;"
    "background:#fff;overflow-wrap:anywhere}"
    "h1{font-size:1.4em;margin:1em 0 0}"
    "header p{margin:.2em 0 1em;color:#444}"
    "p{margin:.5em 0}"
    "b{white-space:nowrap}"
    ".comment{white-space:pre-line}"
    ".variation{margin-left:1.2em;font-size:.92em}"
    ".variation b{font-weight:400;font-style:italic}"
    ".passage{break-inside:avoid}"
    "figure{margin:.4em 0 1em;text-align:center}"
    "figure svg{max-width:100%;height:auto}"
    ".pieces{position:absolute}"
    "@page{margin:15mm}"
    "@media print{body{max-width:none;padding:0;font-size:10pt}"
    "h1{margin:0}.moves{columns:2;column-gap:8mm}article+article{break-before:page}}";

static const char *const GLYPHS[MAX_NAG + 1] = {
    [1] = "!",  [2] = "?",   [3] = "!!",  [4] = "??",  [5] = "!?",  [6] = "?!",
    [7] = "□",  [10] = "=",  [13] = "∞",  [14] = "+=", [15] = "=+", [16] = "±",
    [17] = "∓", [18] = "+−", [19] = "−+", [22] = "⨀",  [32] = "↑↑", [36] = "↑",
    [40] = "→", [44] = "=∞", [132] = "⇆", [138] = "⊕", [140] = "∆", [146] = "N",
};

typedef struct GamePrinter {
    GString *page;
    const Game *game;
    Color bottom;
    Error *error;
    GString *text;     // of the paragraph under way
    bool needs_number; // before the next move, as something has come between
    int diagrams;
    int plies_since_diagram;
} GamePrinter;

// One move or series in the tree, or as much of it as a line has.
typedef struct PrintedTurn {
    Position start;
    Position end;
    NodeId first;
    NodeId last;
    bool is_annotated;
} PrintedTurn;

static void append_escaped(GString *html, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(html, escaped);
}

// The writer's own words, without commands such as [%eval 0.3]. The caller frees them.
static char *prose_of(const char *comment) {
    GString *prose = g_string_new("");
    for (const char *command; (command = strstr(comment, "[%"));) {
        const char *end = command + 1 + strcspn(command + 1, "[]");
        bool is_whole = *end == ']';
        g_string_append_len(prose, comment, (is_whole ? command : end) - comment);
        comment = end + is_whole;
    }
    return g_strstrip(g_string_free(g_string_append(prose, comment), FALSE));
}

// Returns whether there was anything to write.
static bool write_comment(GamePrinter *printer, TextId comment) {
    g_autofree char *prose = prose_of(game_text(printer->game, comment));
    if (*prose) {
        g_string_append(printer->text, "<bdi class=\"comment\">");
        append_escaped(printer->text, prose);
        g_string_append(printer->text, "</bdi> ");
        printer->needs_number = true;
    }
    return *prose;
}

static void end_paragraph(GamePrinter *printer, const char *opening) {
    if (printer->text->len > 0) {
        g_string_append_printf(printer->page, "%s%s</p>\n", opening, printer->text->str);
        g_string_truncate(printer->text, 0);
    }
    printer->needs_number = true;
}

// Such as "3." before a turn, and "3…" within one.
static void write_number(GamePrinter *printer, const Position *position, bool opens_variation) {
    bool opens_turn = position->rules->has_series ? position->played == 0 : position->side == WHITE;
    if (opens_turn || printer->needs_number) {
        g_string_append_printf(printer->text, "%d%s ", position->number, opens_turn ? "." : "…");
    }
    if (opens_variation && position->played > 0) {
        g_string_append_printf(printer->text, "move %d: ", position->played + 1);
    }
    printer->needs_number = false;
}

static void write_glyphs(GamePrinter *printer, const GameNode *node) {
    for (const uint8_t *nag = node->nags; nag < node->nags + node->nag_count; nag++) {
        if (GLYPHS[*nag]) {
            g_string_append_printf(printer->text, "%s%s", *nag > LAST_MOVE_NAG ? " " : "",
                                   GLYPHS[*nag]);
        }
    }
}

static bool has_shapes(const char *comment) {
    return strstr(comment, "[%cal ") || strstr(comment, "[%csl ");
}

static bool opens_variation(const Game *game, NodeId id) {
    return game->nodes[game->nodes[id].parent].first_child != id;
}

// Writes the turn that begins at `first`, from its `start`, and fills in the rest.
static bool write_turn(GamePrinter *printer, PrintedTurn *turn) {
    const Game *game = printer->game;
    turn->end = turn->start;
    for (NodeId id = turn->first; id != NO_NODE && turn->end.side == turn->start.side;
         id = game->nodes[id].first_child) {
        const GameNode *node = &game->nodes[id];
        MoveText san;
        if (!san_write(&turn->end, node->move, &san, printer->error)) {
            return false;
        }
        write_comment(printer, node->preface);
        g_string_append(printer->text, "<b>");
        write_number(printer, &turn->end, opens_variation(game, id));
        g_string_append(printer->text, san.text);
        write_glyphs(printer, node);
        g_string_append(printer->text, "</b> ");
        turn->is_annotated |= write_comment(printer, node->comment) ||
                              has_shapes(game_text(game, node->comment)) ||
                              memchr(node->nags, DIAGRAM_NAG, node->nag_count);
        turn->end.rules->play(&turn->end, node->move);
        turn->last = id;
    }
    return true;
}

static bool write_variation(GamePrinter *printer, NodeId first, const Position *start);

// The alternatives to a series' moves wait for its end. Those of the main line get paragraphs.
static bool write_alternatives(GamePrinter *printer, const PrintedTurn *turn, bool is_main) {
    const GameNode *nodes = printer->game->nodes;
    Position position = turn->start;
    for (NodeId id = turn->first; id != nodes[turn->last].first_child; id = nodes[id].first_child) {
        NodeId other = opens_variation(printer->game, id) ? NO_NODE : nodes[id].next_sibling;
        for (; other != NO_NODE; other = nodes[other].next_sibling) {
            if (is_main) {
                end_paragraph(printer, "<p>");
            }
            g_string_append(printer->text, is_main ? "" : "(");
            if (!write_variation(printer, other, &position)) {
                return false;
            }
            g_string_append(g_string_truncate(printer->text, printer->text->len - 1),
                            is_main ? "" : ") ");
            if (is_main) {
                end_paragraph(printer, "<p class=\"variation\">");
            }
        }
        position.rules->play(&position, nodes[id].move);
    }
    return true;
}

static bool write_variation(GamePrinter *printer, NodeId first, const Position *start) {
    printer->needs_number = true;
    for (PrintedTurn turn = {*start, .first = first}; turn.first != NO_NODE;
         turn = (PrintedTurn){turn.end, .first = printer->game->nodes[turn.last].first_child}) {
        if (!write_turn(printer, &turn) || !write_alternatives(printer, &turn, false)) {
            return false;
        }
    }
    printer->needs_number = true;
    return true;
}

// A diagram stays on one sheet with the moves that lead to it.
static void write_diagram(GamePrinter *printer, const PrintedTurn *turn) {
    const GameNode *nodes = printer->game->nodes;
    Move moves[MAX_SERIES];
    int count = 0;
    for (NodeId id = turn->first; id != nodes[turn->last].first_child; id = nodes[id].first_child) {
        moves[count++] = nodes[id].move;
    }
    g_string_append(printer->page, "<div class=\"passage\">\n");
    end_paragraph(printer, "<p>");
    g_string_append(printer->page, "<figure>");
    diagram_write(printer->page, &(Diagram){&turn->start, moves, count, printer->bottom,
                                            game_text(printer->game, nodes[turn->last].comment)});
    g_string_append(printer->page, "</figure>\n</div>\n");
    printer->diagrams++;
    printer->plies_since_diagram = 0;
}

static bool wants_diagram(GamePrinter *printer, const PrintedTurn *turn) {
    bool is_due = ++printer->plies_since_diagram >= PLIES_BETWEEN_DIAGRAMS || turn->is_annotated ||
                  turn->start.rules->has_series;
    return printer->game->nodes[turn->last].first_child == NO_NODE ||
           (is_due && printer->diagrams < MAX_DIAGRAMS);
}

static bool write_main_line(GamePrinter *printer) {
    const Game *game = printer->game;
    const GameNode *root = &game->nodes[ROOT_NODE];
    PrintedTurn turn = {game->main_line.start, .first = root->first_child, .last = ROOT_NODE};
    write_comment(printer, root->comment);
    if (turn.first == NO_NODE || !fen_is_usual_start(&turn.start) ||
        has_shapes(game_text(game, root->comment))) {
        write_diagram(printer, &turn);
    }
    for (end_paragraph(printer, "<p>"); turn.first != NO_NODE;
         turn = (PrintedTurn){turn.end, .first = game->nodes[turn.last].first_child}) {
        if (!write_turn(printer, &turn)) {
            return false;
        }
        if (wants_diagram(printer, &turn)) {
            write_diagram(printer, &turn);
        } else if (turn.start.rules->has_series) {
            end_paragraph(printer, "<p>");
        }
        if (!write_alternatives(printer, &turn, true)) {
            return false;
        }
    }
    return true;
}

// PGN writes what is unknown with question marks, or as "-".
static const char *known_tag(const Game *game, const char *name) {
    const char *value = game_tag(game, name);
    return value && value[strspn(value, "?.- ")] ? value : NULL;
}

static bool has_players(const Game *game) {
    return known_tag(game, "White") || known_tag(game, "Black");
}

static void write_title(GString *page, const Game *game) {
    const char *chapter = known_tag(game, "ChapterName");
    if (!has_players(game)) {
        append_escaped(page, chapter ? chapter : game->main_line.start.rules->title);
        return;
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *name = known_tag(game, color_name(color));
        g_string_append(page, color == WHITE ? "" : " – ");
        append_escaped(page, name ? name : color_name(color));
    }
}

static void write_header(GString *page, const Game *game) {
    static const char *const DETAILS[] = {"Event", "Site", "Date", "Annotator"};
    g_string_append(page, "<article>\n<header>\n<h1>");
    write_title(page, game);
    g_string_append_printf(page, "</h1>\n<p>%s", game->main_line.start.rules->title);
    for (int i = 0; i < COUNT_OF(DETAILS); i++) {
        const char *value = known_tag(game, DETAILS[i]);
        if (value) {
            g_string_append(page, " · <bdi>");
            append_escaped(page, value);
            g_string_append(page, "</bdi>");
        }
    }
    g_string_append(page, "</p>\n</header>\n<div class=\"moves\">\n");
}

static bool write_result(GString *page, const Game *game, Error *error) {
    const Position *end = &game->main_line.position;
    Result result;
    Outcome outcome;
    if (!game_written_result(game, &result, error) || !end->rules->outcome(end, &outcome, error)) {
        return false;
    }
    if (result != RESULT_NONE) {
        bool is_on_time = g_strcmp0(game_tag(game, "Termination"), "Time forfeit") == 0;
        const char *cause = outcome.result == result ? reason_phrase(outcome.reason)
                            : is_on_time             ? "on time"
                                                     : "";
        g_string_append_printf(page, "<p><b>%s</b> %s%s%s.</p>\n", result_text(result),
                               result_phrase(result), *cause ? " " : "", cause);
    }
    return true;
}

void printable_begin(GString *page, const Game *first) {
    g_string_append(page, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    write_title(page, first);
    g_string_append_printf(page, "</title>\n<style>%s</style>\n", PRINTABLE_STYLE);
    diagram_write_pieces(page);
    g_string_append(page, "<main>\n");
}

bool printable_add_game(GString *page, const Game *game, bool flips, Error *error) {
    const char *orientation = game_tag(game, "Orientation");
    bool is_turned = orientation && g_ascii_strcasecmp(orientation, "black") == 0;
    g_autoptr(GString) text = g_string_new("");
    GamePrinter printer = {page, game, is_turned != flips ? BLACK : WHITE, error, text};
    size_t before = page->len;
    write_header(page, game);
    if (!write_main_line(&printer) || !write_result(page, game, error)) {
        g_string_truncate(page, before);
        return false;
    }
    g_string_append(page, "</div>\n</article>\n");
    return true;
}

void printable_end(GString *page) {
    g_string_append(page, "</main>\n</html>\n");
}
