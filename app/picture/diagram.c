#include "picture/diagram.h"

#include <string.h>

#include "notation/coordinates.h"
#include "notation/fen.h"
#include "picture/badges.h"

enum {
    MAX_NUMBERED = 48, // a board has no room for more, so the earlier moves of a series are faint
    MAX_SHAPES = 256,
    PIECE_COST = 4, // of a number that covers it
    KING_COST = 40,
    CAPTURE_COST = 20,
};

#define MOVE_COLOUR "#b3261e"

// In a square. The lines are drawn on the outline in the opposite colour.
static const struct {
    const char *outline;
    const char *lines;
} PIECE_SHAPES[ROLE_COUNT] = {
    [PAWN] = {"M43 42a12 12 0 1 1 14 0l8 4v6h-9q1 15 12 25H32q11-10 12-25h-9v-6z", ""},
    [KNIGHT] = {"M32 77q1-15 17-27q-7-2-12 3l-9 7q-8 0-10-9l15-24l1-13l10 8q32 2 29 55z",
                "M38 33v2M55 33q10 10 10 35"},
    [BISHOP] = {"M50 23q-23 17-14 34l4 5l-6 15h32l-6-15l4-5q9-17-14-34zM50 11a6 6 0 1 0 .1 0z",
                "M56 37l-8 11M43 62h14"},
    [ROOK] = {"M27 18h11v9h7v-9h10v9h7v-9h11v17l-7 6v27l6 9H28l6-9V41l-7-6z", "M37 41h26M37 68h26"},
    [QUEEN] = {"M29 77L16 35l18 19l-2-29l13 25l5-29l5 29l13-25l-2 29l18-19l-13 42z"
               "M15 26a5 5 0 1 0 .1 0zM32 16a5 5 0 1 0 .1 0zM50 11a5 5 0 1 0 .1 0z"
               "M68 16a5 5 0 1 0 .1 0zM85 26a5 5 0 1 0 .1 0z",
               "M32 67h36"},
    [KING] = {"M46 8h8v8h8v8h-8v16l-4 4l-4-4V24h-8v-8h8z"
              "M31 77L19 53q-4-17 14-17q11 0 17 8q6-8 17-8q18 0 14 17L69 77z",
              "M50 49v18M32 67h36"},
};

// A diagram that is being drawn.
typedef struct Drawing {
    GString *svg;
    const Diagram *diagram;
    int size;
    Position end;
    Piece taken[SQUARE_COUNT]; // in the turn
    bool is_capture[MAX_SERIES];
} Drawing;

static DiagramPoint corner_of(const Drawing *drawing, Square square) {
    bool is_upright = drawing->diagram->bottom == WHITE;
    int last = drawing->size - 1;
    return (DiagramPoint){SQUARE_WIDTH * (is_upright ? file_of(square) : last - file_of(square)),
                          SQUARE_WIDTH * (is_upright ? last - rank_of(square) : rank_of(square))};
}

static DiagramPoint middle_of(const Drawing *drawing, Square square) {
    DiagramPoint corner = corner_of(drawing, square);
    return (DiagramPoint){corner.x + SQUARE_WIDTH / 2, corner.y + SQUARE_WIDTH / 2};
}

static void play_turn(Drawing *drawing) {
    const Diagram *diagram = drawing->diagram;
    Position *position = &drawing->end;
    for (int i = 0; i < diagram->count; i++) {
        Move move = diagram->moves[i];
        drawing->is_capture[i] = position_is_capture(position, move);
        if (drawing->is_capture[i]) {
            Square passer = square_at(file_of(move.to), rank_of(move.from));
            Square square = position->squares[move.to] != NO_PIECE ? move.to : passer;
            drawing->taken[square] = position->squares[square];
        }
        position->rules->play(position, move);
    }
}

static void write_definitions(GString *svg) {
    g_string_append(svg, "<defs>\n");
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            g_string_append_printf(
                svg,
                "<g id=\"%s-%s\" stroke-width=\"3.5\" stroke-linejoin=\"round\" "
                "stroke-linecap=\"round\"><path d=\"%sM26 77h48v10H26z\" fill=\"%s\" "
                "stroke=\"#000\"/><path d=\"%sM33 77h34\" fill=\"none\" stroke=\"%s\"/></g>\n",
                color_name(color), role_name(role), PIECE_SHAPES[role].outline,
                color == WHITE ? "#fff" : "#222", PIECE_SHAPES[role].lines,
                color == WHITE ? "#000" : "#eee");
        }
    }
    g_string_append(svg, "</defs>\n");
}

