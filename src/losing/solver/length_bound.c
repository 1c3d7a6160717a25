// Looks for cages by backtracking. It places a piece, then a man on each square that the piece
// could step to, and so on until nothing can move. The defender is granted whatever suits: a man to
// block any pawn, and one to take wherever a pawn would change its file. Nothing stands in a moving
// man's way.
#include "losing/solver/length_bound.h"

// After so many placements, the cages are taken to exist.
enum { MOST_PLACEMENTS = 2000, UNREACHABLE = 1000 };

typedef struct StuckMen {
    Bitboard needed;   // squares on which a stuck man must stand
    Bitboard filled;   // those that have one
    Bitboard used;     // the squares that these men come from
    Bitboard pawns;    // among the filled
    Bitboard blockers; // the defender's men in front of pawns
    Bitboard arrived;  // the filled squares whose piece has moved there
    Bitboard stayed;   // and those whose pawn has not moved
    int moves;         // that the attacker has left
    int saving;        // the pieces that stay, less each man's moves but its last
    int pieces;        // that were pieces from the start
} StuckMen;

typedef struct CageHunt {
    const CageQuestion *question;
    Bitboard own;
    Bitboard by_role[KING + 1];
    int placements;
} CageHunt;

static Bitboard steps_of(Role role, int square) {
    return attacks64(piece_of(WHITE, role), square, BB_ALL);
}

static int file_distance(int from, int to) {
    return abs(from % 8 - to % 8);
}

static int pawn_distance(int from, int to) {
    int ranks = to / 8 - from / 8;
    int files = file_distance(from, to);
    return files > ranks ? UNREACHABLE : ranks - (from < 16 && ranks - files >= 2);
}

// At least, between different squares.
static int piece_distance(Role role, int from, int to) {
    bool keeps_shade = !(BB_DARK >> from & 1) == !(BB_DARK >> to & 1);
    if (attacks64(piece_of(WHITE, role), from, 0) & bb_of(to)) {
        return 1;
    }
    return role == KING     ? max_int(file_distance(from, to), abs(from / 8 - to / 8))
           : role == KNIGHT ? 3 - keeps_shade
           : role == BISHOP && !keeps_shade ? UNREACHABLE
                                            : 2;
}

// A piece that has arrived in front of a pawn that stays has paid for both.
static int saving_of(const CageHunt *hunt, const StuckMen *men) {
    return men->saving + bb_count(men->arrived & men->stayed << 8 & ~hunt->own);
}

// What the men that are not yet placed might add to that. A promoted one wastes what it saves.
static int further_saving(const CageHunt *hunt, const StuckMen *men) {
    Bitboard pawns = hunt->question->pawns;
    Bitboard pieces = hunt->own & ~pawns & ~men->used;
    Bitboard may_stay = pieces & ~men->filled & ~men->blockers;
    Bitboard fronts = (pawns & ~men->used & ~men->filled) << 8 & ~hunt->own;

    int arriving = min_int(men->moves, bb_count(pieces & ~may_stay));
    return bb_count(may_stay) + arriving + bb_count(fronts & men->arrived);
}

static bool is_viable(const CageHunt *hunt, const StuckMen *men) {
    const CageQuestion *question = hunt->question;
    Bitboard open = men->needed & ~men->filled;
    Bitboard unused = hunt->own & ~men->used;
    return bb_count(open & ~unused) <= men->moves && bb_count(open) <= bb_count(unused) &&
           !(men->blockers & (men->needed | pawns64_attacks(men->pawns, WHITE))) &&
           saving_of(hunt, men) + further_saving(hunt, men) >= question->saving;
}

static StuckMen with_man(const StuckMen *men, int from, int to, int distance) {
    StuckMen next = *men;
    next.needed |= bb_of(to);
    next.filled |= bb_of(to);
    next.used |= bb_of(from);
    next.moves -= distance;
    next.saving -= max_int(distance - 1, 0);
    return next;
}

static bool complete(CageHunt *hunt, const StuckMen *men, Bitboard seeds);

