#include "rules/series/moves.h"

#include "rules/series/special.h"

// How the enemy king can be checked.
typedef struct Chances {
    Bitboard256 from_line[2]; // straight, then diagonal
    Bitboard256 by_leaving;   // pieces that uncover a check
} Chances;

ALWAYS_INLINE Duties find_duties(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[board->side];
    const Bitboard256 *own = &board->men.colors[board->side];
    Duties duties = {bb256_without(series_inside(board), *own), BB256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        if (blocker == NO_SQUARE) {
            continue;
        }
        if (!bb256_has(own, blocker)) {
            if (bb256_has(series_sliders(board, direction), blocker)) {
                duties.targets = bb256_and(duties.targets, ray256_until(king, blocker, direction));
            }
        } else if (series_is_aimed_at(board, blocker, direction, enemy)) {
            duties.pinned = bb256_or(duties.pinned, tables256.square[blocker]);
        }
    }
    Bitboard256 checkers =
        bb256_and(board->men.colors[enemy],
                  bb256_or(bb256_and(board->men.knights, tables256.knight[king]),
                           bb256_and(board->men.pawns, tables256.pawn[board->side][king])));
    if (bb256_any(checkers)) {
        bool is_single = bb256_first(checkers) == bb256_last(checkers);
        duties.targets = is_single ? bb256_and(duties.targets, checkers) : BB256_NONE;
    }
    return duties;
}

ALWAYS_INLINE Chances find_chances(const SeriesBoard *board) {
    Square king = board->kings[opponent_of(board->side)];
    Chances chances = {{BB256_NONE, BB256_NONE}, BB256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        Bitboard256 *squares = &chances.from_line[direction_is_diagonal(direction)];
        *squares = bb256_or(*squares, ray256_until(king, blocker, direction));
        if (blocker != NO_SQUARE && bb256_has(&board->men.colors[board->side], blocker) &&
            series_is_aimed_at(board, blocker, direction, board->side)) {
            chances.by_leaving = bb256_or(chances.by_leaving, tables256.square[blocker]);
        }
    }
    return chances;
}

ALWAYS_INLINE Bitboard256 find_king_targets(const SeriesBoard *board) {
    Bitboard256 targets =
        bb256_and(tables256.king[board->kings[board->side]],
                  bb256_without(series_inside(board), board->men.colors[board->side]));
    return bb256_any(targets)
               ? bb256_without(targets, series_attacked_by(board, opponent_of(board->side)))
               : targets;
}

ALWAYS_INLINE void store_part(ChessMoves *moves, int part, Bitboard256 targets,
                              Bitboard256 checking) {
    moves->quiet.targets[part] = bb256_without(targets, checking);
    moves->checks.targets[part] = bb256_and(targets, checking);
}

// The squares along one line from which a slider checks, or on which it lands with a check.
ALWAYS_INLINE Bitboard256 checking_slides(const SeriesBoard *board, const Chances *chances,
                                          Bitboard256 sliders, Bitboard256 targets, int direction) {
    Bitboard256 empty = bb256_not(series_occupied(board));
    Step step = LINE_STEPS[direction];
    bool is_diagonal = direction_is_diagonal(direction);
    Bitboard256 checking = chances->from_line[is_diagonal];
    Bitboard256 queens_only = bb256_and(targets, chances->from_line[!is_diagonal]);
    if (bb256_any(queens_only)) {
        Bitboard256 queens =
            bb256_and(sliders, bb256_and(board->men.diagonal, board->men.straight));
        checking = bb256_or(checking, bb256_and(queens_only, bb256_slide(queens, empty, step)));
    }
    // A slider that could move along the line that it blocks would be giving check already.
    Bitboard256 leaving = bb256_and(sliders, chances->by_leaving);
    return bb256_any(leaving) ? bb256_or(checking, bb256_slide(leaving, empty, step)) : checking;
}

ALWAYS_INLINE void add_slides(const SeriesBoard *board, const Duties *duties,
                              const Chances *chances, ChessMoves *moves) {
    Bitboard256 empty = bb256_not(series_occupied(board));
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 stuck =
            bb256_without(duties->pinned, line256_through(board->kings[board->side], direction));
        Bitboard256 sliders = bb256_and(bb256_without(board->men.colors[board->side], stuck),
                                        *series_sliders(board, direction));
        Bitboard256 targets =
            bb256_and(bb256_slide(sliders, empty, LINE_STEPS[direction]), duties->targets);
        store_part(moves, direction, targets,
                   checking_slides(board, chances, sliders, targets, direction));
    }
}

ALWAYS_INLINE void add_jumps(const SeriesBoard *board, const Duties *duties, const Chances *chances,
                             ChessMoves *moves) {
    Bitboard256 knights = bb256_and(bb256_without(board->men.colors[board->side], duties->pinned),
                                    board->men.knights);
    Bitboard256 leaving = bb256_and(knights, chances->by_leaving);
    Bitboard256 direct = tables256.knight[board->kings[opponent_of(board->side)]];
    FOR_EACH_DIRECTION(direction) {
        Step jump = KNIGHT_STEPS[direction];
        store_part(moves, DIRECTION_COUNT + direction,
                   bb256_and(bb256_shift(knights, jump), duties->targets),
                   bb256_or(direct, bb256_shift(leaving, jump)));
    }
}

ALWAYS_INLINE void add_king_steps(const SeriesBoard *board, const Chances *chances,
                                  ChessMoves *moves) {
    Bitboard256 targets = find_king_targets(board);
    if (!bb256_any(targets)) {
        return;
    }
    Square king = board->kings[board->side];
    Bitboard256 enemy_king = tables256.square[board->kings[opponent_of(board->side)]];
    bool is_shield = bb256_meet(chances->by_leaving, tables256.square[king]);
    FOR_EACH_DIRECTION(direction) {
        bool uncovers = is_shield && !bb256_meet(line256_through(king, direction), enemy_king);
        Bitboard256 *part = &(uncovers ? &moves->checks : &moves->quiet)->targets[direction];
        *part = bb256_or(*part, bb256_and(targets, tables256.rays[king][direction]));
    }
}

ALWAYS_INLINE void count_moves(MoveSet *set) {
    Bitboard256 all = BB256_NONE;
    for (int part = 0; part < MOVE_SET_PARTS; part++) {
        all = bb256_or(all, set->targets[part]);
    }
    int count = set->listed_count;
    if (bb256_any(all)) {
        for (int part = 0; part < MOVE_SET_PARTS; part++) {
            count += bb256_count(set->targets[part]);
        }
    }
    set->count = count;
}

void SIMD_NAME(series_chess_moves)(const SeriesBoard *restrict board, ChessMoves *restrict moves) {
    Duties duties = find_duties(board);
    Chances chances = find_chances(board);
    add_slides(board, &duties, &chances, moves);
    add_jumps(board, &duties, &chances, moves);
    add_king_steps(board, &chances, moves);
    moves->quiet.listed_count = moves->checks.listed_count = 0;
    if (board->rules->size == 8) { // the large board has no pawns and no castling
        list_pawn_moves(board, &duties, chances.by_leaving, moves);
        list_en_passant(board, moves);
        list_castlings(board, moves);
    }
    count_moves(&moves->quiet);
    count_moves(&moves->checks);
}
