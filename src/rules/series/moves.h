// Generates the moves that are legal in ordinary chess, with checks apart from the rest. Whether a
// check is allowed at this point of the series is for legality.h to say.
#pragma once

#include "rules/series/board.h"

enum {
    MOVE_SET_PARTS = 2 * DIRECTION_COUNT,
    // Two pawns may take on a square, and on the last rank each has four choices.
    MAX_LISTED_MOVES = 192,
};

// Moves as bitboards of target squares, one for each direction: first the eight lines, with the
// king's steps, then the eight knight's jumps. Within a direction only one piece can reach a
// square, so a set bit stands for one move.
typedef struct MoveSet {
    Bitboard256 targets[MOVE_SET_PARTS];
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

static inline void move_set_keep_targets(MoveSet *set, Bitboard256 targets) {
    int kept = 0;
    for (int i = 0; i < set->listed_count; i++) {
        if (bb256_has(&targets, set->listed[i].to)) {
            set->listed[kept++] = set->listed[i];
        }
    }
    set->count = set->listed_count = kept;
    for (int part = 0; part < MOVE_SET_PARTS; part++) {
        set->targets[part] = bb256_and(set->targets[part], targets);
        set->count += bb256_count(set->targets[part]);
    }
}

// Iterates over a MoveSet without making a list of it.
typedef struct MoveCursor {
    const MoveSet *set;
    Bitboard256 occupied;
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
    while (!bb256_has(&cursor->occupied, from)) {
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
    Bitboard256 *targets = &set->targets[cursor->word / 4];
    *targets = bb256_without(*targets, tables256.square[move.to]);
    set->count--;
}

// The move's origin must hold a piece of the side to move.
static inline bool move_set_has(const SeriesBoard *board, const MoveSet *set, Move move) {
    if (moves_have(set->listed, set->listed_count, move)) {
        return true;
    }
    int part = tables256.direction[move.from][move.to];
    for (int jump = 0; jump < DIRECTION_COUNT; jump++) {
        if (file_of(move.to) - file_of(move.from) == KNIGHT_STEPS[jump].files &&
            rank_of(move.to) - rank_of(move.from) == KNIGHT_STEPS[jump].ranks) {
            part = DIRECTION_COUNT + jump;
        }
    }
    return part != NO_DIRECTION && move.promotion == NO_ROLE &&
           bb256_has(&set->targets[part], move.to) &&
           !bb256_meet(squares256_between(move.from, move.to), series_occupied(board));
}
