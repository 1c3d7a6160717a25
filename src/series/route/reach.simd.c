#include "series/route/reach.h"

void reach_start(Reach *reach, const Terrain *terrain, Square excluded) {
    const SeriesBoard *board = terrain->board;
    Bits256 absent = excluded == NO_SQUARE ? BITS256_NONE : tables256.square[excluded];
    reach->terrain = terrain;
    reach->excluded = excluded;
    reach->depth = 0;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        reach->within[0].squares[role] =
            bits256_without(series_men_of(board, board->side, role), absent);
    }
}

// Those who waited move now, and those who meet an own piece wait for the next layer.
ALWAYS_INLINE Bits256 take_turns(Reach *reach, Bits256 *waiting, Bits256 waited, Bits256 attacked) {
    *waiting = bits256_and(attacked, reach->terrain->movable);
    return bits256_or(waited, bits256_and(attacked, reach->terrain->landings));
}

ALWAYS_INLINE Bits256 waiting_of(const Reach *reach, Role role, int direction) {
    return reach->depth > 0 ? reach->waiting[role][direction] : BITS256_NONE;
}

ALWAYS_INLINE Bits256 step(Reach *reach, Role role, Bits256 attacked) {
    return take_turns(reach, &reach->waiting[role][0], waiting_of(reach, role, 0), attacked);
}

ALWAYS_INLINE Bits256 slide(Reach *reach, Role role, Bits256 from) {
    Bits256 reached = BITS256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (!role_slides(role, direction_is_diagonal(direction))) {
            continue;
        }
        if (!bits256_any(from)) {
            reach->waiting[role][direction] = BITS256_NONE;
            continue;
        }
        Bits256 waited = waiting_of(reach, role, direction);
        Bits256 attacked = terrain_slide(reach->terrain, bits256_or(from, waited), direction);
        reached = bits256_or(reached,
                             take_turns(reach, &reach->waiting[role][direction], waited, attacked));
    }
    return reached;
}

ALWAYS_INLINE Bits256 advance_pawns(Reach *reach, Bits256 pawns) {
    const Terrain *terrain = reach->terrain;
    Color side = terrain->board->side;
    Bits256 enemies = terrain->board->men.colors[opponent_of(side)];
    Bits256 third_rank = rank256(side == WHITE ? 2 : 5);
    Bits256 ahead = pawns256_advance(pawns, side);
    Bits256 halfway = bits256_without(bits256_and(ahead, third_rank), terrain->occupied);
    Bits256 pushes = bits256_without(bits256_or(ahead, pawns256_advance(halfway, side)), enemies);
    return step(reach, PAWN, bits256_or(pushes, bits256_and(bits256_beside(ahead, 1), enemies)));
}

void reach_extend(Reach *reach) {
    const Terrain *terrain = reach->terrain;
    const Bits256 *before = reach->within[reach->depth].squares;
    Bits256 from[ROLE_COUNT];
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        from[role] = bits256_without(before[role], terrain->barred[role]);
    }
    Bits256 *after = reach->within[reach->depth + 1].squares;
    Bits256 promoted = BITS256_NONE;
    after[PAWN] = before[PAWN];
    if (bits256_any(before[PAWN])) {
        Bits256 last_rank = promotion_rank256(terrain->board->side);
        after[PAWN] =
            bits256_or(before[PAWN], advance_pawns(reach, bits256_without(from[PAWN], last_rank)));
        promoted = bits256_and(after[PAWN], last_rank);
    }
    after[KNIGHT] = step(reach, KNIGHT, knights256_attacks(from[KNIGHT]));
    after[BISHOP] = slide(reach, BISHOP, from[BISHOP]);
    after[ROOK] = slide(reach, ROOK, from[ROOK]);
    after[QUEEN] = slide(reach, QUEEN, from[QUEEN]);
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        after[role] = bits256_or(after[role], bits256_or(before[role], promoted));
    }
    Bits256 safe_steps = bits256_without(bits256_grow(from[KING]), terrain->barred[KING]);
    after[KING] = bits256_or(before[KING], step(reach, KING, safe_steps));
    reach->depth++;
}
