// The moves of progressive chess that are listed one by one: those of pawns, and castling.
#pragma once

#include "rules/series/attacks.h"
#include "rules/series/castling.h"
#include "rules/series/moves.h"

// What the safety of the mover's king demands of the other pieces.
typedef struct Duties {
    Bitboard256 targets; // any square but their own side's, or those that end a check
    Bitboard256 pinned;
} Duties;

static inline void list_move(ChessMoves *moves, Move move, bool gives_check) {
    MoveSet *set = gives_check ? &moves->checks : &moves->quiet;
    set->listed[set->listed_count++] = move;
}

// For the rare moves that change more than a pin can tell.
static inline void list_by_trial(const SeriesBoard *board, Move move, ChessMoves *moves) {
    SeriesBoard after = *board;
    series_move_piece(&after, move);
    Color enemy = opponent_of(board->side);
    if (!series_is_attacked(&after, after.kings[board->side], enemy)) {
        list_move(moves, move, series_is_attacked(&after, after.kings[enemy], board->side));
    }
}

static inline void list_pawn_moves(const SeriesBoard *board, const Duties *duties,
                                   Bitboard256 uncovering, ChessMoves *moves) {
    Color side = board->side;
    Square enemy_king = board->kings[opponent_of(side)];
    Bitboard256 pawns = series_men_of(board, side, PAWN);
    Bitboard256 delicate = bb256_or(duties->pinned, uncovering);
    FOR_EACH_SQUARE(from, pawns) {
        Bitboard256 targets = bb256_and(series_pawn_targets(board, from), duties->targets);
        FOR_EACH_SQUARE(to, targets) {
            if (square_promotes(to)) {
                for (Role role = QUEEN; role >= KNIGHT; role--) {
                    list_by_trial(board, move_of(from, to, role), moves);
                }
            } else if (bb256_has(&delicate, from)) {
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
