// Set-wise legal move generation. All sliders move at once, one direction at a time, by a
// Kogge-Stone fill; a check mask and the pins make the moves legal without playing them. Pawn moves
// and castling, which only progressive chess has, are listed one by one.
#include "rules/series/moves.h"

// What the safety of the mover's king demands of the other pieces.
typedef struct LegalMasks {
    Bitboard256 targets; // the check mask: all but own squares, or only those that end a check
    Bitboard256 pinned;
} LegalMasks;

// How the enemy king can be checked.
typedef struct CheckInfo {
    Bitboard256 check_squares[2]; // for straight sliders, then for diagonal ones
    Bitboard256 discoverers;      // pieces that give discovered check by leaving their line
} CheckInfo;

static inline void list_move(ChessMoves *moves, Move move, bool gives_check) {
    MoveSet *set = gives_check ? &moves->checks : &moves->quiet;
    set->listed[set->listed_count++] = move;
}

// Plays the move to see whether it is legal and checks, for the rare ones that masks cannot judge.
static inline void list_by_trial(const SeriesBoard *board, Move move, ChessMoves *moves) {
    SeriesBoard after = *board;
    series_move_piece(&after, move);
    Color enemy = opponent_of(board->side);
    if (!series_is_attacked(&after, after.kings[board->side], enemy)) {
        list_move(moves, move, series_is_attacked(&after, after.kings[enemy], board->side));
    }
}

static inline void list_pawn_moves(const SeriesBoard *board, const LegalMasks *legal,
                                   Bitboard256 discoverers, ChessMoves *moves) {
    Color side = board->side;
    Square enemy_king = board->kings[opponent_of(side)];
    Bitboard256 pawns = series_men_of(board, side, PAWN);
    Bitboard256 needs_trial = bb256_or(legal->pinned, discoverers);
    FOR_EACH_SQUARE(from, pawns) {
        Bitboard256 targets = bb256_and(series_pawn_targets(board, from), legal->targets);
        FOR_EACH_SQUARE(to, targets) {
            if (square_promotes(to)) {
                for (Role role = QUEEN; role >= KNIGHT; role--) {
                    list_by_trial(board, move_of(from, to, role), moves);
                }
            } else if (bb256_has(&needs_trial, from)) {
                list_by_trial(board, move_of(from, to, NO_ROLE), moves);
            } else {
                list_move(moves, move_of(from, to, NO_ROLE),
                          bb256_has(&tables256.pawn[side][to], enemy_king));
            }
        }
    }
}

static inline void list_en_passant(const SeriesBoard *board, ChessMoves *moves) {
    Color side = board->side;
    for (unsigned files = board->played == 0 ? board->en_passant : 0; files; files &= files - 1) {
        Square passed = square_at(__builtin_ctz(files), side == WHITE ? 5 : 2);
        Bitboard256 takers =
            bb256_and(tables256.pawn[opponent_of(side)][passed], series_men_of(board, side, PAWN));
        FOR_EACH_SQUARE(from, takers) {
            if (series_piece_at(board, passed) == NO_PIECE) {
                list_by_trial(board, move_of(from, passed, NO_ROLE), moves);
            }
        }
    }
}

static inline void list_castlings(const SeriesBoard *board, ChessMoves *moves) {
    for (int i = 0; i < CASTLING_COUNT; i++) {
        const Castling *castling = &CASTLINGS[i];
        Color enemy = opponent_of(castling->color);
        if (board->castling & castling->right && castling->color == board->side &&
            !bb256_meet(squares256_between(castling->king.from, castling->rook.from),
                        series_occupied(board)) &&
            !series_is_attacked(board, castling->king.from, enemy) &&
            !series_is_attacked(board, castling->rook.to, enemy)) {
            list_by_trial(board, castling->king, moves);
        }
    }
}

ALWAYS_INLINE LegalMasks find_legal_masks(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[board->side];
    const Bitboard256 *own = &board->men.colors[board->side];
    LegalMasks legal = {bb256_without(series_inside(board), *own), BB256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        if (blocker == NO_SQUARE) {
            continue;
        }
        if (!bb256_has(own, blocker)) {
            if (bb256_has(series_sliders(board, direction), blocker)) {
                legal.targets = bb256_and(legal.targets, ray256_until(king, blocker, direction));
            }
        } else if (series_is_aimed_at(board, blocker, direction, enemy)) {
            legal.pinned = bb256_or(legal.pinned, tables256.square[blocker]);
        }
    }
    Bitboard256 checkers =
        bb256_and(board->men.colors[enemy],
                  bb256_or(bb256_and(board->men.knights, tables256.knight[king]),
                           bb256_and(board->men.pawns, tables256.pawn[board->side][king])));
    if (bb256_any(checkers)) {
        bool is_single = bb256_first(checkers) == bb256_last(checkers);
        legal.targets = is_single ? bb256_and(legal.targets, checkers) : BB256_NONE;
    }
    return legal;
}

