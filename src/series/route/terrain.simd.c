#include "series/route/terrain.h"

enum { MAX_MEN_FOR_A_TRAVELLING_KING = 32 };

ALWAYS_INLINE void find_open_runs(Terrain *terrain) {
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 open = bb256_not(terrain->occupied);
#pragma GCC unroll 4
        for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
            terrain->open[direction][doubling] = open;
            Step leap = step_times(LINE_STEPS[direction], 1 << doubling);
            open = bb256_and(open, bb256_shift(open, leap));
        }
    }
}

ALWAYS_INLINE Bitboard256 find_movable(const Terrain *terrain) {
    const SeriesBoard *board = terrain->board;
    const SeriesMen *men = &board->men;
    Bitboard256 beside = bb256_beside(terrain->landings, 1);
    Bitboard256 straight = bb256_or(beside, bb256_above_and_below(terrain->landings, 1));
    Bitboard256 sliders = bb256_or(bb256_and(men->straight, straight),
                                   bb256_and(men->diagonal, bb256_above_and_below(beside, 1)));
    Bitboard256 behind_empty =
        pawns256_advance(bb256_not(terrain->occupied), opponent_of(board->side));
    Bitboard256 steppers = bb256_or(bb256_and(men->knights, knights256_attacks(terrain->landings)),
                                    bb256_and(men->pawns, behind_empty));
    Bitboard256 king = tables256.square[board->kings[board->side]];
    return bb256_and(terrain->own, bb256_or(bb256_or(sliders, steppers), king));
}

ALWAYS_INLINE void find_checks(Terrain *terrain) {
    const SeriesBoard *board = terrain->board;
    Color enemy = opponent_of(board->side);
    Square king = terrain->enemy_king;
    Bitboard256 *checks = terrain->checks;
    checks[PAWN] = tables256.pawn[enemy][king];
    checks[KNIGHT] = tables256.knight[king];
    checks[BISHOP] = attacks256_lines(king, terrain->occupied, true);
    checks[ROOK] = attacks256_lines(king, terrain->occupied, false);
    checks[QUEEN] = bb256_or(checks[BISHOP], checks[ROOK]);
    checks[NO_ROLE] = checks[KING] = BB256_NONE;
    terrain->enemy_shields = series_shields(board, enemy);
    terrain->own_shields = series_shields(board, board->side);
    Bitboard256 stuck =
        bb256_and(terrain->own, bb256_or(terrain->enemy_shields, terrain->own_shields));
    for (Role role = PAWN; role < KING; role++) {
        terrain->barred[role] = bb256_or(checks[role], stuck);
    }
    terrain->barred[KING] = terrain->king_travels ? series_attacked_by(board, enemy) : BB256_ALL;
    terrain->movable = bb256_without(find_movable(terrain), stuck);
}

void terrain_survey(Terrain *terrain, const SeriesBoard *board) {
    terrain->board = board;
    terrain->enemy_king = board->kings[opponent_of(board->side)];
    terrain->own = board->men.colors[board->side];
    terrain->king_travels = bb256_count(terrain->own) <= MAX_MEN_FOR_A_TRAVELLING_KING;
    terrain->occupied = series_occupied(board);
    terrain->landings = bb256_without(
        series_inside(board), bb256_or(terrain->own, tables256.square[terrain->enemy_king]));
    find_open_runs(terrain);
    find_checks(terrain);
}