// The margin holds the coordinates.
static int margin_of(const Drawing *drawing) {
    return 10 + 4 * drawing->size;
}

static void write_board(const Drawing *drawing) {
    GString *svg = drawing->svg;
    int width = drawing->size * SQUARE_WIDTH;
    int margin = margin_of(drawing);
    g_string_append_printf(svg,
                           "<path d=\"M%d %dH%dV%dH%dz\" fill=\"#fff\"/>\n"
                           "<path d=\"M0 0H%dV%dH0z\" fill=\"#f0d9b5\" stroke=\"#555\" "
                           "stroke-width=\"4\"/>\n<path d=\"",
                           -margin, -margin, width + margin, width + margin, -margin, width, width);
    for (int row = 0; row < drawing->size; row++) {
        for (int column = 1 - row % 2; column < drawing->size; column += 2) {
            g_string_append_printf(svg, "M%d %dh%dv%dh-%dz", column * SQUARE_WIDTH,
                                   row * SQUARE_WIDTH, SQUARE_WIDTH, SQUARE_WIDTH, SQUARE_WIDTH);
        }
    }
    int font = margin * 3 / 5;
    g_string_append_printf(svg, "\" fill=\"#b58863\"/>\n<g font-size=\"%d\" fill=\"#444\">", font);
    for (int i = 0; i < drawing->size; i++) {
        DiagramPoint at = middle_of(drawing, square_at(i, i));
        g_string_append_printf(
            svg, "<text x=\"%d\" y=\"%d\">%c</text><text x=\"%d\" y=\"%d\">%d</text>", at.x,
            width + font + 4, 'a' + i, -margin / 2, at.y + font / 3, i + 1);
    }
    // A triangle beside the board shows who is to move.
    bool is_below = drawing->end.side == drawing->diagram->bottom;
    g_string_append_printf(
        svg,
        "</g>\n<path d=\"M%d %dh%dl%d %dz\" fill=\"%s\" stroke=\"#000\" stroke-width=\"3\"/>\n",
        width + margin / 5, is_below ? width : 0, font, -font / 2, is_below ? -font : font,
        drawing->end.side == WHITE ? "#fff" : "#222");
}

static void write_piece(GString *svg, Piece piece, const char *placing) {
    g_string_append_printf(svg, "<use xlink:href=\"#%s-%s\" %s/>\n", color_name(piece_color(piece)),
                           role_name(piece_role(piece)), placing);
}

// A captured piece is faint and crossed out, or small in a corner if another stands in its place.
static void write_capture(const Drawing *drawing, Square square) {
    DiagramPoint at = corner_of(drawing, square);
    bool is_replaced = drawing->end.squares[square] != NO_PIECE;
    g_autofree char *placing =
        is_replaced ? g_strdup_printf("transform=\"translate(%d %d) scale(.45)\"", at.x + 56, at.y)
                    : g_strdup_printf("x=\"%d\" y=\"%d\" opacity=\".4\"", at.x, at.y);
    g_string_append_printf(drawing->svg,
                           "<g class=\"capture\"><path d=\"M%d %dh92v92h-92z%s\" fill=\"none\" "
                           "stroke=\"" MOVE_COLOUR "\" stroke-width=\"6\"/>",
                           at.x + 4, at.y + 4, is_replaced ? "" : "m0 92l92-92");
    write_piece(drawing->svg, drawing->taken[square], placing);
    g_string_append(drawing->svg, "</g>\n");
}

