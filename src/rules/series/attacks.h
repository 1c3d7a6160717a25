// Who attacks what on a SeriesBoard.
#pragma once

#include "rules/series/board.h"

// The pieces of both colours that attack a square, were just `occupied` in the way.
ALWAYS_INLINE Bitboard256 series_attackers(const SeriesBoard *board, Square square,
                                           Bitboard256 occupied) {
    const SeriesMen *men = &board->men;
    Bitboard256 pawns = bb256_or(bb256_and(tables256.pawn[BLACK][square], men->colors[WHITE]),
                                 bb256_and(tables256.pawn[WHITE][square], men->colors[BLACK]));
    Bitboard256 kings =
        bb256_or(tables256.square[board->kings[WHITE]], tables256.square[board->kings[BLACK]]);
    Bitboard256 steppers = bb256_or(bb256_and(pawns, men->pawns),
                                    bb256_or(bb256_and(tables256.knight[square], men->knights),
                                             bb256_and(tables256.king[square], kings)));
    Bitboard256 sliders =
        bb256_or(bb256_and(attacks256_lines(square, occupied, false), men->straight),
                 bb256_and(attacks256_lines(square, occupied, true), men->diagonal));
    return bb256_or(steppers, sliders);
}

// The squares that `color` attacks. The other king shields nothing, since it may step aside.
ALWAYS_INLINE Bitboard256 series_attacked_by(const SeriesBoard *board, Color color) {
    Bitboard256 empty = bb256_or(bb256_not(series_occupied(board)),
                                 tables256.square[board->kings[opponent_of(color)]]);
    Bitboard256 men = board->men.colors[color];
    Bitboard256 attacked = bb256_or(tables256.king[board->kings[color]],
                                    pawns256_attacks(bb256_and(men, board->men.pawns), color));
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 sliders = bb256_and(men, *series_sliders(board, direction));
        attacked = bb256_or(attacked, bb256_slide(sliders, empty, LINE_STEPS[direction]));
    }
    return bb256_or(attacked, knights256_attacks(bb256_and(men, board->men.knights)));
}

// Whether the first piece from `from` onwards is one of `color` that attacks back along the line.
ALWAYS_INLINE bool series_is_aimed_at(const SeriesBoard *board, Square from, int direction,
                                      Color color) {
    Bitboard256 sliders = bb256_and(board->men.colors[color], *series_sliders(board, direction));
    if (!bb256_meet(sliders, tables256.rays[from][direction])) {
        return false;
    }
    Square blocker = ray256_blocker(from, series_occupied(board), direction);
    return bb256_meet(sliders, tables256.square[blocker]);
}

// The pieces of either colour that alone shield the king of `color` from a check.
ALWAYS_INLINE Bitboard256 series_shields(const SeriesBoard *board, Color color) {
    Square king = board->kings[color];
    Bitboard256 shields = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        if (blocker != NO_SQUARE &&
            series_is_aimed_at(board, blocker, direction, opponent_of(color))) {
            shields = bb256_or(shields, tables256.square[blocker]);
        }
    }
    return shields;
}

ALWAYS_INLINE bool series_is_attacked(const SeriesBoard *board, Square square, Color by) {
    return bb256_meet(series_attackers(board, square, series_occupied(board)),
                      board->men.colors[by]);
}

// Only progressive chess has pawns.
static inline bool square_promotes(Square square) {
    return rank_of(square) == 0 || rank_of(square) == 7;
}

ALWAYS_INLINE Bitboard256 promotion_rank256(Color color) {
    return rank256(color == WHITE ? 7 : 0);
}

// Where a pawn of the side to move can go, en passant aside, if its king allows.
ALWAYS_INLINE Bitboard256 series_pawn_targets(const SeriesBoard *board, Square from) {
    Color side = board->side;
    Bitboard256 occupied = series_occupied(board);
    Bitboard256 targets =
        bb256_and(tables256.pawn[side][from], board->men.colors[opponent_of(side)]);
    Square ahead = from + pawn_step(side);
    if (!bb256_has(&occupied, ahead)) {
        targets = bb256_or(targets, tables256.square[ahead]);
        if (rank_of(from) == (side == WHITE ? 1 : 6)) {
            Bitboard256 further = tables256.square[ahead + pawn_step(side)];
            targets = bb256_or(targets, bb256_without(further, occupied));
        }
    }
    return targets;
}

// Where a piece of the side to move can go if its king allows, castling and en passant aside.
ALWAYS_INLINE Bitboard256 series_targets(const SeriesBoard *board, Square from) {
    Role role = series_role_at(board, from);
    if (role == PAWN) {
        return series_pawn_targets(board, from);
    }
    Bitboard256 attacked = attacks256(piece_of(board->side, role), from, series_occupied(board));
    return bb256_and(attacked, bb256_without(series_inside(board), board->men.colors[board->side]));
}
