#include "terminal/text_view.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/rules.h"
#include "notation/san.h"

enum { LINE_WIDTH = 79 };

static Language move_language;

void print_moves_in(Language language) {
    move_language = language;
}

static void print_wrapped(const char *heading, char *const *words) {
    size_t column = (size_t)printf("%s", heading);
    for (; *words; words++) {
        if (column + 1 + strlen(*words) > LINE_WIDTH) {
            printf("\n ");
            column = 1;
        }
        column += (size_t)printf(" %s", *words);
    }
    putchar('\n');
}

static int compare_words(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GStrv write_moves(Position position, const Move *moves, int count, bool are_played,
                         Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < count; i++) {
        MoveText san;
        if (!san_write(&position, moves[i], &san, error)) {
            return NULL;
        }
        language_translate(move_language, &san);
        g_strv_builder_add(words, san.text);
        if (are_played) {
            position.rules->play(&position, moves[i]);
        }
    }
    return g_strv_builder_end(words);
}

GStrv legal_moves_in_san(const Position *position, Error *error) {
    MoveList legal;
    if (!position_moves(position, NO_SQUARE, &legal, error)) {
        return NULL;
    }
    GStrv words = write_moves(*position, legal.moves, legal.count, false, error);
    if (words) {
        qsort(words, (size_t)legal.count, sizeof *words, compare_words);
    }
    return words;
}

bool print_legal_moves(const Position *position, Error *error) {
    g_auto(GStrv) words = legal_moves_in_san(position, error);
    if (words) {
        g_autofree char *heading = g_strdup_printf("Legal moves (%u):", g_strv_length(words));
        print_wrapped(words[0] ? heading : "There is no legal move.", words);
    }
    return words != NULL;
}

bool print_line(const char *heading, const Position *start, const Move *moves, int count,
                Error *error) {
    g_auto(GStrv) words = write_moves(*start, moves, count, true, error);
    if (words) {
        print_wrapped(heading, words);
    }
    return words != NULL;
}

void print_turn(const Position *position) {
    printf("%s to move: ", color_name(position->side));
    if (position->rules->has_series) {
        printf("move %d of %d", position->played + 1, position->number);
    } else {
        printf("move %d", position->number);
    }
    puts(position->rules->in_check(position) ? ", in check" : "");
}

void print_outcome(Outcome outcome) {
    printf("%s: %s %s\n", result_text(outcome.result), result_phrase(outcome.result),
           reason_phrase(outcome.reason));
}

typedef enum Highlight {
    NO_HIGHLIGHT,
    EARLIER_IN_SERIES,
    LAST_MOVE,
    IN_CHECK,
    HIGHLIGHT_COUNT
} Highlight;

static bool uses_colour(void) {
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static void highlight_squares(const History *history, Highlight *highlights) {
    for (size_t i = history_last_turn(history); i < history->count; i++) {
        Move move = history->steps[i].move;
        highlights[move.from] = highlights[move.to] =
            i + 1 == history->count ? LAST_MOVE : EARLIER_IN_SERIES;
    }
    const Position *position = &history->position;
    if (position->rules->in_check(position)) {
        const Piece *king = memchr(position->squares, piece_of(position->side, KING), SQUARE_COUNT);
        highlights[king - position->squares] = IN_CHECK;
    }
}

// The squares are mid-tones of the 256-colour palette, so that white and black letters both show.
static void print_coloured_square(Piece piece, Square square, Highlight highlight) {
    static const int BACKGROUNDS[HIGHLIGHT_COUNT][2] = {{95, 137}, {65, 71}, {31, 38}, {160, 160}};
    enum { WHITE_INK = 231, BLACK_INK = 16 };
    bool is_light = (file_of(square) + rank_of(square)) % 2;
    printf("\x1b[1;48;5;%d;38;5;%dm %c \x1b[0m", BACKGROUNDS[highlight][is_light],
           piece_color(piece) == WHITE ? WHITE_INK : BLACK_INK,
           piece == NO_PIECE ? ' ' : piece_letter(piece));
}

static void print_plain_square(Piece piece, Highlight highlight) {
    static const char *const BRACKETS[HIGHLIGHT_COUNT] = {"  ", "()", "[]", "!!"};
    printf("%c%c%c", BRACKETS[highlight][0], piece_letter(piece), BRACKETS[highlight][1]);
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
    Highlight highlights[SQUARE_COUNT] = {NO_HIGHLIGHT};
    highlight_squares(history, highlights);
    print_files(size, bottom);
    for (int row = size - 1; row >= 0; row--) {
        int rank = seen_from(bottom, size, row);
        printf("%2d ", rank + 1);
        for (int column = 0; column < size; column++) {
            Square square = square_at(seen_from(bottom, size, column), rank);
            if (is_coloured) {
                print_coloured_square(position->squares[square], square, highlights[square]);
            } else {
                print_plain_square(position->squares[square], highlights[square]);
            }
        }
        printf(" %d\n", rank + 1);
    }
    print_files(size, bottom);
}