static void write_squares(const Drawing *drawing) {
    const Position *end = &drawing->end;
    bool is_check = end->rules->in_check(end);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = end->squares[square];
        DiagramPoint at = corner_of(drawing, square);
        if (is_check && piece == piece_of(end->side, KING)) {
            g_string_append_printf(drawing->svg,
                                   "<circle class=\"check\" cx=\"%d\" cy=\"%d\" r=\"48\" "
                                   "fill=\"#f33\" opacity=\".7\"/>\n",
                                   at.x + SQUARE_WIDTH / 2, at.y + SQUARE_WIDTH / 2);
        }
        if (piece != NO_PIECE) {
            g_autofree char *placing = g_strdup_printf("x=\"%d\" y=\"%d\"", at.x, at.y);
            write_piece(drawing->svg, piece, placing);
        }
        if (drawing->taken[square] != NO_PIECE) {
            write_capture(drawing, square);
        }
    }
}

static void write_arrow(const Drawing *drawing, Move move, const char *colour, bool is_faint) {
    // Back from the middle of the last square, and to the side. The other half is its mirror image.
    static const int HEAD[][2] = {{58, 7}, {58, 21}, {24, 0}, {58, -21}, {58, -7}};
    DiagramPoint from = middle_of(drawing, move.from);
    DiagramPoint to = middle_of(drawing, move.to);
    DiagramPoint tail = point_between(from, to, 10, -7);
    g_string_append_printf(drawing->svg, "<path class=\"arrow\" d=\"M%d %d", tail.x, tail.y);
    for (size_t i = 0; i < G_N_ELEMENTS(HEAD); i++) {
        DiagramPoint at = point_between(to, from, HEAD[i][0], HEAD[i][1]);
        g_string_append_printf(drawing->svg, "L%d %d", at.x, at.y);
    }
    tail = point_between(from, to, 10, 7);
    g_string_append_printf(drawing->svg,
                           "L%d %dz\" fill=\"%s\" stroke=\"#fff\" stroke-width=\"2\" "
                           "opacity=\"%s\"><title>%s</title></path>\n",
                           tail.x, tail.y, colour, is_faint ? ".25" : ".8",
                           coordinates_write(move).text);
}

// A quiet move's number is in a white disc, and a capture's in a filled square.
static void write_badge(GString *svg, DiagramPoint at, int radius, int number, bool is_capture) {
    int font = radius * (number < 10 ? 15 : number < 100 ? 13 : 9) / 10;
    g_string_append_printf(
        svg,
        "<g class=\"number\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\" "
        "fill=\"%s\" "
        "stroke=\"%s\" stroke-width=\"3\"/><text x=\"%d\" y=\"%d\" font-size=\"%d\" "
        "font-weight=\"bold\" fill=\"%s\">%d</text></g>\n",
        at.x - radius, at.y - radius, 2 * radius, 2 * radius, is_capture ? 4 : radius,
        is_capture ? MOVE_COLOUR : "#fff", is_capture ? "#fff" : MOVE_COLOUR, at.x,
        at.y + font * 9 / 25, font, is_capture ? "#fff" : MOVE_COLOUR, number);
}

static void write_numbers(const Drawing *drawing, int first) {
    const Diagram *diagram = drawing->diagram;
    BadgeBoard board = {drawing->size, 10 + drawing->size * 4 / 3};
    for (int rank = 0; rank < drawing->size; rank++) {
        for (Square square = square_at(0, rank); square < square_at(drawing->size, rank);
             square++) {
            DiagramPoint at = corner_of(drawing, square);
            Role role = piece_role(drawing->end.squares[square]);
            board.costs[at.y / SQUARE_WIDTH][at.x / SQUARE_WIDTH] =
                (role == KING) * KING_COST + (role != NO_ROLE) * PIECE_COST +
                (drawing->taken[square] != NO_PIECE) * CAPTURE_COST;
        }
    }
    NumberedArrow arrows[MAX_NUMBERED];
    int count = diagram->count - first;
    for (int i = 0; i < count; i++) {
        Move move = diagram->moves[first + i];
        arrows[i] = (NumberedArrow){middle_of(drawing, move.from), middle_of(drawing, move.to)};
    }
    badges_place(&board, arrows, count);
    for (const NumberedArrow *arrow = arrows; arrow < arrows + count; arrow++) {
        if (arrow->has_badge) {
            g_string_append_printf(
                drawing->svg,
                "<path d=\"M%d %dL%d %d\" stroke=\"" MOVE_COLOUR "\" stroke-width=\"5\"/>\n",
                arrow->badge.x, arrow->badge.y, arrow->anchor.x, arrow->anchor.y);
        }
    }
    for (int i = 0; i < count; i++) {
        if (arrows[i].has_badge) {
            write_badge(drawing->svg, arrows[i].badge, board.radius,
                        diagram->start->played + first + i + 1, drawing->is_capture[first + i]);
        }
    }
}

