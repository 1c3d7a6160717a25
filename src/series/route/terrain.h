// What the pieces of the side to move meet on their way. The opponent stands still for a whole
// series, so a journey of several moves can be planned on one board.
#pragma once

#include "rules/series/attacks.h"

enum { DOUBLINGS = 4 };

typedef struct Terrain {
    const SeriesBoard *board;
    Square enemy_king;
    bool king_travels; // in a large army the king is left at home
    Bits256 own;
    Bits256 occupied;
    Bits256 landings;                         // empty squares, and pieces that can be taken
    Bits256 movable;                          // own pieces that could make way
    Bits256 enemy_shields;                    // of the enemy king, and of either colour
    Bits256 own_shields;                      // likewise, of the mover's king
    Bits256 checks[ROLE_COUNT];               // from where a role gives check
    Bits256 barred[ROLE_COUNT];               // from where it cannot travel on
    Bits256 open[DIRECTION_COUNT][DOUBLINGS]; // squares that end a run of 1, 2, 4 or 8 empty ones
} Terrain;

#define terrain_survey SIMD_NAME(terrain_survey)
void terrain_survey(Terrain *terrain, const SeriesBoard *board);

// As bits256_slide, with the work that depends only on the board done once.
ALWAYS_INLINE Bits256 terrain_slide(const Terrain *terrain, Bits256 sliders, int direction) {
    Step step = LINE_STEPS[direction];
#pragma GCC unroll 4
    for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
        Bits256 moved = bits256_shift(sliders, step_times(step, 1 << doubling));
        sliders = bits256_or(sliders, bits256_and(terrain->open[direction][doubling], moved));
    }
    return bits256_shift(sliders, step);
}
