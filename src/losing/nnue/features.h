// The input features of the NNUE: planes of 64 squares, seen from the side to move. The network is
// asked only about positions in which that side has no capture.
//
// An *offer* is a move to a square that the opponent attacks, who then has to capture. Offers
// decide the game, so they are inputs beside the pieces: they predict better than whole attack
// maps, and only half as many features change from one position to the next.
#pragma once

#include "rules/losing/moves.h"

// A taker is the kind of man that would capture an offer: a pawn, a knight, a diagonal slider, a
// straight slider or a king.
enum { ROLES = 6, TAKERS = 5 };

// The planes of one side's offers: one for each taker, then those that the offering side would have
// to recapture, and those with more than one taker. The mover's offers include its men that are
// attacked already.
enum { OFFERS_BY_TAKER = 0, OFFERS_GUARDED = TAKERS, OFFERS_WITH_CHOICE, OFFER_PLANES };

enum {
    OWN_MEN = 0,
    ENEMY_MEN = ROLES,
    OWN_OFFERS = 2 * ROLES,
    ENEMY_OFFERS = OWN_OFFERS + OFFER_PLANES,
    // These two hold counts, each one-hot in a range of its own. A safe move is one that is no
    // offer.
    MEN_COUNTS = ENEMY_OFFERS + OFFER_PLANES,
    MOVE_COUNTS,
    FEATURE_PLANES,
    FEATURE_COUNT = 64 * FEATURE_PLANES,
    SAFE_MOVE_RANGE = 28,
};

typedef struct Features {
    Bitboard planes[FEATURE_PLANES];
} Features;

// What one side attacks, and where it could move.
typedef struct SideAttacks {
    Bitboard by_taker[TAKERS];
    Bitboard attacks;
    Bitboard attacks_twice;
    Bitboard moves;
    Bitboard guarded; // moves after which another man would have to take back
} SideAttacks;

ALWAYS_INLINE void add_attacks(SideAttacks *side, Bitboard attacks) {
    side->attacks_twice |= side->attacks & attacks;
    side->attacks |= attacks;
}

ALWAYS_INLINE Bitboard kings64_attacks(Bitboard kings) {
    Bitboard beside = bb_shift(kings, (Step){1, 0}) | bb_shift(kings, (Step){-1, 0});
    return beside | (beside | kings) << 8 | (beside | kings) >> 8;
}

ALWAYS_INLINE SideAttacks side_attacks_of(const LosingBoard *board, Color color) {
    LosingReach reach = losing_reach(board, color);
    Quad lines = quad_or(reach.parts[0], reach.parts[1]);
    Quad jumps = quad_or(reach.parts[2], reach.parts[3]);
    SideAttacks side = {.attacks_twice = quad_union(quad_and(reach.parts[0], reach.parts[1]))};
    Bitboard lanes[4];
    memcpy(lanes, &lines, sizeof lanes);
    Bitboard pawns = board->men.pawns & board->men.colors[color];
    Bitboard kings = kings64_attacks(board->men.kings & board->men.colors[color]);
    side.by_taker[0] = pawns64_attacks(pawns, color);
    side.by_taker[1] = quad_union(jumps);
    side.by_taker[2] = (lanes[1] | lanes[3]) & ~kings;
    side.by_taker[3] = (lanes[0] | lanes[2]) & ~kings;
    side.by_taker[4] = kings;
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        add_attacks(&side, lanes[lane]);
    }
    add_attacks(&side, side.by_taker[1]);
    add_attacks(&side, pawns64_attack_side(pawns, color, -1));
    add_attacks(&side, pawns64_attack_side(pawns, color, 1));
    PawnTargets steps = losing_pawn_steps(board, color);
    Bitboard pushes = steps.first | steps.second;
    side.moves = (reach.all & ~losing_occupied(board)) | pushes;
    side.guarded = side.attacks_twice | (pushes & side.attacks);
    return side;
}

ALWAYS_INLINE void describe_offers(const SideAttacks *offerer, Bitboard men,
                                   const SideAttacks *taker, Bitboard *planes) {
    Bitboard offers = (offerer->moves | men) & taker->attacks;
#pragma GCC unroll 5
    for (int i = 0; i < TAKERS; i++) {
        planes[OFFERS_BY_TAKER + i] = offers & taker->by_taker[i];
    }
    planes[OFFERS_GUARDED] = offers & (offerer->guarded | (men & offerer->attacks));
    planes[OFFERS_WITH_CHOICE] = offers & taker->attacks_twice;
}

// XOR with this turns a square into that seen from the side to move.
static inline int features_flip(Color side) {
    return side == WHITE ? 0 : 56;
}

ALWAYS_INLINE int capped_count(Bitboard squares, int range) {
    return min_int(bb_count(squares), range - 1);
}

