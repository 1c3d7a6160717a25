// Looks for cages by backtracking. It places a piece, then a man on each square that the piece
// could step to, and so on until nothing can move. The defender is granted whatever suits: a man to
// block any pawn, and one to take wherever a pawn would change its file. Nothing stands in a moving
// man's way. The board is turned so that the attacker is White.
//
// A cage *wastes* the plies that length_bound.h has charged to no man:
// - each move of its men but the last, and that too for a pawn that was blocked;
// - the move that fills an empty square in front of a pawn that has moved, for a blocker;
// - the move that fills an empty square for a pawn to capture on.
#include "losing/solver/length_bound.h"

#include "base/array.h"

// After so many placements, the cages are taken to exist.
enum { MOST_PLACEMENTS = 500, UNREACHABLE = 1000, EN_PASSANT_RANK = 5 };

typedef struct StuckMen {
    Bitboard needed;   // squares on which a stuck man must stand
    Bitboard filled;   // those that have one
    Bitboard used;     // the squares that these men come from
    Bitboard guarded;  // where their pawns would take
    Bitboard blockers; // the defender's men in front of those
    int moves;         // that the attacker has left
    int spare;         // the plies that may still be wasted, if all unused savers save one
    int pieces;        // that were pieces from the start
} StuckMen;

typedef struct CageHunt {
    CageDemand demand;
    Bitboard by_role[KING + 1];
    Bitboard own;
    Bitboard empty;
    Bitboard costly; // the empty squares that take a ply to fill
    Bitboard fronts; // the empty squares in front of pawns
    Bitboard savers; // the pieces that might save a ply, by staying or by moving to one of those
    bool tries_one;  // a closed cage is enough
    int placements;
} CageHunt;

static inline Bitboard shade_of(int square) {
    return BB_DARK >> square & 1 ? BB_DARK : ~BB_DARK;
}

static inline Bitboard steps_of(Role role, int square) {
    Bitboard around = tables64.king[square];
    return role == KNIGHT   ? tables64.knight[square]
           : role == BISHOP ? around & shade_of(square)
           : role == ROOK   ? around & ~shade_of(square)
                            : around;
}

static inline int pawn_distance(int from, int to) {
    int ranks = (to >> 3) - (from >> 3);
    int files = abs((to & 7) - (from & 7));
    return files > ranks ? UNREACHABLE : ranks - (from < 16 && ranks - files >= 2);
}

// At least.
static inline int piece_distance(Role role, int from, int to) {
    int ranks = abs((to >> 3) - (from >> 3));
    int files = abs((to & 7) - (from & 7));
    bool keeps_shade = (ranks + files) % 2 == 0;
    if (from == to || role == KING) {
        return max_int(ranks, files);
    }
    if (role == KNIGHT) {
        return ranks * files == 2 ? 1 : 3 - keeps_shade;
    }
    if (role == BISHOP && !keeps_shade) {
        return UNREACHABLE;
    }
    return (role != ROOK && ranks == files) || (role != BISHOP && ranks * files == 0) ? 1 : 2;
}

static inline StuckMen with_man(const StuckMen *men, int from, int to, int distance) {
    StuckMen next = *men;
    next.needed |= bb_of(to);
    next.filled |= bb_of(to);
    next.used |= bb_of(from);
    next.moves -= distance;
    next.spare -= max_int(distance - 1, 0);
    return next;
}

static inline StuckMen with_pawn(const CageHunt *hunt, const StuckMen *men, int from, int to) {
    int distance = pawn_distance(from, to);
    StuckMen next = with_man(men, from, to, distance);
    next.guarded |= pawns64_attacks(bb_of(to), WHITE);
    if (distance) {
        bool only_takes = abs((to & 7) - (from & 7)) == (to >> 3) - (from >> 3);
        Bitboard costly = hunt->costly & ~hunt->fronts & ~bb_rank(EN_PASSANT_RANK);
        next.spare -= !(hunt->empty & bb_of(from + 8)) + (only_takes && costly & bb_of(to));
    }
    return next;
}

