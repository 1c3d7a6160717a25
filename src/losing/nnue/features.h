// What the network sees of a position: sets of squares, from the side of the player to move. It is
// asked only about positions in which that player has no capture.
//
// An offer is a move to a square on which the piece must be taken. Offers decide the game, so they
// are inputs: they predict better than whole maps of attacks, and far fewer of them change.
#pragma once

#include "rules/losing/moves.h"

// Takers are pawns, knights, diagonal and straight sliders, and kings.
enum { ROLES = 6, TAKERS = 5 };

// For each side. The mover's offers include its men that are attacked already.
enum { OFFERS_BY_TAKER = 0, OFFERS_GUARDED = TAKERS, OFFERS_WITH_CHOICE, OFFER_PLANES };

enum {
    OWN_MEN = 0,
    ENEMY_MEN = ROLES,
    OWN_OFFERS = 2 * ROLES,
    ENEMY_OFFERS = OWN_OFFERS + OFFER_PLANES,
    // These two hold numbers, each as one bit in a range of its own.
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
typedef struct Stance {
    Bitboard by_taker[TAKERS];
    Bitboard attacks;
    Bitboard attacks_twice;
    Bitboard moves;
    Bitboard guarded; // moves after which another man would have to take back
} Stance;

ALWAYS_INLINE void stance_add(Stance *stance, Bitboard attacks) {
    stance->attacks_twice |= stance->attacks & attacks;
    stance->attacks |= attacks;
}

ALWAYS_INLINE Bitboard kings64_attacks(Bitboard kings) {
    Bitboard beside = bb_shift(kings, (Step){1, 0}) | bb_shift(kings, (Step){-1, 0});
    return beside | (beside | kings) << 8 | (beside | kings) >> 8;
}

ALWAYS_INLINE Stance stance_of(const LosingBoard *board, Color color) {
    LosingReach reach = losing_reach(board, color);
    Quad lines = quad_or(reach.parts[0], reach.parts[1]);
    Quad jumps = quad_or(reach.parts[2], reach.parts[3]);
    Stance stance = {.attacks_twice = quad_union(quad_and(reach.parts[0], reach.parts[1]))};
    Bitboard lanes[4];
    memcpy(lanes, &lines, sizeof lanes);
    Bitboard pawns = board->men.pawns & board->men.colors[color];
    Bitboard kings = kings64_attacks(board->men.kings & board->men.colors[color]);
    stance.by_taker[0] = pawns64_attacks(pawns, color);
    stance.by_taker[1] = quad_union(jumps);
    stance.by_taker[2] = (lanes[1] | lanes[3]) & ~kings;
    stance.by_taker[3] = (lanes[0] | lanes[2]) & ~kings;
    stance.by_taker[4] = kings;
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        stance_add(&stance, lanes[lane]);
    }
    stance_add(&stance, stance.by_taker[1]);
    stance_add(&stance, pawns64_attack_side(pawns, color, -1));
    stance_add(&stance, pawns64_attack_side(pawns, color, 1));
    PawnTargets steps = losing_pawn_steps(board, color);
    Bitboard pushes = steps.first | steps.second;
    stance.moves = (reach.all & ~losing_occupied(board)) | pushes;
    stance.guarded = stance.attacks_twice | (pushes & stance.attacks);
    return stance;
}

ALWAYS_INLINE void describe_offers(const Stance *giver, Bitboard men, const Stance *taker,
                                   Bitboard *planes) {
    Bitboard offers = (giver->moves | men) & taker->attacks;
#pragma GCC unroll 5
    for (int i = 0; i < TAKERS; i++) {
        planes[OFFERS_BY_TAKER + i] = offers & taker->by_taker[i];
    }
    planes[OFFERS_GUARDED] = offers & (giver->guarded | (men & giver->attacks));
    planes[OFFERS_WITH_CHOICE] = offers & taker->attacks_twice;
}

// What turns a square's index into that seen by the side to move.
static inline int features_flip(Color side) {
    return side == WHITE ? 0 : 56;
}

ALWAYS_INLINE int count_below(Bitboard squares, int range) {
    return min_int(bb_count(squares), range - 1);
}

// The bits are flipped beforehand, as all planes are flipped when they are used.
ALWAYS_INLINE void describe_counts(const LosingBoard *board, const Stance *own, const Stance *enemy,
                                   Features *features) {
    int flip = features_flip(board->side);
    Bitboard men = board->men.colors[board->side];
    int own_offers =
        count_below(own->moves & enemy->attacks, 8) + 8 * count_below(men & enemy->attacks, 4);
    features->planes[MEN_COUNTS] =
        bb_of(count_below(men, 16) ^ flip) |
        bb_of((16 + count_below(losing_occupied(board) & ~men, 16)) ^ flip) |
        bb_of((32 + own_offers) ^ flip);
    int own_safe = count_below(own->moves & ~enemy->attacks, SAFE_MOVE_RANGE);
    int enemy_safe = count_below(enemy->moves & ~own->attacks, SAFE_MOVE_RANGE);
    int enemy_offers = count_below(enemy->moves & own->attacks, 8);
    features->planes[MOVE_COUNTS] = bb_of(own_safe ^ flip) |
                                    bb_of((SAFE_MOVE_RANGE + enemy_safe) ^ flip) |
                                    bb_of((2 * SAFE_MOVE_RANGE + enemy_offers) ^ flip);
}

// As they lie on the board: for Black to move, the ranks are yet to be turned over.
ALWAYS_INLINE void features_of(const LosingBoard *board, Features *features) {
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
    Stance own = stance_of(board, board->side);
    Stance enemy = stance_of(board, opponent_of(board->side));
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

// What the network sees of a move.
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
