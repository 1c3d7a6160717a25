// The bitboard position of Losing Chess. Moves are made by copy-make, so there is no unmake.
// Everything is inline, so that each SIMD path gets its own copy.
#pragma once

#include <xxhash.h>

#include "board/bitboard.h"
#include "board/planes.h"
#include "core/position.h"

// Has no padding, so that it can be hashed as bytes.
typedef struct LosingBoard {
    Planes men;
    Color side;
    int en_passant; // an index, or NO_SQUARE unless the capture is possible
} LosingBoard;

_Static_assert(sizeof(LosingBoard) == 64, "LosingBoard has no padding");

// From the lowest bit: the origin and the target in six bits each, then the Role promoted to. 0 is
// no move.
typedef uint16_t LosingMove;

static inline LosingMove losing_move_of(int from, int to, Role promotion) {
    return (LosingMove)(from | to << 6 | (int)promotion << 12);
}

static inline int losing_move_from(LosingMove move) {
    return move & 63;
}

static inline int losing_move_to(LosingMove move) {
    return move >> 6 & 63;
}

static inline Role losing_move_promotion(LosingMove move) {
    return (Role)(move >> 12);
}

static inline LosingMove losing_move_pack(Move move) {
    return losing_move_of(index64_of(move.from), index64_of(move.to), (Role)move.promotion);
}

static inline Move losing_move_unpack(LosingMove move) {
    return move_of(square_of_index64(losing_move_from(move)),
                   square_of_index64(losing_move_to(move)), losing_move_promotion(move));
}

// The en passant square, or NO_SQUARE.
static inline Square losing_passed_square(const Position *position) {
    return position->en_passant
               ? square_at(__builtin_ctz(position->en_passant), position_passed_rank(position))
               : NO_SQUARE;
}

static inline LosingBoard losing_board_of(const Position *position) {
    Square passed = losing_passed_square(position);
    return (LosingBoard){
        .men = planes_read(position->squares, RANK_STEP),
        .side = position->side,
        .en_passant = passed == NO_SQUARE ? NO_SQUARE : index64_of(passed),
    };
}

// The inverse of losing_board_of. The move number is 1.
Position position_of_board(const LosingBoard *board, int clock);

// For a square that is not empty. The three bitboards are the bits of each man's Role.
static inline Piece losing_piece_at(const LosingBoard *board, int index) {
    const Planes *men = &board->men;
    Bitboard ones = men->pawns | men->diagonal;
    Bitboard twos = men->knights | men->kings | (men->diagonal & ~men->straight);
    Bitboard fours = men->straight | men->kings;
    Role role = (Role)((ones >> index & 1) | (twos >> index & 1) << 1 | (fours >> index & 1) << 2);
    return piece_of((Color)(men->colors[BLACK] >> index & 1), role);
}

static inline Bitboard losing_occupied(const LosingBoard *board) {
    return board->men.colors[WHITE] | board->men.colors[BLACK];
}

// Only a set-up can leave the side that is not on move without men.
static inline bool losing_waiting_side_has_won(const LosingBoard *board) {
    return !board->men.colors[opponent_of(board->side)];
}

static inline Bitboard losing_en_passant(const LosingBoard *board) {
    return board->en_passant == NO_SQUARE ? 0 : bb_of(board->en_passant);
}

// Whether a legal move takes a piece or moves a pawn, and so resets the fifty-move clock.
static inline bool losing_move_zeroes(const LosingBoard *board, LosingMove move) {
    return (board->men.pawns & bb_of(losing_move_from(move))) ||
           (losing_occupied(board) & bb_of(losing_move_to(move)));
}

static inline Bitboard losing_moved_set(Bitboard set, int from, int to) {
    return (set & ~(bb_of(from) | bb_of(to))) | (set >> from & 1) << to;
}

static inline void losing_promote(Planes *men, Bitboard square, Role role) {
    men->pawns ^= square;
    men->knights |= role == KNIGHT ? square : 0;
    men->diagonal |= role == BISHOP || role == QUEEN ? square : 0;
    men->straight |= role == ROOK || role == QUEEN ? square : 0;
    men->kings |= role == KING ? square : 0;
}

static inline void losing_finish_pawn_move(const LosingBoard *before, LosingMove move,
                                           LosingBoard *after) {
    int from = losing_move_from(move);
    int to = losing_move_to(move);
    if (losing_move_promotion(move) != NO_ROLE) {
        losing_promote(&after->men, bb_of(to), losing_move_promotion(move));
    } else if (to == before->en_passant) {
        Bitboard victim = pawns64_advance(bb_of(to), after->side);
        after->men.pawns ^= victim;
        after->men.colors[after->side] ^= victim;
    } else if ((from ^ to) == 16) {
        int passed = (from + to) / 2;
        Bitboard takers = after->men.pawns & after->men.colors[after->side];
        if (pawns64_attacks(takers, after->side) & bb_of(passed)) {
            after->en_passant = passed;
        }
    }
}

// Makes a legal move. `after` must not be `before`.
ALWAYS_INLINE void losing_board_play(const LosingBoard *before, LosingMove move,
                                     LosingBoard *after) {
    int from = losing_move_from(move);
    int to = losing_move_to(move);
    const Planes *men = &before->men;
    after->men.colors[WHITE] = losing_moved_set(men->colors[WHITE], from, to);
    after->men.colors[BLACK] = losing_moved_set(men->colors[BLACK], from, to);
    after->men.pawns = losing_moved_set(men->pawns, from, to);
    after->men.knights = losing_moved_set(men->knights, from, to);
    after->men.diagonal = losing_moved_set(men->diagonal, from, to);
    after->men.straight = losing_moved_set(men->straight, from, to);
    after->men.kings = losing_moved_set(men->kings, from, to);
    after->side = opponent_of(before->side);
    after->en_passant = NO_SQUARE;
    if (men->pawns & bb_of(from)) {
        losing_finish_pawn_move(before, move, after);
    }
}

// For cold code. In a hot loop, copying the result can cost far more than making the move.
ALWAYS_INLINE LosingBoard losing_board_after(const LosingBoard *before, LosingMove move) {
    LosingBoard after;
    losing_board_play(before, move, &after);
    return after;
}

// The position's hash key, in place of a Zobrist key. A copy-make board of 64 bytes is hashed whole
// with XXH3, so making a move need not find out which pieces move and are taken, and the many
// positions that are never looked up pay nothing for a key.
ALWAYS_INLINE uint64_t losing_key(const LosingBoard *board) {
    return XXH3_64bits(board, sizeof *board);
}