ALWAYS_INLINE CheckInfo find_check_info(const SeriesBoard *board) {
    Square king = series_enemy_king(board);
    CheckInfo info = {{BB256_NONE, BB256_NONE}, BB256_NONE};
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        Bitboard256 *squares = &info.check_squares[direction_is_diagonal(direction)];
        *squares = bb256_or(*squares, ray256_until(king, blocker, direction));
        if (blocker != NO_SQUARE && bb256_has(&board->men.colors[board->side], blocker) &&
            series_is_aimed_at(board, blocker, direction, board->side)) {
            info.discoverers = bb256_or(info.discoverers, tables256.square[blocker]);
        }
    }
    return info;
}

ALWAYS_INLINE Bitboard256 find_king_targets(const SeriesBoard *board) {
    Bitboard256 targets = series_flights(board, board->side);
    return bb256_any(targets)
               ? bb256_without(targets, series_attacked_by(board, opponent_of(board->side)))
               : targets;
}

ALWAYS_INLINE void store_part(ChessMoves *moves, int part, Bitboard256 targets,
                              Bitboard256 checking) {
    moves->quiet.targets[part] = bb256_without(targets, checking);
    moves->checks.targets[part] = bb256_and(targets, checking);
}

// The targets in one direction on which a slider gives check, direct or discovered.
ALWAYS_INLINE Bitboard256 checking_slides(const SeriesBoard *board, const CheckInfo *info,
                                          Bitboard256 sliders, Bitboard256 targets, int direction) {
    Bitboard256 empty = bb256_not(series_occupied(board));
    Step step = LINE_STEPS[direction];
    bool is_diagonal = direction_is_diagonal(direction);
    Bitboard256 checking = info->check_squares[is_diagonal];
    Bitboard256 queens_only = bb256_and(targets, info->check_squares[!is_diagonal]);
    if (bb256_any(queens_only)) {
        Bitboard256 queens =
            bb256_and(sliders, bb256_and(board->men.diagonal, board->men.straight));
        checking = bb256_or(checking, bb256_and(queens_only, bb256_slide(queens, empty, step)));
    }
    // A slider that could move along the line that it blocks would be giving check already.
    Bitboard256 leaving = bb256_and(sliders, info->discoverers);
    return bb256_any(leaving) ? bb256_or(checking, bb256_slide(leaving, empty, step)) : checking;
}

ALWAYS_INLINE void add_slides(const SeriesBoard *board, const LegalMasks *legal,
                              const CheckInfo *info, ChessMoves *moves) {
    Bitboard256 empty = bb256_not(series_occupied(board));
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 pinned =
            bb256_without(legal->pinned, line256_through(board->kings[board->side], direction));
        Bitboard256 sliders = bb256_and(bb256_without(board->men.colors[board->side], pinned),
                                        *series_sliders(board, direction));
        Bitboard256 targets =
            bb256_and(bb256_slide(sliders, empty, LINE_STEPS[direction]), legal->targets);
        store_part(moves, direction, targets,
                   checking_slides(board, info, sliders, targets, direction));
    }
}

ALWAYS_INLINE void add_jumps(const SeriesBoard *board, const LegalMasks *legal,
                             const CheckInfo *info, ChessMoves *moves) {
    Bitboard256 knights =
        bb256_and(bb256_without(board->men.colors[board->side], legal->pinned), board->men.knights);
    Bitboard256 leaving = bb256_and(knights, info->discoverers);
    Bitboard256 direct = tables256.knight[series_enemy_king(board)];
    FOR_EACH_DIRECTION(direction) {
        Step jump = KNIGHT_STEPS[direction];
        store_part(moves, DIRECTION_COUNT + direction,
                   bb256_and(bb256_shift(knights, jump), legal->targets),
                   bb256_or(direct, bb256_shift(leaving, jump)));
    }
}

ALWAYS_INLINE void add_king_steps(const SeriesBoard *board, const CheckInfo *info,
                                  ChessMoves *moves) {
    Bitboard256 targets = find_king_targets(board);
    if (!bb256_any(targets)) {
        return;
    }
    Square king = board->kings[board->side];
    Bitboard256 enemy_king = tables256.square[series_enemy_king(board)];
    bool is_discoverer = bb256_meet(info->discoverers, tables256.square[king]);
    FOR_EACH_DIRECTION(direction) {
        bool discovers = is_discoverer && !bb256_meet(line256_through(king, direction), enemy_king);
        Bitboard256 *part = &(discovers ? &moves->checks : &moves->quiet)->targets[direction];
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
    LegalMasks legal = find_legal_masks(board);
    CheckInfo info = find_check_info(board);
    add_slides(board, &legal, &info, moves);
    add_jumps(board, &legal, &info, moves);
    add_king_steps(board, &info, moves);
    moves->quiet.listed_count = moves->checks.listed_count = 0;
    if (board->rules->size == 8) { // the large board has no pawns and no castling
        list_pawn_moves(board, &legal, info.discoverers, moves);
        list_en_passant(board, moves);
        list_castlings(board, moves);
    }
    count_moves(&moves->quiet);
    count_moves(&moves->checks);
}
