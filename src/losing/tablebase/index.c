#include "losing/tablebase/index.h"

#include <string.h>

#include "losing/tablebase/tablebase.h"

int ending_pawns(const Ending *ending) {
    int pawns = 0;
    for (int i = 0; i < ending->count; i++) {
        pawns += piece_role(ending->men[i]) == PAWN;
    }
    return pawns;
}

static char *write_side(char *next, const Ending *ending, Color color) {
    for (Role role = KING; role >= PAWN; role--) {
        for (int i = 0; i < ending->count; i++) {
            if (ending->men[i] == piece_of(color, role)) {
                *next++ = piece_letter(piece_of(WHITE, role));
            }
        }
    }
    return next;
}

EndingName ending_name(const Ending *ending) {
    EndingName name = {""};
    char *next = write_side(name.text, ending, WHITE);
    *next++ = 'v';
    write_side(next, ending, BLACK);
    return name;
}

Ending ending_normalised(Ending men) {
    Placement placement = {men};
    placement_normalise(&placement);
    return placement.ending;
}

bool ending_read(const char *name, Ending *ending, Error *error) {
    size_t length = strlen(name);
    size_t whites = strcspn(name, "vV");
    Ending men = {0};
    bool is_name = whites > 0 && whites + 1 < length && length <= MAX_TABLEBASE_MEN + 1;
    for (size_t i = 0; is_name && i < length; i++) {
        if (i != whites) {
            Role role = piece_role(piece_from_letter(name[i]));
            men.men[men.count++] = piece_of(i < whites ? WHITE : BLACK, role);
            is_name = role != NO_ROLE;
        }
    }
    if (!is_name) {
        return FAIL(error, "expected an ending of at most %d men, such as KBNvK, not \"%.40s\"",
                    MAX_TABLEBASE_MEN, name);
    }
    *ending = ending_normalised(men);
    return true;
}

// Extends `start` in every way that keeps the men in order, and lists the normalised endings with
// `count` men, of which `pawns` are pawns. Returns the end of the list.
static Ending *list_from(Ending *next, Ending start, int count, int pawns) {
    if (start.count == count) {
        int blacks = 0;
        for (int i = 0; i < count; i++) {
            blacks += piece_color(start.men[i]) == BLACK;
        }
        if (blacks > 0 && ending_balance(&start) >= 0) {
            *next++ = start;
        }
        return next;
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            Ending longer = start;
            Piece man = longer.men[longer.count++] = piece_of(color, role);
            if ((role == PAWN) == (start.count < pawns) &&
                (start.count == 0 || man_rank(man) >= man_rank(start.men[start.count - 1]))) {
                next = list_from(next, longer, count, pawns);
            }
        }
    }
    return next;
}

void endings_list(Ending endings[ENDING_COUNT]) {
    Ending *next = endings;
    for (int count = MIN_TABLEBASE_MEN; count <= MAX_TABLEBASE_MEN; count++) {
        for (int pawns = 0; pawns <= count; pawns++) {
            next = list_from(next, (Ending){0}, count, pawns);
        }
    }
}

#define NOT_ABOVE_DIAGONAL UINT64_C(0x80c0e0f0f8fcfeff)

static Bitboard squares_from_slot(bool has_pawns, int slot) {
    Bitboard squares = 0;
    for (int square = 0; square < 64; square++) {
        squares |= index_slot(has_pawns, square) >= slot ? bb_of(square) : 0;
    }
    return squares;
}

// Where a man after the first may stand, given those before it.
static Bitboard used_squares(const Ending *ending, const int *squares, int man) {
    Bitboard used = man_squares(ending->men[man]);
    for (int i = 0; i < man; i++) {
        used &= ~bb_of(squares[i]);
    }
    if (man == 1 && index_folds_second_man(ending, squares[0])) {
        used &= NOT_ABOVE_DIAGONAL;
    }
    if (man > 1 && ending->men[man] == ending->men[man - 1]) {
        used &= BB_ALL << squares[man - 1];
    }
    if (ending->men[man] == ending->men[0]) {
        bool has_pawns = ending_has_pawns(ending);
        used &= squares_from_slot(has_pawns, index_slot(has_pawns, squares[0]));
    }
    return used;
}

Bitboard index_used_positions(const Ending *ending, size_t group) {
    int squares[MAX_INDEXED_MEN];
    int last = ending->count - 1;
    index_group_squares(ending, group, squares);
    for (int man = 1; man < last; man++) {
        if (!(used_squares(ending, squares, man) & bb_of(squares[man]))) {
            return 0;
        }
    }
    return used_squares(ending, squares, last);
}

LosingBoard index_board(const Ending *ending, Color side, size_t index) {
    int squares[MAX_INDEXED_MEN];
    index_group_squares(ending, index / 64, squares);
    squares[ending->count - 1] = (int)(index % 64);
    LosingBoard board = {.side = side, .en_passant = NO_SQUARE};
    for (int i = 0; i < ending->count; i++) {
        Bitboard square = bb_of(squares[i]);
        board.men.colors[piece_color(ending->men[i])] |= square;
        board.men.pawns |= square;
        if (piece_role(ending->men[i]) != PAWN) {
            losing_promote(&board.men, square, piece_role(ending->men[i]));
        }
    }
    return board;
}