static void write_turn(const Drawing *drawing) {
    const Diagram *diagram = drawing->diagram;
    int first = max_int(diagram->count - MAX_NUMBERED, 0);
    for (int i = 0; i < diagram->count; i++) {
        write_arrow(drawing, diagram->moves[i], MOVE_COLOUR, i < first);
    }
    if (diagram->count > 1) {
        write_numbers(drawing, first);
    }
}

// A code such as Ge2e4 or Rp16. What cannot be drawn on this board is left out.
static void write_shape(const Drawing *drawing, Word code) {
    static const char BRUSHES[] = "GRBY";
    static const char *const COLOURS[] = {"#15781b", "#882020", "#003088", "#e68f00"};
    const char *brush = strchr(BRUSHES, code.text[0]);
    Square to = coordinates_take_square(&code, drawing->size);
    Square from = code.length > 1 ? coordinates_take_square(&code, drawing->size) : to;
    if (!brush || to == NO_SQUARE || from == NO_SQUARE || code.length != 1) {
        return;
    }
    if (from != to) {
        write_arrow(drawing, move_of(from, to, NO_ROLE), COLOURS[brush - BRUSHES], false);
        return;
    }
    DiagramPoint at = middle_of(drawing, to);
    g_string_append_printf(
        drawing->svg,
        "<circle cx=\"%d\" cy=\"%d\" r=\"45\" fill=\"none\" stroke=\"%s\" stroke-width=\"8\"/>\n",
        at.x, at.y, COLOURS[brush - BRUSHES]);
}

static void write_shapes(const Drawing *drawing, const char *opening) {
    const char *comment = drawing->diagram->comment;
    int shapes = 0;
    while (comment && shapes < MAX_SHAPES && (comment = strstr(comment, opening))) {
        comment += strlen(opening);
        g_autofree char *codes = g_strndup(comment, strcspn(comment, "[]"));
        const char *rest = codes;
        for (Word code; shapes < MAX_SHAPES && (code = word_next(&rest, ",")).length > 0;
             shapes++) {
            write_shape(drawing, code);
        }
    }
}

static void write_svg(GString *svg, const Diagram *diagram, bool is_file) {
    Drawing drawing = {svg, diagram, diagram->start->rules->size, *diagram->start};
    play_turn(&drawing);
    int margin = margin_of(&drawing);
    int width = drawing.size * SQUARE_WIDTH + 2 * margin;
    int pixels = 200 + 35 * drawing.size;
    g_string_append_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%d\" viewBox=\"%d %d %d %d\" role=\"img\" "
        "font-family=\"sans-serif\" "
        "text-anchor=\"middle\">\n<title>%s, %s to move</title>\n<desc>%s</desc>\n",
        pixels, pixels, -margin, -margin, width, width, drawing.end.rules->title,
        color_name(drawing.end.side), fen_write(&drawing.end).text);
    if (is_file) {
        write_definitions(svg);
    }
    write_board(&drawing);
    write_squares(&drawing);
    write_shapes(&drawing, "[%csl ");
    write_shapes(&drawing, "[%cal ");
    write_turn(&drawing);
    g_string_append(svg, "</svg>\n");
}

char *diagram_file(const History *line, Color bottom) {
    size_t first = history_last_turn(line);
    Position start = history_position_at(line, first);
    Move moves[MAX_SERIES];
    for (size_t i = first; i < line->count; i++) {
        moves[i - first] = line->steps[i].move;
    }
    GString *svg = g_string_new("");
    write_svg(svg, &(Diagram){&start, moves, (int)(line->count - first), bottom}, true);
    return g_string_free(svg, FALSE);
}

void diagram_write(GString *page, const Diagram *diagram) {
    write_svg(page, diagram, false);
}

void diagram_write_pieces(GString *page) {
    g_string_append(page, "<svg class=\"pieces\" width=\"0\" height=\"0\" aria-hidden=\"true\">");
    write_definitions(page);
    g_string_append(page, "</svg>\n");
}