// The bits are flipped beforehand, as all planes are flipped when they are used.
ALWAYS_INLINE void describe_counts(const LosingBoard *board, const SideAttacks *own,
                                   const SideAttacks *enemy, Features *features) {
    int flip = features_flip(board->side);
    Bitboard men = board->men.colors[board->side];
    int own_offers =
        capped_count(own->moves & enemy->attacks, 8) + 8 * capped_count(men & enemy->attacks, 4);
    features->planes[MEN_COUNTS] =
        bb_of(capped_count(men, 16) ^ flip) |
        bb_of((16 + capped_count(losing_occupied(board) & ~men, 16)) ^ flip) |
        bb_of((32 + own_offers) ^ flip);
    int own_safe = capped_count(own->moves & ~enemy->attacks, SAFE_MOVE_RANGE);
    int enemy_safe = capped_count(enemy->moves & ~own->attacks, SAFE_MOVE_RANGE);
    int enemy_offers = capped_count(enemy->moves & own->attacks, 8);
    features->planes[MOVE_COUNTS] = bb_of(own_safe ^ flip) |
                                    bb_of((SAFE_MOVE_RANGE + enemy_safe) ^ flip) |
                                    bb_of((2 * SAFE_MOVE_RANGE + enemy_offers) ^ flip);
}

// The planes are as they lie on the board. With Black to move, their user applies features_flip.
// A mover who `defends` against the solver is marked by a pawn on a1, where no real one can be.
ALWAYS_INLINE void features_of(const LosingBoard *board, bool defends, Features *features) {
    const Planes *men = &board->men;
    const Bitboard roles[ROLES] = {men->pawns,
                                   men->knights,
                                   men->diagonal & ~men->straight,
                                   men->straight & ~men->diagonal,
                                   men->kings,
                                   men->diagonal & men->straight};
    Bitboard own_men = men->colors[board->side];
#pragma GCC unroll 6
    for (int role = 0; role < ROLES; role++) {
        features->planes[OWN_MEN + role] = roles[role] & own_men;
        features->planes[ENEMY_MEN + role] = roles[role] & ~own_men;
    }
    features->planes[OWN_MEN] |= (Bitboard)defends << features_flip(board->side);
    SideAttacks own = side_attacks_of(board, board->side);
    SideAttacks enemy = side_attacks_of(board, opponent_of(board->side));
    describe_offers(&own, own_men, &enemy, features->planes + OWN_OFFERS);
    describe_offers(&enemy, 0, &own, features->planes + ENEMY_OFFERS);
    describe_counts(board, &own, &enemy, features);
}

// The squares on which the mover's men would have to be taken.
ALWAYS_INLINE Bitboard features_offers(const Features *features) {
    const Bitboard *planes = features->planes + OWN_OFFERS + OFFERS_BY_TAKER;
    return planes[0] | planes[1] | planes[2] | planes[3] | planes[4];
}

// From 0 to ROLES - 1, in the order of the planes.
ALWAYS_INLINE int features_role_at(const LosingBoard *board, int index) {
    const Planes *men = &board->men;
    return (int)((men->knights >> index & 1) + 2 * (men->diagonal >> index & 1) +
                 3 * (men->straight >> index & 1) + 4 * (men->kings >> index & 1));
}

enum {
    MOVE_ORIGINS = ROLES * 64,
    MOVE_TARGETS = 2 * ROLES * 64,
    MOVE_KINDS = ROLES << (OFFER_PLANES + 1)
};

// The policy head's inputs for one move.
typedef struct MoveFeatures {
    int origin; // its role and square
    int target; // the role that arrives, its square, and whether that is an offer
    int kind;   // the role that arrives, all about the offer, and whether the man is attacked now
} MoveFeatures;

ALWAYS_INLINE MoveFeatures features_of_move(const LosingBoard *board, const Features *features,
                                            LosingMove move) {
    static const uint8_t PROMOTED[16] = {
        [KNIGHT] = 1, [BISHOP] = 2, [ROOK] = 3, [KING] = 4, [QUEEN] = 5};
    int from = losing_move_from(move);
    int to = losing_move_to(move);
    int flip = features_flip(board->side);
    int role = features_role_at(board, from);
    int arriving = role + PROMOTED[losing_move_promotion(move)];
    Bitboard offers = features_offers(features);
    int kind = 2 * arriving + (int)(offers >> from & 1);
#pragma GCC unroll 7
    for (int plane = 0; plane < OFFER_PLANES; plane++) {
        kind = 2 * kind + (int)(features->planes[OWN_OFFERS + plane] >> to & 1);
    }
    return (MoveFeatures){64 * role + (from ^ flip),
                          64 * (2 * arriving + (int)(offers >> to & 1)) + (to ^ flip), kind};
}
