// What the pieces of the side to move meet on their way. The opponent stands still for a whole
// series, so a journey of several moves can be planned on one board.
#pragma once

#include "rules/series/attacks.h"

enum { DOUBLINGS = 4 };

typedef struct Terrain {
    const SeriesBoard *board;
    Square enemy_king;
    bool king_travels; // in a large army the king is left at home
    Bitboard256 own;
    Bitboard256 occupied;
    Bitboard256 landings;           // empty squares, and pieces that can be taken
    Bitboard256 movable;            // own pieces that could make way
    Bitboard256 enemy_shields;      // of the enemy king, and of either colour
    Bitboard256 own_shields;        // likewise, of the mover's king
    Bitboard256 checks[ROLE_COUNT]; // from where a role gives check
    Bitboard256 barred[ROLE_COUNT]; // from where it cannot travel on
    Bitboard256 open[DIRECTION_COUNT]
                    [DOUBLINGS]; // squares that end a run of 1, 2, 4 or 8 empty ones
} Terrain;

#define terrain_survey SIMD_NAME(terrain_survey)
void terrain_survey(Terrain *terrain, const SeriesBoard *board);

// As bb256_slide, with the work that depends only on the board done once.
ALWAYS_INLINE Bitboard256 terrain_slide(const Terrain *terrain, Bitboard256 sliders,
                                        int direction) {
    Step step = LINE_STEPS[direction];
#pragma GCC unroll 4
    for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
        Bitboard256 moved = bb256_shift(sliders, step_times(step, 1 << doubling));
        sliders = bb256_or(sliders, bb256_and(terrain->open[direction][doubling], moved));
    }
    return bb256_shift(sliders, step);
}
