#include "rules/series/moves.h"

#include "rules/series/special.h"

// How the enemy king can be checked.
typedef struct Chances {
    Bits256 from_line[2]; // straight, then diagonal
    Bits256 by_leaving;   // pieces that uncover a check
} Chances;

ALWAYS_INLINE Duties find_duties(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[board->side];
    const Bits256 *own = &board->men.colors[board->side];
    Duties duties = {bits256_without(series_inside(board), *own), BITS256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        if (blocker == NO_SQUARE) {
            continue;
        }
        if (!bits256_has(own, blocker)) {
            if (bits256_has(series_sliders(board, direction), blocker)) {
                duties.targets =
                    bits256_and(duties.targets, ray256_until(king, blocker, direction));
            }
        } else if (series_is_aimed_at(board, blocker, direction, enemy)) {
            duties.pinned = bits256_or(duties.pinned, tables256.square[blocker]);
        }
    }
    Bits256 checkers =
        bits256_and(board->men.colors[enemy],
                    bits256_or(bits256_and(board->men.knights, tables256.knight[king]),
                               bits256_and(board->men.pawns, tables256.pawn[board->side][king])));
    if (bits256_any(checkers)) {
        bool is_single = bits256_first(checkers) == bits256_last(checkers);
        duties.targets = is_single ? bits256_and(duties.targets, checkers) : BITS256_NONE;
    }
    return duties;
}

ALWAYS_INLINE Chances find_chances(const SeriesBoard *board) {
    Square king = board->kings[opponent_of(board->side)];
    Chances chances = {{BITS256_NONE, BITS256_NONE}, BITS256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        Bits256 *squares = &chances.from_line[direction_is_diagonal(direction)];
        *squares = bits256_or(*squares, ray256_until(king, blocker, direction));
        if (blocker != NO_SQUARE && bits256_has(&board->men.colors[board->side], blocker) &&
            series_is_aimed_at(board, blocker, direction, board->side)) {
            chances.by_leaving = bits256_or(chances.by_leaving, tables256.square[blocker]);
        }
    }
    return chances;
}

ALWAYS_INLINE Bits256 find_king_targets(const SeriesBoard *board) {
    Bits256 targets =
        bits256_and(tables256.king[board->kings[board->side]],
                    bits256_without(series_inside(board), board->men.colors[board->side]));
    return bits256_any(targets)
               ? bits256_without(targets, series_attacked_by(board, opponent_of(board->side)))
               : targets;
}

ALWAYS_INLINE void store_part(ChessMoves *moves, int part, Bits256 targets, Bits256 checking) {
    moves->quiet.targets[part] = bits256_without(targets, checking);
    moves->checks.targets[part] = bits256_and(targets, checking);
}

// The squares along one line from which a slider checks, or on which it lands with a check.
ALWAYS_INLINE Bits256 checking_slides(const SeriesBoard *board, const Chances *chances,
                                      Bits256 sliders, Bits256 targets, int direction) {
    Bits256 empty = bits256_not(series_occupied(board));
    Step step = LINE_STEPS[direction];
    bool is_diagonal = direction_is_diagonal(direction);
    Bits256 checking = chances->from_line[is_diagonal];
    Bits256 queens_only = bits256_and(targets, chances->from_line[!is_diagonal]);
    if (bits256_any(queens_only)) {
        Bits256 queens =
            bits256_and(sliders, bits256_and(board->men.diagonal, board->men.straight));
        checking =
            bits256_or(checking, bits256_and(queens_only, bits256_slide(queens, empty, step)));
    }
    // A slider that could move along the line that it blocks would be giving check already.
    Bits256 leaving = bits256_and(sliders, chances->by_leaving);
    return bits256_any(leaving) ? bits256_or(checking, bits256_slide(leaving, empty, step))
                                : checking;
}

ALWAYS_INLINE void add_slides(const SeriesBoard *board, const Duties *duties,
                              const Chances *chances, ChessMoves *moves) {
    Bits256 empty = bits256_not(series_occupied(board));
    FOR_EACH_DIRECTION(direction) {
        Bits256 stuck =
            bits256_without(duties->pinned, line256_through(board->kings[board->side], direction));
        Bits256 sliders = bits256_and(bits256_without(board->men.colors[board->side], stuck),
                                      *series_sliders(board, direction));
        Bits256 targets =
            bits256_and(bits256_slide(sliders, empty, LINE_STEPS[direction]), duties->targets);
        store_part(moves, direction, targets,
                   checking_slides(board, chances, sliders, targets, direction));
    }
}

ALWAYS_INLINE void add_jumps(const SeriesBoard *board, const Duties *duties, const Chances *chances,
                             ChessMoves *moves) {
    Bits256 knights = bits256_and(bits256_without(board->men.colors[board->side], duties->pinned),
                                  board->men.knights);
    Bits256 leaving = bits256_and(knights, chances->by_leaving);
    Bits256 direct = tables256.knight[board->kings[opponent_of(board->side)]];
    FOR_EACH_DIRECTION(direction) {
        Step jump = KNIGHT_STEPS[direction];
        store_part(moves, DIRECTION_COUNT + direction,
                   bits256_and(bits256_shift(knights, jump), duties->targets),
                   bits256_or(direct, bits256_shift(leaving, jump)));
    }
}

ALWAYS_INLINE void add_king_steps(const SeriesBoard *board, const Chances *chances,
                                  ChessMoves *moves) {
    Bits256 targets = find_king_targets(board);
    if (!bits256_any(targets)) {
        return;
    }
    Square king = board->kings[board->side];
    Bits256 enemy_king = tables256.square[board->kings[opponent_of(board->side)]];
    bool is_shield = bits256_meet(chances->by_leaving, tables256.square[king]);
    FOR_EACH_DIRECTION(direction) {
        bool uncovers = is_shield && !bits256_meet(line256_through(king, direction), enemy_king);
        Bits256 *part = &(uncovers ? &moves->checks : &moves->quiet)->targets[direction];
        *part = bits256_or(*part, bits256_and(targets, tables256.rays[king][direction]));
    }
}

ALWAYS_INLINE void count_moves(MoveSet *set) {
    Bits256 all = BITS256_NONE;
    for (int part = 0; part < MOVE_SET_PARTS; part++) {
        all = bits256_or(all, set->targets[part]);
    }
    int count = set->listed_count;
    if (bits256_any(all)) {
        for (int part = 0; part < MOVE_SET_PARTS; part++) {
            count += bits256_count(set->targets[part]);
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
