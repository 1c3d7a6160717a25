#include "rules/losing/endings.h"

#include <stdlib.h>

static Bitboard bishops_of(const LosingBoard *board, Color color) {
    return board->men.diagonal & ~board->men.straight & board->men.colors[color];
}

// The light squares or the dark ones, if all of `men` stand on that shade; otherwise none.
static Bitboard common_shade(Bitboard men) {
    if (!(men & BB_DARK)) {
        return men ? ~BB_DARK : 0;
    }
    return men & ~BB_DARK ? 0 : BB_DARK;
}

static bool has_bishop_move(const LosingBoard *board, Color color) {
    Bitboard bishops = bishops_of(board, color);
    Bitboard neighbours = pawns64_attacks(bishops, WHITE) | pawns64_attacks(bishops, BLACK);
    return (neighbours & ~losing_occupied(board)) != 0;
}

static bool only_shuffles_bishops(const LosingBoard *board, Color color) {
    Bitboard pawns = board->men.pawns & board->men.colors[color];
    return !(pawns64_advance(pawns, color) & ~board->men.pawns) && has_bishop_move(board, color);
}

bool losing_is_dead(const LosingBoard *board) {
    const Planes *men = &board->men;
    if (men->knights | men->straight | men->kings) {
        return false;
    }
    // On opposite shades nothing can ever be taken, except en passant.
    Bitboard shades = common_shade(men->colors[WHITE]) | common_shade(men->colors[BLACK]);
    return shades == BB_ALL && board->en_passant == NO_SQUARE &&
           only_shuffles_bishops(board, WHITE) && only_shuffles_bishops(board, BLACK);
}

// A cage is a stalemate of one side, "us", in which our untouchable bishops are shut in. They are
// those on the colour of square that the opponent, who has only bishops, can never attack, so we
// can win in no other way. A backtracking search builds the cage: each square next to a piece needs
// one of our men, who in turn must be unable to move. How the men get there is hardly examined, and
// the search gives up after so many placements; both err towards "possible".
enum { MAX_PLACEMENTS = 100000 };

typedef struct CageSearch {
    Color color;
    Bitboard untouchable;
    Bitboard own_shade; // the squares of the untouchable bishops' colour
    int budget;
} CageSearch;

// A cage under construction.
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

static bool complete_cage(CageSearch *search, const Cage *cage);

static Cage with_man(const Cage *cage, int index) {
    Cage next = *cage;
    next.needed |= bb_of(index);
    next.filled |= bb_of(index);
    next.unused_men--;
    return next;
}

static int missing_bishops(const CageSearch *search, const Cage *cage) {
    return bb_count(search->untouchable) - bb_count(cage->untouchable);
}

static bool try_piece(CageSearch *search, const Cage *cage, int index, Role role) {
    Cage next = with_man(cage, index);
    next.needed |= attacks64(piece_of(search->color, role), index, BB_ALL);
    if (role == BISHOP) {
        next.untouchable |= bb_of(index) & search->own_shade;
    }
    return complete_cage(search, &next);
}

static bool try_pawn(CageSearch *search, const Cage *cage, int index, int origin) {
    int ranks = search->color == WHITE ? index / 8 - origin / 8 : origin / 8 - index / 8;
    int captures = abs(index % 8 - origin % 8);
    if (ranks < captures) {
        return false;
    }
    Cage next = with_man(cage, index);
    next.pawns |= bb_of(index);
    next.unused_pawns ^= bb_of(origin);
    next.unused_enemies -= captures;

    Bitboard ahead = pawns64_advance(bb_of(index), search->color);
    Cage behind_enemy = next;
    behind_enemy.blockers |= ahead;
    behind_enemy.unused_enemies--;
    next.needed |= ahead;
    return (!(ahead & search->own_shade) && complete_cage(search, &behind_enemy)) ||
           complete_cage(search, &next);
}

// A queen or king needs every square that a bishop or rook there would, so neither is tried.
static bool try_each_man(CageSearch *search, const Cage *cage, int index) {
    Bitboard origins = bb_of(index) & BB_END_RANKS ? 0 : cage->unused_pawns;
    while (origins) {
        if (try_pawn(search, cage, index, bb_pop(&origins))) {
            return true;
        }
    }
    return try_piece(search, cage, index, BISHOP) || try_piece(search, cage, index, ROOK) ||
           try_piece(search, cage, index, KNIGHT);
}

// No bishop can get in behind pawns that have never moved.
static bool bishops_could_enter(const CageSearch *search, const Cage *cage) {
    Bitboard home_rank = bb_rank(search->color == WHITE ? 0 : 7);
    for (Bitboard moved = cage->untouchable & home_rank & ~search->untouchable; moved;) {
        if (!(attacks64_diagonal(bb_pop(&moved), BB_ALL) & ~cage->pawns)) {
            return false;
        }
    }
    return true;
}

static bool is_consistent(const CageSearch *search, const Cage *cage) {
    Bitboard no_enemy_here = cage->needed | pawns64_attacks(cage->pawns, search->color);
    return bb_count(cage->needed & ~cage->filled) <= cage->unused_men &&
           missing_bishops(search, cage) <= cage->unused_men && cage->unused_enemies >= 0 &&
           !(cage->blockers & no_enemy_here) && bishops_could_enter(search, cage);
}

static bool complete_cage(CageSearch *search, const Cage *cage) {
    if (!is_consistent(search, cage)) {
        return false;
    }
    if (--search->budget < 0) {
        return true;
    }
    Bitboard open = cage->needed & ~cage->filled;
    if (open) {
        return try_each_man(search, cage, bb_first(open));
    }
    if (missing_bishops(search, cage) <= 0) {
        return true;
    }
    for (Bitboard squares = search->own_shade & ~cage->filled; squares;) {
        if (try_piece(search, cage, bb_pop(&squares), BISHOP)) {
            return true;
        }
    }
    return false;
}

// False only when no stalemate can be built around `untouchable` from the men at hand.
static bool cage_is_possible(const LosingBoard *board, Color color, Bitboard untouchable) {
    CageSearch search = {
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
    return complete_cage(&search, &empty);
}

// A knight changes shade with each move, so only one of two lone knights can ever take the other.
static Color knight_duel_winner(const LosingBoard *board) {
    return common_shade(board->men.knights) ? board->side : opponent_of(board->side);
}

bool losing_can_win(const LosingBoard *board, Color color) {
    Bitboard enemies = board->men.colors[opponent_of(color)];
    if (losing_occupied(board) == board->men.knights && bb_count(board->men.knights) == 2) {
        return color == knight_duel_winner(board);
    }
    Bitboard enemy_shade = common_shade(enemies);
    Bitboard untouchable = bishops_of(board, color) & ~enemy_shade;
    if (enemies == bishops_of(board, opponent_of(color)) && enemy_shade && untouchable) {
        return cage_is_possible(board, color, untouchable);
    }
    return true;
}
