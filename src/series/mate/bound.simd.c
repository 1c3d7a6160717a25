// The game is relaxed: all pieces move at once, and each stays on every square that it has been
// on. Whatever could have moved or been taken is out of the way.
#include "series/mate/bound.h"

#include "rules/series/attacks.h"
#include "rules/series/castling.h"

typedef struct Spread {
    Bits256 pawns;
    Bits256 knights;
    Bits256 sliders[2]; // straight, then diagonal
    Bits256 queens;     // these change between the two
    Bits256 king;
    Bits256 obstacles;
} Spread;

ALWAYS_INLINE Bits256 slide(Bits256 sliders, Bits256 obstacles, bool diagonally) {
    Bits256 attacked = BITS256_NONE;
#pragma GCC unroll 4
    for (int direction = diagonally; direction < DIRECTION_COUNT; direction += 2) {
        attacked = bits256_or(
            attacked, bits256_slide(sliders, bits256_not(obstacles), LINE_STEPS[direction]));
    }
    return attacked;
}

ALWAYS_INLINE Bits256 widen(Bits256 *squares, Bits256 more, Bits256 inside) {
    *squares = bits256_or(*squares, bits256_and(more, inside));
    return *squares;
}

ALWAYS_INLINE Bits256 spread_pawns(Spread *spread, const SeriesBoard *board) {
    Color side = board->side;
    Bits256 ahead = pawns256_advance(spread->pawns, side);
    Bits256 pushes = bits256_without(ahead, spread->obstacles);
    Bits256 leaps = pawns256_advance(bits256_and(pushes, rank256(side == WHITE ? 2 : 5)), side);
    Bits256 captures = bits256_and(bits256_beside(ahead, 1), board->men.colors[opponent_of(side)]);
    return widen(
        &spread->pawns,
        bits256_or(bits256_or(pushes, bits256_without(leaps, spread->obstacles)), captures),
        series_inside(board));
}

ALWAYS_INLINE bool has_grown(const Spread *now, const Spread *before) {
    Bits256 news = bits256_without(before->obstacles, now->obstacles);
    news = bits256_or(news, bits256_without(now->pawns, before->pawns));
    news = bits256_or(news, bits256_without(now->knights, before->knights));
    news = bits256_or(news, bits256_without(now->sliders[0], before->sliders[0]));
    news = bits256_or(news, bits256_without(now->sliders[1], before->sliders[1]));
    news = bits256_or(news, bits256_without(now->queens, before->queens));
    return bits256_any(bits256_or(news, bits256_without(now->king, before->king)));
}

// Returns whether anything has changed.
ALWAYS_INLINE bool spread_once(Spread *spread, const SeriesBoard *board) {
    const Spread before = *spread;
    Bits256 inside = series_inside(board);
    Bits256 reached = spread_pawns(spread, board);
    Bits256 promoted = bits256_and(reached, promotion_rank256(board->side));
    Bits256 queen_moves = bits256_or(slide(before.queens, before.obstacles, false),
                                     slide(before.queens, before.obstacles, true));
    reached =
        bits256_or(reached, widen(&spread->queens, bits256_or(queen_moves, promoted), inside));
    reached = bits256_or(
        reached,
        widen(&spread->knights, bits256_or(knights256_attacks(before.knights), promoted), inside));
    reached = bits256_or(reached, widen(&spread->sliders[0],
                                        slide(before.sliders[0], before.obstacles, false), inside));
    reached = bits256_or(reached, widen(&spread->sliders[1],
                                        slide(before.sliders[1], before.obstacles, true), inside));
    reached = bits256_or(reached, widen(&spread->king, bits256_grow(before.king), inside));
    spread->obstacles = bits256_without(spread->obstacles, reached);
    return has_grown(spread, &before);
}

static Spread spread_of(const SeriesBoard *board) {
    Color side = board->side;
    Spread spread = {series_men_of(board, side, PAWN),
                     series_men_of(board, side, KNIGHT),
                     {series_men_of(board, side, ROOK), series_men_of(board, side, BISHOP)},
                     series_men_of(board, side, QUEEN),
                     series_men_of(board, side, KING),
                     series_occupied(board)};
    for (int i = 0; i < CASTLING_COUNT; i++) {
        if (board->castling & CASTLINGS[i].right && CASTLINGS[i].color == side) {
            bits256_add(&spread.king, CASTLINGS[i].king.to);
            bits256_add(&spread.sliders[0], CASTLINGS[i].rook.to);
        }
    }
    return spread;
}

// A flight that is not attacked is closed only if stepping there would uncover a forbidden check.
ALWAYS_INLINE bool king_may_uncover_check(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Bits256 aligned = BITS256_NONE;
    FOR_EACH_DIRECTION(direction) {
        aligned = bits256_or(aligned, bits256_and(tables256.rays[board->kings[enemy]][direction],
                                                  *series_sliders(board, direction)));
    }
    return board->rules->early_check != EARLY_CHECK_ENDS_SERIES &&
           bits256_meet(aligned, board->men.colors[enemy]);
}

ALWAYS_INLINE bool may_check_and_cover(const Spread *spread, const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[enemy];
    Bits256 obstacles = bits256_without(spread->obstacles, tables256.square[king]);
    Bits256 attacked = bits256_or(pawns256_attacks(spread->pawns, board->side),
                                  knights256_attacks(spread->knights));
    attacked = bits256_or(attacked,
                          slide(bits256_or(spread->sliders[0], spread->queens), obstacles, false));
    attacked = bits256_or(attacked,
                          slide(bits256_or(spread->sliders[1], spread->queens), obstacles, true));
    Bits256 flights = bits256_without(bits256_and(tables256.king[king], series_inside(board)),
                                      board->men.colors[enemy]);
    flights = bits256_without(flights, bits256_or(attacked, bits256_grow(spread->king)));
    return bits256_has(&attacked, king) && (!bits256_any(flights) || king_may_uncover_check(board));
}

bool bound_allows_mate(const SeriesBoard *board, int moves) {
    if (board->played == 0 && board->en_passant) {
        return true;
    }
    Spread spread = spread_of(board);
    while (moves > 0 && spread_once(&spread, board)) {
        moves--;
    }
    return may_check_and_cover(&spread, board);
}