static bool complete(CageHunt *hunt, const StuckMen *men, Bitboard seeds);

static inline bool try_men(CageHunt *hunt, const StuckMen *men, Bitboard seeds) {
    Bitboard open = men->needed & ~men->filled;
    Bitboard unused = hunt->own & ~men->used;
    return men->spare >= 0 && bb_count(open & ~unused) <= men->moves &&
           bb_count(open) <= bb_count(unused) && !(men->blockers & (men->needed | men->guarded)) &&
           complete(hunt, men, seeds);
}

static inline bool try_pawn(CageHunt *hunt, const StuckMen *men, int from, int to, Bitboard seeds) {
    if (pawn_distance(from, to) > min_int(men->moves, men->spare + 1)) {
        return false;
    }
    StuckMen behind_own = with_pawn(hunt, men, from, to);
    StuckMen behind_enemy = behind_own;
    Bitboard front = bb_of(to + 8);
    behind_own.needed |= front;
    behind_enemy.blockers |= front;
    behind_enemy.spare -= from != to && hunt->costly & front;
    return try_men(hunt, &behind_enemy, seeds) || try_men(hunt, &behind_own, seeds);
}

static bool try_pawns(CageHunt *hunt, const StuckMen *men, int to, Bitboard seeds) {
    Bitboard below = bb_of(to) & BB_END_RANKS ? 0 : bb_of(to) | (bb_of(to & ~7) - 1);
    for (Bitboard origins = hunt->by_role[PAWN] & ~men->used & below; origins;) {
        if (try_pawn(hunt, men, bb_pop(&origins), to, seeds)) {
            return true;
        }
    }
    return false;
}

static inline bool try_piece(CageHunt *hunt, const StuckMen *men, Role role, int from, int to,
                             Bitboard seeds) {
    bool promotes = hunt->by_role[PAWN] & bb_of(from);
    int distance =
        promotes ? pawn_distance(from, from | 56) + (to < 56) : piece_distance(role, from, to);
    StuckMen next = with_man(men, from, to, distance);
    next.needed |= steps_of(role, to);
    next.pieces += !promotes;

    // A promoted piece makes up for one of its moves.
    bool saves = !distance || hunt->fronts & bb_of(to);
    next.spare += promotes ? saves : -(!saves && hunt->savers & bb_of(from));
    return try_men(hunt, &next, seeds);
}

// No pawn need become a queen or a king, as a bishop needs fewer squares.
static bool try_pieces(CageHunt *hunt, const StuckMen *men, int to, Bitboard seeds) {
    Bitboard unused = hunt->own & ~men->used;
    int reach = min_int(men->moves, men->spare + 2);
    Bitboard promoting = hunt->by_role[PAWN] & BB_ALL << 8 * max_int(6 - reach, 0);
#pragma GCC unroll 5
    for (Role role = KNIGHT; role <= KING; role++) {
        Bitboard origins = (hunt->by_role[role] | (role <= ROOK ? promoting : 0)) & unused;
        Bitboard open = (men->needed | bb_of(to) | steps_of(role, to)) & ~men->filled;
        if (!origins || bb_count(open & ~unused) > men->moves ||
            steps_of(role, to) & men->blockers) {
            continue;
        }
        while (origins) {
            if (try_piece(hunt, men, role, bb_pop(&origins), to, seeds)) {
                return true;
            }
        }
    }
    return false;
}

