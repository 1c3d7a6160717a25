// Builds a stalemate backwards. Each square next to a piece needs one of our men, who in turn
// must be unable to move. How the men get there is hardly examined, which errs towards "possible".
#include "rules/losing/cage.h"

#include <stdlib.h>

enum { MAX_PLACEMENTS = 100000 };

typedef struct Problem {
    Color color;
    Bitboard untouchable;
    Bitboard own_shade;
    int budget;
} Problem;

typedef struct Cage {
    Bitboard needed; // squares that must hold our men, filled or not
    Bitboard filled;
    Bitboard pawns;
    Bitboard untouchable;
    Bitboard blockers; // enemy bishops that stand in front of our pawns
    Bitboard unused_pawns;
    int unused_men;     // pawns included, since they can promote
    int unused_enemies; // neither blocking nor taken by a pawn on its way
} Cage;

static bool complete(Problem *problem, const Cage *cage);

static Bitboard first_steps(Role role, int index) {
    switch (role) {
    case KNIGHT:
        return attacks64_knight(index);
    case BISHOP:
        return attacks64_diagonal(index, BB_ALL);
    default:
        return attacks64_straight(index, BB_ALL);
    }
}

static Cage with_man(const Cage *cage, int index) {
    Cage next = *cage;
    next.needed |= bb_of(index);
    next.filled |= bb_of(index);
    next.unused_men--;
    return next;
}

static int missing_bishops(const Problem *problem, const Cage *cage) {
    return bb_count(problem->untouchable) - bb_count(cage->untouchable);
}

static bool try_piece(Problem *problem, const Cage *cage, int index, Role role) {
    Cage next = with_man(cage, index);
    next.needed |= first_steps(role, index);
    if (role == BISHOP) {
        next.untouchable |= bb_of(index) & problem->own_shade;
    }
    return complete(problem, &next);
}

static bool try_pawn(Problem *problem, const Cage *cage, int index, int origin) {
    int ranks = problem->color == WHITE ? index / 8 - origin / 8 : origin / 8 - index / 8;
    int captures = abs(index % 8 - origin % 8);
    if (ranks < captures) {
        return false;
    }
    Cage next = with_man(cage, index);
    next.pawns |= bb_of(index);
    next.unused_pawns ^= bb_of(origin);
    next.unused_enemies -= captures;

    Bitboard ahead = pawns64_advance(bb_of(index), problem->color);
    Cage behind_enemy = next;
    behind_enemy.blockers |= ahead;
    behind_enemy.unused_enemies--;
    next.needed |= ahead;
    return (!(ahead & problem->own_shade) && complete(problem, &behind_enemy)) ||
           complete(problem, &next);
}

// A queen or king needs every square that a bishop or rook there would, so neither is tried.
static bool try_each_man(Problem *problem, const Cage *cage, int index) {
    Bitboard origins = bb_of(index) & BB_END_RANKS ? 0 : cage->unused_pawns;
    while (origins) {
        if (try_pawn(problem, cage, index, bb_pop(&origins))) {
            return true;
        }
    }
    return try_piece(problem, cage, index, BISHOP) || try_piece(problem, cage, index, ROOK) ||
           try_piece(problem, cage, index, KNIGHT);
}

// No bishop can get in behind pawns that have never moved.
static bool bishops_could_enter(const Problem *problem, const Cage *cage) {
    Bitboard home_rank = bb_rank(problem->color == WHITE ? 0 : 7);
    for (Bitboard moved = cage->untouchable & home_rank & ~problem->untouchable; moved;) {
        if (!(first_steps(BISHOP, bb_pop(&moved)) & ~cage->pawns)) {
            return false;
        }
    }
    return true;
}

static bool is_consistent(const Problem *problem, const Cage *cage) {
    Bitboard no_enemy_here = cage->needed | pawns64_attacks(cage->pawns, problem->color);
    return bb_count(cage->needed & ~cage->filled) <= cage->unused_men &&
           missing_bishops(problem, cage) <= cage->unused_men && cage->unused_enemies >= 0 &&
           !(cage->blockers & no_enemy_here) && bishops_could_enter(problem, cage);
}

static bool complete(Problem *problem, const Cage *cage) {
    if (!is_consistent(problem, cage)) {
        return false;
    }
    if (--problem->budget < 0) {
        return true;
    }
    Bitboard open = cage->needed & ~cage->filled;
    if (open) {
        return try_each_man(problem, cage, bb_first(open));
    }
    if (missing_bishops(problem, cage) <= 0) {
        return true;
    }
    for (Bitboard squares = problem->own_shade & ~cage->filled; squares;) {
        if (try_piece(problem, cage, bb_pop(&squares), BISHOP)) {
            return true;
        }
    }
    return false;
}

bool cage_is_possible(const LosingBoard *board, Color color, Bitboard untouchable) {
    Problem problem = {
        .color = color,
        .untouchable = untouchable,
        .own_shade = untouchable & BB_DARK ? BB_DARK : ~BB_DARK,
        .budget = MAX_PLACEMENTS,
    };
    Cage empty = {
        .unused_pawns = board->men.pawns,
        .unused_men = bb_count(board->men.colors[color]),
        .unused_enemies = bb_count(board->men.colors[opponent_of(color)]),
    };
    return complete(&problem, &empty);
}
