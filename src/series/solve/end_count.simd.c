// Estimates the number of ends of a series, as if each man moved on its own. A man that reaches
// a[k] new squares with its kth move is the polynomial 1 + a[1] x + a[2] x^2 + ..., and the ends
// are the terms of the product of all men, up to the length of the series.
//
// The estimate only orders the solver's work, and tells it when to give up. No verdict rests on it.
#include "series/solve/ends.h"

enum { MAX_COUNTED_MOVES = 20, MAX_MAN_MOVES = 8 };

#define COUNTLESS (UINT64_C(1) << 48)

typedef struct EndCount {
    int moves;
    uint64_t terms[MAX_COUNTED_MOVES + 1];
} EndCount;

// The squares that a man first reaches with each move, from index 1. A zero ends them.
typedef struct ManReach {
    int squares[MAX_MAN_MOVES + 2];
} ManReach;

static void multiply(EndCount *count, const ManReach *reach) {
    for (int total = count->moves; total > 0; total--) {
        uint64_t term = count->terms[total];
        for (int own = 1; own <= total && reach->squares[own] > 0; own++) {
            term += count->terms[total - own] * (uint64_t)reach->squares[own];
        }
        count->terms[total] = term < COUNTLESS ? term : COUNTLESS;
    }
}

static ManReach king_reach(const SeriesBoard *board, int moves) {
    Bitboard256 barred = bb256_or(series_attacked_by(board, opponent_of(board->side)),
                                  board->men.colors[board->side]);
    Bitboard256 open = bb256_without(series_inside(board), barred);
    Bitboard256 front = tables256.square[board->kings[board->side]];
    ManReach reach = {{0}};
    for (int move = 1; move <= min_int(moves, MAX_MAN_MOVES) && bb256_any(front); move++) {
        front = bb256_and(bb256_grow(front), open);
        open = bb256_without(open, front);
        reach.squares[move] = bb256_count(front);
    }
    return reach;
}

static ManReach pawn_reach(const SeriesBoard *board, Square square) {
    enum { PROMOTED = 4, AFTER_PROMOTION = 24 };
    int steps = board->side == WHITE ? 7 - rank_of(square) : rank_of(square);
    Bitboard256 ahead =
        attacks256_ray(square, bb256_and(board->men.pawns, series_enemies(board)),
                       tables256.direction[square][square + pawn_step(board->side)]);
    int free_steps =
        bb256_count(bb256_without(bb256_and(ahead, series_inside(board)), board->men.pawns));
    ManReach reach = {{0}};
    for (int move = 1; move <= free_steps; move++) {
        reach.squares[move] = move == steps ? PROMOTED : 1;
    }
    if (free_steps == steps) {
        reach.squares[steps + 1] = reach.squares[steps + 2] = AFTER_PROMOTION;
    }
    return reach;
}

static ManReach piece_reach(const SeriesBoard *board, Square square, Role role) {
    int area = board->rules->size * board->rules->size * 3 / (role == BISHOP ? 8 : 4);
    int squares = bb256_count(series_targets(board, square));
    ManReach reach = {{0}};
    for (int move = 1; move <= MAX_MAN_MOVES && area > 0; move++) {
        reach.squares[move] = squares = clamp_int(squares, 1, area);
        area -= squares;
        squares *= 2;
    }
    return reach;
}

static uint64_t count_ends(const SeriesBoard *board, int moves, int men_lost) {
    EndCount count = {min_int(moves, MAX_COUNTED_MOVES), {1}};
    ManReach reach = king_reach(board, moves);
    multiply(&count, &reach);
    for (Role role = QUEEN; role >= PAWN && count.terms[count.moves] < COUNTLESS; role--) {
        FOR_EACH_SQUARE(square, series_men_of(board, board->side, role)) {
            if (men_lost-- <= 0) {
                reach = role == PAWN ? pawn_reach(board, square) : piece_reach(board, square, role);
                multiply(&count, &reach);
            }
        }
    }
    uint64_t ends = 0;
    for (int total = 0; total <= count.moves; total++) {
        ends += count.terms[total];
    }
    return ends;
}

uint64_t SIMD_NAME(ends_estimate)(const SeriesBoard *board) {
    int moves = series_moves_left(board);
    if (!series_is_attacked(board, board->kings[board->side], opponent_of(board->side))) {
        return count_ends(board, moves, 0);
    }
    ChessMoves escapes;
    series_chess_moves(board, &escapes);
    return (uint64_t)escapes.checks.count +
           (uint64_t)escapes.quiet.count * count_ends(board, moves - 1, 0);
}

uint64_t SIMD_NAME(ends_estimate_fewest_replies)(const SeriesBoard *board) {
    SeriesBoard turned = *board;
    series_count_move(&turned, true);
    return count_ends(&turned, board->series, series_moves_left(board));
}
