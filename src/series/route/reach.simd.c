#include "series/route/reach.h"

void reach_start(Reach *reach, const Terrain *terrain, Square excluded) {
    const SeriesBoard *board = terrain->board;
    Bitboard256 absent = excluded == NO_SQUARE ? BB256_NONE : tables256.square[excluded];
    reach->terrain = terrain;
    reach->excluded = excluded;
    reach->depth = 0;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        reach->within[0].squares[role] =
            bb256_without(series_men_of(board, board->side, role), absent);
    }
}

// Those who waited move now, and those who meet an own piece wait for the next layer.
ALWAYS_INLINE Bitboard256 take_turns(Reach *reach, Bitboard256 *waiting, Bitboard256 waited,
                                     Bitboard256 attacked) {
    *waiting = bb256_and(attacked, reach->terrain->movable);
    return bb256_or(waited, bb256_and(attacked, reach->terrain->landings));
}

ALWAYS_INLINE Bitboard256 waiting_of(const Reach *reach, Role role, int direction) {
    return reach->depth > 0 ? reach->waiting[role][direction] : BB256_NONE;
}

ALWAYS_INLINE Bitboard256 step(Reach *reach, Role role, Bitboard256 attacked) {
    return take_turns(reach, &reach->waiting[role][0], waiting_of(reach, role, 0), attacked);
}

ALWAYS_INLINE Bitboard256 slide(Reach *reach, Role role, Bitboard256 from) {
    Bitboard256 reached = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (!role_slides(role, direction_is_diagonal(direction))) {
            continue;
        }
        if (!bb256_any(from)) {
            reach->waiting[role][direction] = BB256_NONE;
            continue;
        }
        Bitboard256 waited = waiting_of(reach, role, direction);
        Bitboard256 attacked = terrain_slide(reach->terrain, bb256_or(from, waited), direction);
        reached = bb256_or(reached,
                           take_turns(reach, &reach->waiting[role][direction], waited, attacked));
    }
    return reached;
}

ALWAYS_INLINE Bitboard256 advance_pawns(Reach *reach, Bitboard256 pawns) {
    const Terrain *terrain = reach->terrain;
    Color side = terrain->board->side;
    Bitboard256 enemies = terrain->board->men.colors[opponent_of(side)];
    Bitboard256 third_rank = rank256(side == WHITE ? 2 : 5);
    Bitboard256 ahead = pawns256_advance(pawns, side);
    Bitboard256 halfway = bb256_without(bb256_and(ahead, third_rank), terrain->occupied);
    Bitboard256 pushes = bb256_without(bb256_or(ahead, pawns256_advance(halfway, side)), enemies);
    return step(reach, PAWN, bb256_or(pushes, bb256_and(bb256_beside(ahead, 1), enemies)));
}

void reach_extend(Reach *reach) {
    const Terrain *terrain = reach->terrain;
    const Bitboard256 *before = reach->within[reach->depth].squares;
    Bitboard256 from[ROLE_COUNT];
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        from[role] = bb256_without(before[role], terrain->barred[role]);
    }
    Bitboard256 *after = reach->within[reach->depth + 1].squares;
    Bitboard256 promoted = BB256_NONE;
    after[PAWN] = before[PAWN];
    if (bb256_any(before[PAWN])) {
        Bitboard256 last_rank = promotion_rank256(terrain->board->side);
        after[PAWN] =
            bb256_or(before[PAWN], advance_pawns(reach, bb256_without(from[PAWN], last_rank)));
        promoted = bb256_and(after[PAWN], last_rank);
    }
    after[KNIGHT] = step(reach, KNIGHT, knights256_attacks(from[KNIGHT]));
    after[BISHOP] = slide(reach, BISHOP, from[BISHOP]);
    after[ROOK] = slide(reach, ROOK, from[ROOK]);
    after[QUEEN] = slide(reach, QUEEN, from[QUEEN]);
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        after[role] = bb256_or(after[role], bb256_or(before[role], promoted));
    }
    Bitboard256 safe_steps = bb256_without(bb256_grow(from[KING]), terrain->barred[KING]);
    after[KING] = bb256_or(before[KING], step(reach, KING, safe_steps));
    reach->depth++;
}
