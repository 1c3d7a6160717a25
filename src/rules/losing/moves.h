// Move generation for Losing Chess. There is no check, so every generated move is legal, and if
// there is a capture then only captures are generated.
//
// Kogge-Stone fills give the attacks of all of a side's pieces, one direction at a time. Within a
// direction a square has at most one attacker, so a population count gives the number of moves
// without listing them.
#pragma once

#include "board/quad64.h"
#include "rules/losing/board.h"

// No set-up has more: a piece has 27 moves, a square 16 attackers, and promotions add 88.
enum { MAX_LOSING_MOVES = 768, PROMOTION_CHOICES = 5 };

typedef struct LosingMoves {
    int count;
    bool are_captures;
    LosingMove moves[MAX_LOSING_MOVES];
} LosingMoves;

static inline bool losing_moves_have(const LosingMoves *list, LosingMove move) {
    for (int i = 0; i < list->count; i++) {
        if (list->moves[i] == move) {
            return true;
        }
    }
    return false;
}

// The attack maps of one side's pieces other than pawns, a bitboard for each direction.
typedef struct LosingReach {
    Quad parts[4]; // sliders and kings up and down the board, then knights up and down
    Bitboard all;
} LosingReach;

ALWAYS_INLINE LosingReach losing_reach(const LosingBoard *board, Color color) {
    const Planes *men = &board->men;
    Quad own = quad_repeat(men->colors[color]);
    Quad empty = quad_repeat(~losing_occupied(board));
    Quad sliders =
        quad_and(own, quad_of(men->straight, men->diagonal, men->straight, men->diagonal));
    Quad kings = quad_and(own, quad_repeat(men->kings));
    Quad knights = quad_and(own, quad_repeat(men->knights));
    LosingReach reach = {{
        quad_step(quad_or(kings, quad_fill(sliders, empty, LINE_STEPS)), LINE_STEPS),
        quad_step(quad_or(kings, quad_fill(sliders, empty, LINE_STEPS + 4)), LINE_STEPS + 4),
        quad_step(knights, KNIGHT_STEPS),
        quad_step(knights, KNIGHT_STEPS + 4),
    }};
    reach.all = quad_union(
        quad_or(quad_or(reach.parts[0], reach.parts[1]), quad_or(reach.parts[2], reach.parts[3])));
    return reach;
}

// Where pawns can go, in two sets that each hold one move a square: captures to the left and to
// the right, or single and double steps.
typedef struct PawnTargets {
    Bitboard first;
    Bitboard second;
} PawnTargets;

static inline PawnTargets losing_pawn_captures(const LosingBoard *board) {
    Bitboard pawns = board->men.pawns & board->men.colors[board->side];
    Bitboard victims = board->men.colors[opponent_of(board->side)] | losing_en_passant(board);
    return (PawnTargets){pawns64_attack_side(pawns, board->side, -1) & victims,
                         pawns64_attack_side(pawns, board->side, 1) & victims};
}

static inline PawnTargets losing_pawn_steps(const LosingBoard *board, Color color) {
    Bitboard empty = ~losing_occupied(board);
    Bitboard single = pawns64_advance(board->men.pawns & board->men.colors[color], color) & empty;
    return (PawnTargets){single, pawns64_second_step(single, color) & empty};
}

static inline int losing_pawn_count(PawnTargets targets) {
    int promotions =
        bb_count(targets.first & BB_END_RANKS) + bb_count(targets.second & BB_END_RANKS);
    return bb_count(targets.first) + bb_count(targets.second) +
           (PROMOTION_CHOICES - 1) * promotions;
}

// The number of legal moves, without listing them.
ALWAYS_INLINE int losing_count_moves(const LosingBoard *board) {
    LosingReach reach = losing_reach(board, board->side);
    PawnTargets pawns = losing_pawn_captures(board);
    Bitboard targets = board->men.colors[opponent_of(board->side)];
    if (!((reach.all & targets) | pawns.first | pawns.second)) {
        pawns = losing_pawn_steps(board, board->side);
        targets = ~losing_occupied(board);
    }
    return quads_count(reach.parts, 4, quad_repeat(targets)) + losing_pawn_count(pawns);
}

