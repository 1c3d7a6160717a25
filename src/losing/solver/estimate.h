// The proof numbers with which df-pn starts a position and its moves. They rest on the solver's
// network, whose score falls with the logarithm of a proof's cost, and whose policy favours the
// cheapest attack and the dearest defence. The weights here were tuned for that network by SPSA, on
// the time to prove wins. They only steer.
#pragma once

#include "losing/solver/dfpn.h"

// The logarithms of the attacker's proof and disproof numbers. Each weight is such a pair too.
typedef float Doublings __attribute__((vector_size(2 * sizeof(float))));

enum { PROOF, DISPROOF };

// For a position without a capture. The advantage is the attacker's, in logits.
typedef struct PositionWeights {
    float rise; // the share of the network's uncertainties that counts as advantage
    float fall;
    Doublings base;
    Doublings advantage;
    Doublings sure_advantage; // for what lies above SURE_LOGITS
    Doublings poor_advantage; // and below -POOR_LOGITS
    Doublings own_men;
    Doublings choice; // for each doubling of the moves
    Doublings clock;
} PositionWeights;

// From a position's estimate to that after one of its moves.
typedef struct MoveWeights {
    Doublings inherited; // the share of the position's estimate
    Doublings base;
    Doublings choice;
    Doublings gap;     // for each logit by which the policy puts the move below the best
    Doublings far_gap; // and for each beyond NEAR_LOGITS
    Doublings spread;  // for each doubling of the moves that the policy likes
    Doublings killer;
    // Most moves are never searched, so only offers within this gap are played at once.
    float played_gap;
    Doublings unplayed_offer;
    Doublings unplayed_safe;
    // By where the forced line after a played move ends.
    Doublings initiative; // if the attacker is to move
    Doublings attacks;    // for each doubling of its moves there
    Doublings defences;   // likewise
    Doublings men_lost;   // by the attacker
    Doublings men_taken;
} MoveWeights;

enum {
    SURE_LOGITS = 3,
    POOR_LOGITS = 1,
    NEAR_LOGITS = 3,
    USUAL_MEN = 8,
    USUAL_CHOICE = 4,
    MOST_DOUBLINGS = 40
};

static const PositionWeights ATTACK = {
    .rise = 0.47F,
    .fall = 0.29F,
    .base = {2.21F, 3.4F},
    .advantage = {-1.41F, 1.21F},
    .sure_advantage = {0.38F, -0.85F},
    .poor_advantage = {-0.51F, 0.02F},
    .own_men = {0.12F, 0.09F},
    .choice = {0.53F, 0.4F},
    .clock = {0.11F, 0},
};

static const PositionWeights DEFENCE = {
    .rise = 0.46F,
    .fall = 0.68F,
    .base = {3.24F, -0.26F},
    .advantage = {-1.34F, 0.79F},
    .sure_advantage = {1, 0.85F},
    .poor_advantage = {0.21F, 0.17F},
    .own_men = {0.01F, 0.17F},
    .choice = {0.45F, 0.11F},
};

static const MoveWeights QUIET_ATTACKS = {
    .inherited = {0.49F, 0.58F},
    .base = {-0.12F, -4.09F},
    .gap = {0.34F, -0.31F},
    .far_gap = {0.06F, -0.39F},
    .spread = {0.17F, 0.08F},
    .killer = {-1.07F, 0},
    .played_gap = 2,
    .unplayed_offer = {-0.07F, -0.36F},
    .unplayed_safe = {2.02F, -1.03F},
    .initiative = {-1.14F, 0.29F},
    .attacks = {-0.06F, 0.4F},
    .defences = {0.59F, 0.03F},
    .men_lost = {0.23F, 0},
    .men_taken = {-0.45F, 0},
};

static const MoveWeights QUIET_DEFENCES = {
    .inherited = {1.1F, 0.69F},
    .base = {-1.05F, 0.43F},
    .gap = {-0.66F, 0.45F},
    .far_gap = {-0.46F, -0.48F},
    .spread = {-1.41F, -0.17F},
    .killer = {0.21F, -1.2F},
    .played_gap = 1.84F,
    .unplayed_offer = {1.62F, 0.83F},
    .unplayed_safe = {0.01F, -0.54F},
    .initiative = {-1.1F, -0.69F},
    .attacks = {0.2F, 0.23F},
    .defences = {0.27F, -0.5F},
    .men_lost = {-0.34F, 0},
    .men_taken = {0.02F, 0},
};

// The network knows no position with a capture, so those inherit what their parent expected.
static const MoveWeights CAPTURING_ATTACKS = {
    .inherited = {0.24F, 0.14F},
    .base = {0.52F, 2.22F},
    .choice = {0.07F, -1},
    .killer = {-2.02F, 0},
    .initiative = {1.16F, 0},
    .attacks = {-0.53F, -0.02F},
    .defences = {0.79F, -0.58F},
    .men_lost = {-0.22F, 0},
    .men_taken = {0.21F, 0},
};

