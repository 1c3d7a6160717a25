// A lower bound on the plies that a win takes, which holds even if both sides help.
//
// The winner's men must all be taken or be stuck. Charge each to a ply of its own: one that is
// taken to its capture, one that moves and ends up stuck to its last move, and a pawn that stays to
// the move that blocks it for good. Only these go free:
// - a pawn that is blocked already;
// - a piece that ends up stuck where it stands now;
// - a pawn that is blocked by a piece of its own side, if that was the piece's last move.
// The last two need a *cage*, as a piece is stuck only if its own men, all stuck, fill each square
// that it could step to. So does any win in which the loser has too few moves to take every piece.
// Cages are rare, and mostly waste more plies than they save.
#pragma once

#include "rules/losing/board.h"

// What the attacker would have to achieve with cages.
typedef struct CageDemand {
    int moves;     // that it has
    int saving;    // the plies that they must save, beyond those that they waste
    int pieces;    // of those that it has now, so many must be stuck
    Bitboard idle; // see length_rules_out
} CageDemand;

// False only if there are no such cages. It adds its work to `nodes`.
SIMD_DECLARE(bool, cages_may_suffice, const LosingBoard *board, Color attacker, CageDemand demand,
             uint64_t *nodes);

// True only if the attacker cannot win within so many plies. Their number is even if it is to move,
// and else odd. Unless `idle` is empty, the defender is known to make an idle move to one of those
// squares: one that neither takes a man nor lands in front of a pawn. The defender must not be
// about to take en passant, which fills an empty square at no cost.
ALWAYS_INLINE bool length_rules_out(const LosingBoard *board, Color attacker, int plies,
                                    Bitboard idle, uint64_t *nodes) {
    Bitboard own = board->men.colors[attacker];
    Bitboard pawns = own & board->men.pawns;
    Bitboard blocked = pawns & pawns64_advance(losing_occupied(board), opponent_of(attacker));
    CageDemand demand = {plies / 2, bb_count(own & ~blocked) - plies + (idle != 0),
                         bb_count(own & ~pawns) - (plies + 1) / 2 + (idle != 0), idle};
    return (demand.saving > 0 || demand.pieces > 0) &&
           !SIMD_NAME(cages_may_suffice)(board, attacker, demand, nodes);
}
