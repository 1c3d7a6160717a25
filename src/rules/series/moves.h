// The moves that are legal in chess, found for all pieces at once and parted by whether they check.
#pragma once

#include "rules/series/board.h"

enum {
    MOVE_SET_PARTS = 2 * DIRECTION_COUNT,
    // Two pawns may take on a square, and on the last rank each has four choices.
    MAX_LISTED_MOVES = 192,
};

// Target squares by direction: first the eight lines, with the king's steps, then the eight jumps.
// Within a direction a square has at most one mover, so a square stands for a move.
typedef struct MoveSet {
    Bits256 targets[MOVE_SET_PARTS];
    int count; // the listed moves included
    int listed_count;
    Move listed[MAX_LISTED_MOVES]; // pawns' moves and castling
} MoveSet;

typedef struct ChessMoves {
    MoveSet quiet; // those that give no check, captures included
    MoveSet checks;
} ChessMoves;

SIMD_DECLARE(void, series_chess_moves, const SeriesBoard *board, ChessMoves *moves);

static inline void series_chess_moves(const SeriesBoard *board, ChessMoves *moves) {
    SIMD_CHOOSE(series_chess_moves)(board, moves);
}

static inline void move_set_keep_target(MoveSet *set, Square to) {
    int kept = 0;
    for (int i = 0; i < set->listed_count; i++) {
        if (set->listed[i].to == to) {
            set->listed[kept++] = set->listed[i];
        }
    }
    set->count = set->listed_count = kept;
    for (int part = 0; part < MOVE_SET_PARTS; part++) {
        set->count += bits256_has(&set->targets[part], to);
        set->targets[part] = bits256_and(set->targets[part], tables256.square[to]);
    }
}

// Walks through a MoveSet without listing it.
typedef struct MoveCursor {
    const MoveSet *set;
    Bits256 occupied;
    int remaining;
    int word; // counted through the whole set
    uint64_t bits;
} MoveCursor;

static inline MoveCursor move_cursor_of(const SeriesBoard *board, const MoveSet *set) {
    return (MoveCursor){set, series_occupied(board), set->count, -1, 0};
}

static inline Square move_cursor_origin(const MoveCursor *cursor, Square to) {
    int part = cursor->word / 4;
    if (part >= DIRECTION_COUNT) {
        Step jump = KNIGHT_STEPS[part - DIRECTION_COUNT];
        return to - square_at(jump.files, jump.ranks);
    }
    int offset = square_at(LINE_STEPS[part].files, LINE_STEPS[part].ranks);
    Square from = to - offset;
    while (!bits256_has(&cursor->occupied, from)) {
        from -= offset;
    }
    return from;
}

// False when no move is left.
static inline bool move_cursor_next(MoveCursor *cursor, Move *move) {
    if (cursor->remaining == 0) {
        return false;
    }
    if (--cursor->remaining < cursor->set->listed_count) {
        *move = cursor->set->listed[cursor->remaining];
        return true;
    }
    while (!cursor->bits) {
        cursor->word++;
        cursor->bits = cursor->set->targets[cursor->word / 4].words[cursor->word % 4];
    }
    Square to = 64 * (cursor->word % 4) + __builtin_ctzll(cursor->bits);
    cursor->bits &= cursor->bits - 1;
    *move = move_of(move_cursor_origin(cursor, to), to, NO_ROLE);
    return true;
}

// Removes the move that a cursor over this set has just given. It must not be a listed one.
static inline void move_set_drop(MoveSet *set, const MoveCursor *cursor, Move move) {
    bits256_remove(&set->targets[cursor->word / 4], move.to);
    set->count--;
}