static bool try_pawns(CageHunt *hunt, const StuckMen *men, int to, Bitboard seeds) {
    Bitboard origins = bb_of(to) & BB_END_RANKS ? 0 : hunt->question->pawns & ~men->used;
    while (origins) {
        int from = bb_pop(&origins);
        int distance = pawn_distance(from, to);
        if (distance > men->moves) {
            continue;
        }
        StuckMen behind_own = with_man(men, from, to, distance);
        behind_own.pawns |= bb_of(to);
        behind_own.stayed |= distance ? 0 : bb_of(to);
        StuckMen behind_enemy = behind_own;
        behind_own.needed |= bb_of(to + 8);
        behind_enemy.blockers |= bb_of(to + 8);
        if (complete(hunt, &behind_enemy, seeds) || complete(hunt, &behind_own, seeds)) {
            return true;
        }
    }
    return false;
}

static bool try_piece(CageHunt *hunt, const StuckMen *men, Role role, int from, int to,
                      Bitboard seeds) {
    bool promotes = hunt->question->pawns & bb_of(from);
    int distance = from == to && !promotes ? 0
                   : !promotes             ? piece_distance(role, from, to)
                                           : pawn_distance(from, 56 + from % 8) + (to < 56);
    if (distance > men->moves) {
        return false;
    }
    StuckMen next = with_man(men, from, to, distance);
    next.needed |= steps_of(role, to);
    next.arrived |= distance ? bb_of(to) : 0;
    next.saving += !distance;
    next.pieces += !promotes;
    return complete(hunt, &next, seeds);
}

// No pawn need become a queen or a king, as a bishop needs fewer squares.
static bool try_pieces(CageHunt *hunt, const StuckMen *men, int to, Bitboard seeds) {
    Bitboard unused = hunt->own & ~men->used;
    Bitboard promoting = hunt->question->pawns & BB_ALL << 8 * max_int(6 - men->moves, 0);
    for (Role role = KNIGHT; role <= KING; role++) {
        Bitboard origins = (hunt->by_role[role] | (role <= ROOK ? promoting : 0)) & unused;
        Bitboard open = origins ? (men->needed | steps_of(role, to)) & ~men->filled : 0;
        while (origins && bb_count(open & ~unused) <= men->moves) {
            if (try_piece(hunt, men, role, bb_pop(&origins), to, seeds)) {
                return true;
            }
        }
    }
    return false;
}

// Closes the cages that are begun. If they are not enough, it begins another on one of the `seeds`.
static bool complete(CageHunt *hunt, const StuckMen *men, Bitboard seeds) {
    const CageQuestion *question = hunt->question;
    if (!is_viable(hunt, men)) {
        return false;
    }
    if (++hunt->placements > MOST_PLACEMENTS) {
        return true;
    }
    Bitboard open = men->needed & ~men->filled;
    if (open) {
        return try_pawns(hunt, men, bb_last(open), seeds) ||
               try_pieces(hunt, men, bb_last(open), seeds);
    }
    // Any pawn behind an arrived piece is stuck too, without being part of its cage.
    StuckMen all = *men;
    all.stayed |= question->pawns & ~men->used & ~men->filled;
    bool has_saving = saving_of(hunt, &all) >= question->saving;
    if (has_saving && men->pieces >= question->pieces) {
        return true;
    }
    Bitboard saving = (hunt->own & ~question->pawns) | (question->pawns << 8 & ~hunt->own);
    Bitboard tried = seeds & ~men->filled & ~men->blockers & (has_saving ? BB_ALL : saving);
    while (tried) {
        int square = bb_pop(&tried);
        seeds &= ~bb_of(square);
        if (try_pieces(hunt, men, square, seeds)) {
            return true;
        }
    }
    return false;
}

bool cages_may_suffice(const CageQuestion *question) {
    CageHunt hunt = {question,
                     question->pawns | question->knights | question->diagonal | question->straight |
                         question->kings,
                     {[KNIGHT] = question->knights,
                      [BISHOP] = question->diagonal & ~question->straight,
                      [ROOK] = question->straight & ~question->diagonal,
                      [QUEEN] = question->diagonal & question->straight,
                      [KING] = question->kings}};
    return complete(&hunt, &(StuckMen){.moves = question->moves}, BB_ALL);
}
