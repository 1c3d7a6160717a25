// The series games on 256-bit boards. Progressive chess uses the corner from a1 to h8.
#pragma once

#include <xxhash.h>

#include "board/attacks256.h"
#include "core/rules.h"

// A king is the piece of its colour that is in none of the sets by role.
typedef struct SeriesMen {
    Bitboard256 colors[2];
    Bitboard256 pawns;
    Bitboard256 knights;
    Bitboard256 diagonal; // bishops and queens
    Bitboard256 straight; // rooks and queens
} SeriesMen;

typedef struct SeriesBoard {
    SeriesMen men;
    const Rules *rules;
    Square kings[2];
    Color side;
    int series;
    int played;
    uint8_t castling;
    uint8_t en_passant; // as in a Position, but a capture need not be possible
} SeriesBoard;

// The position must have one king a side.
SeriesBoard series_board_of(const Position *position);

// Whether the king of `color` is attacked.
bool series_in_check(const SeriesBoard *board, Color color);

// Whether no sequence of moves can end in mate, as docs/rules.md defines it.
bool series_is_dead(const SeriesBoard *board);

// What series_move_piece has to do only where there are pawns or castling rights.
void series_prepare_special(SeriesBoard *board, Move move);

// A hash of the pieces and rights, which tells positions within one series apart.
static inline uint64_t series_key(const SeriesBoard *board) {
    uint64_t rights =
        (uint64_t)(board->played == 0) << 16 | (uint64_t)board->castling << 8 | board->en_passant;
    return XXH3_64bits_withSeed(&board->men, sizeof board->men,
                                board->en_passant ? rights : board->castling);
}

static inline int series_moves_left(const SeriesBoard *board) {
    return board->series - board->played;
}

static inline bool series_is_last_move(const SeriesBoard *board) {
    return series_moves_left(board) == 1;
}

ALWAYS_INLINE Bitboard256 series_inside(const SeriesBoard *board) {
    return tables256.inside[board->rules->size == 16];
}

ALWAYS_INLINE Bitboard256 series_occupied(const SeriesBoard *board) {
    return bb256_or(board->men.colors[WHITE], board->men.colors[BLACK]);
}

// The pieces of both colours that slide in a direction.
ALWAYS_INLINE const Bitboard256 *series_sliders(const SeriesBoard *board, int direction) {
    return direction_is_diagonal(direction) ? &board->men.diagonal : &board->men.straight;
}

// For a square that is not empty.
static inline Role series_role_at(const SeriesBoard *board, Square square) {
    static const uint8_t ROLES[] = {KING, PAWN, KNIGHT, [4] = BISHOP, [8] = ROOK, [12] = QUEEN};
    const SeriesMen *men = &board->men;
    return (
        Role)ROLES[bb256_has(&men->pawns, square) | bb256_has(&men->knights, square) << 1 |
                   bb256_has(&men->diagonal, square) << 2 | bb256_has(&men->straight, square) << 3];
}

static inline Piece series_piece_at(const SeriesBoard *board, Square square) {
    bool is_black = bb256_has(&board->men.colors[BLACK], square);
    if (!is_black && !bb256_has(&board->men.colors[WHITE], square)) {
        return NO_PIECE;
    }
    return piece_of(is_black ? BLACK : WHITE, series_role_at(board, square));
}

ALWAYS_INLINE Bitboard256 series_men_of(const SeriesBoard *board, Color color, Role role) {
    const SeriesMen *men = &board->men;
    Bitboard256 pieces = role == PAWN     ? men->pawns
                         : role == KNIGHT ? men->knights
                         : role == BISHOP ? bb256_without(men->diagonal, men->straight)
                         : role == ROOK   ? bb256_without(men->straight, men->diagonal)
                         : role == QUEEN  ? bb256_and(men->diagonal, men->straight)
                                          : tables256.square[board->kings[color]];
    return bb256_and(pieces, men->colors[color]);
}

// Empties the squares of `cleared`, and then puts a piece on `square`.
ALWAYS_INLINE void series_men_put(SeriesMen *men, Bitboard256 cleared, Piece piece, Square square) {
    const Bitboard256 put[2] = {BB256_NONE, tables256.square[square]};
    Role role = piece_role(piece);
    for (Color color = WHITE; color <= BLACK; color++) {
        men->colors[color] = bb256_or(bb256_without(men->colors[color], cleared),
                                      put[piece != NO_PIECE && piece_color(piece) == color]);
    }
    men->pawns = bb256_or(bb256_without(men->pawns, cleared), put[role == PAWN]);
    men->knights = bb256_or(bb256_without(men->knights, cleared), put[role == KNIGHT]);
    men->diagonal = bb256_or(bb256_without(men->diagonal, cleared), put[role_slides(role, true)]);
    men->straight = bb256_or(bb256_without(men->straight, cleared), put[role_slides(role, false)]);
}

// Makes a move on the board, and leaves the turn as it is.
ALWAYS_INLINE void series_move_piece(SeriesBoard *board, Move move) {
    Role role = series_role_at(board, move.from);
    if (role == PAWN || board->castling || board->en_passant) {
        series_prepare_special(board, move);
    }
    Bitboard256 cleared = bb256_or(tables256.square[move.from], tables256.square[move.to]);
    Piece arriving = piece_of(board->side, move.promotion ? (Role)move.promotion : role);
    series_men_put(&board->men, cleared, arriving, move.to);
    if (role == KING) {
        board->kings[board->side] = move.to;
    }
}

// Advances the series by one move. A check always ends it, wherever one is legal.
static inline void series_count_move(SeriesBoard *board, bool gives_check) {
    if (gives_check || series_is_last_move(board)) {
        board->side = opponent_of(board->side);
        board->series++;
        board->played = 0;
    } else {
        board->played++;
    }
}

ALWAYS_INLINE void series_play(SeriesBoard *board, Move move, bool gives_check) {
    series_move_piece(board, move);
    series_count_move(board, gives_check);
}

// Plays a move of which it is not yet known whether it checks.
void series_play_any(SeriesBoard *board, Move move);