static const MoveWeights CAPTURING_DEFENCES = {
    .inherited = {0.57F, 0.41F},
    .base = {-0.82F, -0.41F},
    .choice = {0.1F, 0},
    .killer = {1.55F, -1.47F},
    .initiative = {-0.72F, 0.07F},
    .attacks = {0.06F, 0.04F},
    .defences = {1.05F, -0.28F},
    .men_lost = {-0.41F, 0},
    .men_taken = {-0.21F, 0},
};

// Unlike exp2f and log2f, these give the same bits on every machine. They are exact at the powers
// of two, and straight between.
ALWAYS_INLINE float doubled(float doublings) {
    float bounded = smaller(larger(doublings, -MOST_DOUBLINGS), MOST_DOUBLINGS);
    return number_unpack(number_pack(1) + (uint32_t)(int)(bounded * NUMBER_DOUBLED));
}

ALWAYS_INLINE float doublings_in(float number) {
    return (float)((int)number_pack(number) - (int)number_pack(1)) / NUMBER_DOUBLED;
}

// As the attacker sees them, or else the defender.
ALWAYS_INLINE ProofNumbers numbers_from(Doublings doublings, bool attacks) {
    ProofNumbers numbers = {doubled(doublings[PROOF]), doubled(doublings[DISPROOF])};
    return attacks ? numbers : numbers_swapped(numbers);
}

ALWAYS_INLINE Doublings doublings_from(ProofNumbers numbers, bool attacks) {
    ProofNumbers own = attacks ? numbers : numbers_swapped(numbers);
    return (Doublings){doublings_in(own.phi), doublings_in(own.delta)};
}

ALWAYS_INLINE Doublings estimate_position(const DfpnQuery *query, Evaluation value, int moves) {
    bool attacks = attacker_moves(query);
    const PositionWeights *weights = attacks ? &ATTACK : &DEFENCE;
    float advantage = ((float)(attacks ? value.score : -value.score) +
                       weights->rise * (float)value.uncertainty[attacks ? RISE : FALL] +
                       weights->fall * (float)value.uncertainty[attacks ? FALL : RISE]) *
                      (1.0F / CENTIPAWNS_PER_LOGIT);
    int men = bb_count(query->board.men.colors[query->attacker]);
    return weights->base + weights->advantage * advantage +
           weights->sure_advantage * larger(advantage - SURE_LOGITS, 0) +
           weights->poor_advantage * smaller(advantage + POOR_LOGITS, 0) +
           weights->own_men * (float)(men - USUAL_MEN) +
           weights->choice * (doublings_in((float)moves) - USUAL_CHOICE) +
           weights->clock * (float)query->clock;
}

// What all moves of a position have in common.
ALWAYS_INLINE Doublings estimate_moves(const MoveWeights *weights, Doublings position, int moves) {
    return weights->inherited * position + weights->base +
           weights->choice * doublings_in((float)moves);
}

// What a move gains once it has been played, with the forced line after it.
ALWAYS_INLINE Doublings estimate_line(const MoveWeights *weights, const DfpnQuery *query,
                                      const ForcedLine *line) {
    const Bitboard *before = query->board.men.colors;
    const Bitboard *after = line->end.board.men.colors;
    Color attacker = query->attacker;
    Color defender = opponent_of(attacker);
    float choice = doublings_in((float)line->move_count);
    return (attacker_moves(&line->end) ? weights->initiative + weights->attacks * choice
                                       : weights->defences * choice) +
           weights->men_lost * (float)(bb_count(before[attacker]) - bb_count(after[attacker])) +
           weights->men_taken * (float)(bb_count(before[defender]) - bb_count(after[defender]));
}

// How long a search stays with a child, and what its work says of the cost to come.
typedef struct SearchWeights {
    // A child is kept until it is so many doublings worse than the second best.
    float attack_patience;
    float defence_patience;
    // A position that has taken USUAL_WORK doublings of nodes has at least this proof number.
    float floor;
    float floor_growth; // for each further doubling
} SearchWeights;

enum { USUAL_WORK = 13 };

static const SearchWeights SEARCH = {
    .attack_patience = 0.11F,
    .defence_patience = 1.14F,
    .floor = 0.25F,
    .floor_growth = 0.57F,
};

// An attacker with many harmless moves keeps its proof number low for ever, where the defender has
// few. But work that has been spent in vain foretells more.
ALWAYS_INLINE float least_proof_number(uint64_t work) {
    return doubled(SEARCH.floor + SEARCH.floor_growth * (doublings_in((float)work) - USUAL_WORK));
}
