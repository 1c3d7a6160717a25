// The game is relaxed: all pieces move at once, and each stays on every square that it has been
// on. Whatever could have moved or been taken is out of the way.
#include "series/mate/bound.h"

#include "rules/series/attacks.h"
#include "rules/series/castling.h"

typedef struct Spread {
    Bitboard256 pawns;
    Bitboard256 knights;
    Bitboard256 sliders[2]; // straight, then diagonal
    Bitboard256 queens;     // these change between the two
    Bitboard256 king;
    Bitboard256 obstacles;
} Spread;

ALWAYS_INLINE Bitboard256 slide(Bitboard256 sliders, Bitboard256 obstacles, bool diagonally) {
    Bitboard256 attacked = BB256_NONE;
#pragma GCC unroll 4
    for (int direction = diagonally; direction < DIRECTION_COUNT; direction += 2) {
        attacked =
            bb256_or(attacked, bb256_slide(sliders, bb256_not(obstacles), LINE_STEPS[direction]));
    }
    return attacked;
}

ALWAYS_INLINE Bitboard256 widen(Bitboard256 *squares, Bitboard256 more, Bitboard256 inside) {
    *squares = bb256_or(*squares, bb256_and(more, inside));
    return *squares;
}

ALWAYS_INLINE Bitboard256 spread_pawns(Spread *spread, const SeriesBoard *board) {
    Color side = board->side;
    Bitboard256 ahead = pawns256_advance(spread->pawns, side);
    Bitboard256 pushes = bb256_without(ahead, spread->obstacles);
    Bitboard256 leaps = pawns256_advance(bb256_and(pushes, rank256(side == WHITE ? 2 : 5)), side);
    Bitboard256 captures = bb256_and(bb256_beside(ahead, 1), board->men.colors[opponent_of(side)]);
    return widen(&spread->pawns,
                 bb256_or(bb256_or(pushes, bb256_without(leaps, spread->obstacles)), captures),
                 series_inside(board));
}

ALWAYS_INLINE bool has_grown(const Spread *now, const Spread *before) {
    Bitboard256 news = bb256_without(before->obstacles, now->obstacles);
    news = bb256_or(news, bb256_without(now->pawns, before->pawns));
    news = bb256_or(news, bb256_without(now->knights, before->knights));
    news = bb256_or(news, bb256_without(now->sliders[0], before->sliders[0]));
    news = bb256_or(news, bb256_without(now->sliders[1], before->sliders[1]));
    news = bb256_or(news, bb256_without(now->queens, before->queens));
    return bb256_any(bb256_or(news, bb256_without(now->king, before->king)));
}

// Returns whether anything has changed.
ALWAYS_INLINE bool spread_once(Spread *spread, const SeriesBoard *board) {
    const Spread before = *spread;
    Bitboard256 inside = series_inside(board);
    Bitboard256 reached = spread_pawns(spread, board);
    Bitboard256 promoted = bb256_and(reached, promotion_rank256(board->side));
    Bitboard256 queen_moves = bb256_or(slide(before.queens, before.obstacles, false),
                                       slide(before.queens, before.obstacles, true));
    reached = bb256_or(reached, widen(&spread->queens, bb256_or(queen_moves, promoted), inside));
    reached =
        bb256_or(reached, widen(&spread->knights,
                                bb256_or(knights256_attacks(before.knights), promoted), inside));
    reached = bb256_or(reached, widen(&spread->sliders[0],
                                      slide(before.sliders[0], before.obstacles, false), inside));
    reached = bb256_or(reached, widen(&spread->sliders[1],
                                      slide(before.sliders[1], before.obstacles, true), inside));
    reached = bb256_or(reached, widen(&spread->king, bb256_grow(before.king), inside));
    spread->obstacles = bb256_without(spread->obstacles, reached);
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
            bb256_add(&spread.king, CASTLINGS[i].king.to);
            bb256_add(&spread.sliders[0], CASTLINGS[i].rook.to);
        }
    }
    return spread;
}

// A flight that is not attacked is closed only if stepping there would uncover a forbidden check.
ALWAYS_INLINE bool king_may_uncover_check(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Bitboard256 aligned = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        aligned = bb256_or(aligned, bb256_and(tables256.rays[board->kings[enemy]][direction],
                                              *series_sliders(board, direction)));
    }
    return board->rules->early_check != EARLY_CHECK_ENDS_SERIES &&
           bb256_meet(aligned, board->men.colors[enemy]);
}

ALWAYS_INLINE bool may_check_and_cover(const Spread *spread, const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[enemy];
    Bitboard256 obstacles = bb256_without(spread->obstacles, tables256.square[king]);
    Bitboard256 attacked =
        bb256_or(pawns256_attacks(spread->pawns, board->side), knights256_attacks(spread->knights));
    attacked =
        bb256_or(attacked, slide(bb256_or(spread->sliders[0], spread->queens), obstacles, false));
    attacked =
        bb256_or(attacked, slide(bb256_or(spread->sliders[1], spread->queens), obstacles, true));
    Bitboard256 flights = bb256_without(bb256_and(tables256.king[king], series_inside(board)),
                                        board->men.colors[enemy]);
    flights = bb256_without(flights, bb256_or(attacked, bb256_grow(spread->king)));
    return bb256_has(&attacked, king) && (!bb256_any(flights) || king_may_uncover_check(board));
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
