#include "series/route/terrain.h"

enum { MAX_MEN_FOR_A_TRAVELLING_KING = 32 };

ALWAYS_INLINE void find_open_runs(Terrain *terrain) {
    FOR_EACH_DIRECTION(direction) {
        Bits256 open = bits256_not(terrain->occupied);
#pragma GCC unroll 4
        for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
            terrain->open[direction][doubling] = open;
            Step leap = step_times(LINE_STEPS[direction], 1 << doubling);
            open = bits256_and(open, bits256_shift(open, leap));
        }
    }
}

ALWAYS_INLINE Bits256 find_movable(const Terrain *terrain) {
    const SeriesBoard *board = terrain->board;
    const SeriesMen *men = &board->men;
    Bits256 beside = bits256_beside(terrain->landings, 1);
    Bits256 straight = bits256_or(beside, bits256_above_and_below(terrain->landings, 1));
    Bits256 sliders = bits256_or(bits256_and(men->straight, straight),
                                 bits256_and(men->diagonal, bits256_above_and_below(beside, 1)));
    Bits256 behind_empty =
        pawns256_advance(bits256_not(terrain->occupied), opponent_of(board->side));
    Bits256 steppers = bits256_or(bits256_and(men->knights, knights256_attacks(terrain->landings)),
                                  bits256_and(men->pawns, behind_empty));
    Bits256 king = tables256.square[board->kings[board->side]];
    return bits256_and(terrain->own, bits256_or(bits256_or(sliders, steppers), king));
}

ALWAYS_INLINE void find_checks(Terrain *terrain) {
    const SeriesBoard *board = terrain->board;
    Color enemy = opponent_of(board->side);
    Square king = terrain->enemy_king;
    Bits256 *checks = terrain->checks;
    checks[PAWN] = tables256.pawn[enemy][king];
    checks[KNIGHT] = tables256.knight[king];
    checks[BISHOP] = attacks256_lines(king, terrain->occupied, true);
    checks[ROOK] = attacks256_lines(king, terrain->occupied, false);
    checks[QUEEN] = bits256_or(checks[BISHOP], checks[ROOK]);
    checks[NO_ROLE] = checks[KING] = BITS256_NONE;
    terrain->enemy_shields = series_shields(board, enemy);
    terrain->own_shields = series_shields(board, board->side);
    Bits256 stuck =
        bits256_and(terrain->own, bits256_or(terrain->enemy_shields, terrain->own_shields));
    for (Role role = PAWN; role < KING; role++) {
        terrain->barred[role] = bits256_or(checks[role], stuck);
    }
    terrain->barred[KING] = terrain->king_travels ? series_attacked_by(board, enemy) : BITS256_ALL;
    terrain->movable = bits256_without(find_movable(terrain), stuck);
}

void terrain_survey(Terrain *terrain, const SeriesBoard *board) {
    terrain->board = board;
    terrain->enemy_king = board->kings[opponent_of(board->side)];
    terrain->own = board->men.colors[board->side];
    terrain->king_travels = bits256_count(terrain->own) <= MAX_MEN_FOR_A_TRAVELLING_KING;
    terrain->occupied = series_occupied(board);
    terrain->landings = bits256_without(
        series_inside(board), bits256_or(terrain->own, tables256.square[terrain->enemy_king]));
    find_open_runs(terrain);
    find_checks(terrain);
}