static inline LosingMove *losing_add_pawn_moves(LosingMove *next, Bitboard targets, int offset) {
    for (Bitboard plain = targets & ~BB_END_RANKS; plain;) {
        int to = bb_pop(&plain);
        *next++ = losing_move_of(to - offset, to, NO_ROLE);
    }
    for (Bitboard promoting = targets & BB_END_RANKS; promoting;) {
        int to = bb_pop(&promoting);
        for (Role role = KING; role >= KNIGHT; role--) {
            *next++ = losing_move_of(to - offset, to, role);
        }
    }
    return next;
}

static inline LosingMove *losing_add_moves_from(LosingMove *next, int from, Bitboard targets) {
    while (targets) {
        *next++ = losing_move_of(from, bb_pop(&targets), NO_ROLE);
    }
    return next;
}

// Looks outwards from each target for the pieces that attack it: quick when the targets are few.
static inline LosingMove *losing_add_moves_to(LosingMove *next, const LosingBoard *board,
                                              Bitboard targets) {
    const Planes *men = &board->men;
    Bitboard occupied = losing_occupied(board);
    while (targets) {
        int to = bb_pop(&targets);
        Bitboard movers = (tables64.knight[to] & men->knights) | (tables64.king[to] & men->kings) |
                          (attacks64_diagonal(to, occupied) & men->diagonal) |
                          (attacks64_straight(to, occupied) & men->straight);
        for (movers &= men->colors[board->side]; movers;) {
            *next++ = losing_move_of(bb_pop(&movers), to, NO_ROLE);
        }
    }
    return next;
}

static inline LosingMove *losing_add_quiet_moves(LosingMove *next, const LosingBoard *board) {
    const Planes *men = &board->men;
    Bitboard own = men->colors[board->side];
    Bitboard occupied = losing_occupied(board);
    for (Bitboard knights = own & men->knights; knights;) {
        int from = bb_pop(&knights);
        next = losing_add_moves_from(next, from, tables64.knight[from] & ~occupied);
    }
    for (Bitboard sliders = own & men->diagonal; sliders;) {
        int from = bb_pop(&sliders);
        next = losing_add_moves_from(next, from, attacks64_diagonal(from, occupied) & ~occupied);
    }
    for (Bitboard sliders = own & men->straight; sliders;) {
        int from = bb_pop(&sliders);
        next = losing_add_moves_from(next, from, attacks64_straight(from, occupied) & ~occupied);
    }
    for (Bitboard kings = own & men->kings; kings;) {
        int from = bb_pop(&kings);
        next = losing_add_moves_from(next, from, tables64.king[from] & ~occupied);
    }
    return next;
}

// Lists the legal moves that end on one of the `wanted` squares. `reached` is the `all` of the
// mover's LosingReach, for callers that have it already.
ALWAYS_INLINE void losing_list_reached(const LosingBoard *board, Bitboard reached, Bitboard wanted,
                                       LosingMoves *list) {
    int forward = board->side == WHITE ? 8 : -8;
    Bitboard victims = reached & board->men.colors[opponent_of(board->side)];
    PawnTargets captures = losing_pawn_captures(board);
    LosingMove *next = list->moves;
    list->are_captures = (victims | captures.first | captures.second) != 0;
    if (list->are_captures) {
        next = losing_add_pawn_moves(next, captures.first & wanted, forward - 1);
        next = losing_add_pawn_moves(next, captures.second & wanted, forward + 1);
        next = losing_add_moves_to(next, board, victims & wanted);
    } else {
        PawnTargets steps = losing_pawn_steps(board, board->side);
        next = losing_add_pawn_moves(next, steps.first & wanted, forward);
        next = losing_add_pawn_moves(next, steps.second & wanted, 2 * forward);
        next = wanted == BB_ALL
                   ? losing_add_quiet_moves(next, board)
                   : losing_add_moves_to(next, board, reached & wanted & ~losing_occupied(board));
    }
    list->count = (int)(next - list->moves);
}

static inline void losing_list_moves(const LosingBoard *board, LosingMoves *list) {
    losing_list_reached(board, losing_reach(board, board->side).all, BB_ALL, list);
}

// Perft, with bulk counting at the last ply. `depth` is at least 1.
SIMD_DECLARE(uint64_t, losing_perft, const LosingBoard *board, int depth);

// See Rules.legal_moves.
SIMD_DECLARE(void, losing_legal_moves, const Position *position, Square to, MoveList *moves);
