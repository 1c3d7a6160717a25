#include "terminal/board_view.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/rules.h"

typedef enum Mark { UNMARKED, EARLIER_IN_SERIES, LAST_MOVE, IN_CHECK, MARK_COUNT } Mark;

static bool uses_colour(void) {
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static void mark_squares(const History *history, Mark *marks) {
    for (size_t i = history_last_turn(history); i < history->count; i++) {
        Move move = history->steps[i].move;
        marks[move.from] = marks[move.to] = i + 1 == history->count ? LAST_MOVE : EARLIER_IN_SERIES;
    }
    const Position *position = &history->position;
    if (position->rules->in_check(position)) {
        const Piece *king = memchr(position->squares, piece_of(position->side, KING), SQUARE_COUNT);
        marks[king - position->squares] = IN_CHECK;
    }
}

// The squares are mid-tones of the 256-colour palette, so that white and black letters both show.
static void print_coloured_square(Piece piece, Square square, Mark mark) {
    static const int BACKGROUNDS[MARK_COUNT][2] = {{95, 137}, {65, 71}, {31, 38}, {160, 160}};
    enum { WHITE_INK = 231, BLACK_INK = 16 };
    bool is_light = (file_of(square) + rank_of(square)) % 2;
    printf("\x1b[1;48;5;%d;38;5;%dm %c \x1b[0m", BACKGROUNDS[mark][is_light],
           piece_color(piece) == WHITE ? WHITE_INK : BLACK_INK,
           piece == NO_PIECE ? ' ' : piece_letter(piece));
}

static void print_plain_square(Piece piece, Mark mark) {
    static const char *const BRACKETS[MARK_COUNT] = {"  ", "()", "[]", "!!"};
    printf("%c%c%c", BRACKETS[mark][0], piece_letter(piece), BRACKETS[mark][1]);
}

static int seen_from(Color bottom, int size, int index) {
    return bottom == WHITE ? index : size - 1 - index;
}

static void print_files(int size, Color bottom) {
    printf("  ");
    for (int column = 0; column < size; column++) {
        printf("  %c", 'a' + seen_from(bottom, size, column));
    }
    putchar('\n');
}

void board_print(const History *history, Color bottom) {
    const Position *position = &history->position;
    int size = position->rules->size;
    bool is_coloured = uses_colour();
    Mark marks[SQUARE_COUNT] = {UNMARKED};
    mark_squares(history, marks);
    print_files(size, bottom);
    for (int row = size - 1; row >= 0; row--) {
        int rank = seen_from(bottom, size, row);
        printf("%2d ", rank + 1);
        for (int column = 0; column < size; column++) {
            Square square = square_at(seen_from(bottom, size, column), rank);
            if (is_coloured) {
                print_coloured_square(position->squares[square], square, marks[square]);
            } else {
                print_plain_square(position->squares[square], marks[square]);
            }
        }
        printf(" %d\n", rank + 1);
    }
    print_files(size, bottom);
}
