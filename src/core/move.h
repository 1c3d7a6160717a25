// Squares and moves. Every board is numbered as if it were 16 wide, from a1 = 0.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "core/limits.h"
#include "core/piece.h"

typedef int Square;

enum { NO_SQUARE = -1, SQUARE_COUNT = 256, RANK_STEP = 16 };

static inline Square square_at(int file, int rank) {
    return rank * RANK_STEP + file;
}

static inline int file_of(Square square) {
    return square & 15;
}

static inline int rank_of(Square square) {
    return square >> 4;
}

// From a pawn's square to the one ahead of it.
static inline int pawn_step(Color color) {
    return color == WHITE ? RANK_STEP : -RANK_STEP;
}

// In king's steps.
static inline int square_distance(Square a, Square b) {
    return max_int(abs(file_of(a) - file_of(b)), abs(rank_of(a) - rank_of(b)));
}

typedef struct SquareName {
    char text[4];
} SquareName;

// "a1" to "p16".
static inline SquareName square_name(Square square) {
    char file = (char)('a' + file_of(square));
    int rank = rank_of(square) + 1;
    char units = (char)('0' + rank % 10);
    return rank < 10 ? (SquareName){{file, units}} : (SquareName){{file, '1', units}};
}

typedef struct Move {
    uint8_t from;
    uint8_t to;
    uint8_t promotion; // a Role
} Move;

static inline Move move_of(Square from, Square to, Role promotion) {
    return (Move){(uint8_t)from, (uint8_t)to, (uint8_t)promotion};
}

static inline bool move_equals(Move a, Move b) {
    return a.from == b.from && a.to == b.to && a.promotion == b.promotion;
}

static inline void move_swap(Move *a, Move *b) {
    Move kept = *a;
    *a = *b;
    *b = kept;
}

static inline bool moves_have(const Move *moves, int count, Move move) {
    for (int i = 0; i < count; i++) {
        if (move_equals(moves[i], move)) {
            return true;
        }
    }
    return false;
}

typedef struct MoveList {
    int count;
    Move moves[MAX_MOVES];
} MoveList;

static inline bool move_list_has(const MoveList *list, Move move) {
    return moves_have(list->moves, list->count, move);
}