// Closes the cages that are begun. If they are not enough, it begins another on one of the `seeds`.
static bool complete(CageHunt *hunt, const StuckMen *men, Bitboard seeds) {
    if (++hunt->placements > MOST_PLACEMENTS) {
        return true;
    }
    Bitboard open = men->needed & ~men->filled;
    if (open) {
        return try_pawns(hunt, men, bb_last(open), seeds) ||
               try_pieces(hunt, men, bb_last(open), seeds);
    }
    Bitboard savers = hunt->savers & ~men->used;
    bool has_saved = men->spare >= bb_count(savers);
    if (hunt->tries_one || (has_saved && men->pieces >= hunt->demand.pieces)) {
        return true;
    }
    Bitboard tried = seeds & ~men->filled & ~men->blockers;
    for (tried &= has_saved ? BB_ALL : savers | hunt->fronts; tried;) {
        int square = bb_pop(&tried);
        seeds &= ~bb_of(square);
        if (try_pieces(hunt, men, square, seeds)) {
            return true;
        }
    }
    return false;
}

static StuckMen no_men(const CageHunt *hunt) {
    return (StuckMen){.moves = hunt->demand.moves,
                      .spare = bb_count(hunt->savers) - hunt->demand.saving};
}

// Whether the piece has a cage of its own that saves a ply, and wastes no more than all can save.
static bool may_save(CageHunt *hunt, Role role, int from) {
    StuckMen none = no_men(hunt);
    if (try_piece(hunt, &none, role, from, from, 0)) {
        return true;
    }
    for (Bitboard fronts = hunt->fronts; fronts;) {
        int to = bb_pop(&fronts);
        if (bb_count(steps_of(role, to) & ~hunt->own) < none.moves) {
            StuckMen pawn = with_pawn(hunt, &none, to - 8, to - 8);
            if (try_piece(hunt, &pawn, role, from, to, 0)) {
                return true;
            }
        }
    }
    return false;
}

// Each piece that fails leaves less to waste, and so makes the rest quicker to try.
static void sift_savers(CageHunt *hunt) {
    static const Role HARDEST_FIRST[] = {KING, QUEEN, KNIGHT, ROOK, BISHOP};
    hunt->tries_one = true;
    for (Bitboard before = 0; before != hunt->savers;) {
        before = hunt->savers;
        for (int i = 0; i < COUNT_OF(HARDEST_FIRST); i++) {
            Role role = HARDEST_FIRST[i];
            for (Bitboard pieces = hunt->by_role[role] & hunt->savers;
                 pieces && no_men(hunt).spare >= 0;) {
                int from = bb_pop(&pieces);
                hunt->savers &= may_save(hunt, role, from) ? BB_ALL : ~bb_of(from);
            }
        }
    }
    hunt->tries_one = false;
}

static inline Bitboard as_white(Bitboard squares, Color color) {
    return color == WHITE ? squares : __builtin_bswap64(squares);
}

bool SIMD_NAME(cages_may_suffice)(const LosingBoard *board, Color attacker, CageDemand demand,
                                  uint64_t *nodes) {
    const Planes *men = &board->men;
    Bitboard own = men->colors[attacker];
    CageHunt hunt = {demand,
                     {[PAWN] = own & men->pawns,
                      [KNIGHT] = own & men->knights,
                      [BISHOP] = own & men->diagonal & ~men->straight,
                      [ROOK] = own & men->straight & ~men->diagonal,
                      [QUEEN] = own & men->diagonal & men->straight,
                      [KING] = own & men->kings},
                     as_white(own, attacker),
                     as_white(~losing_occupied(board), attacker)};
    for (Role role = PAWN; role <= KING; role++) {
        hunt.by_role[role] = as_white(hunt.by_role[role], attacker);
    }
    hunt.costly = hunt.empty & ~as_white(demand.idle, attacker);
    hunt.fronts = hunt.by_role[PAWN] << 8 & hunt.empty;
    hunt.savers = hunt.own & ~hunt.by_role[PAWN];
    if (demand.saving > 0) {
        sift_savers(&hunt);
    }
    StuckMen none = no_men(&hunt);
    bool may_suffice = try_men(&hunt, &none, BB_ALL);
    *nodes += (uint64_t)hunt.placements;
    return may_suffice;
}
