// Numbers cases, which are positions with a goal, in the order in which they come. Positions are
// kept whole, so no collision of hashes can make two into one.
#pragma once

#include "losing/proof/goal.h"

#define NO_CASE UINT32_MAX

typedef struct Case {
    Bitboard planes[4];
    uint64_t sides; // the side to move, and the goal
} Case;

// All zeros is an empty set.
typedef struct ProofIndex {
    Case *items;
    uint32_t count;
    size_t capacity;
    uint32_t *slots; // each is a case's number plus one, so that an empty 0 gives NO_CASE
    size_t slot_count;
} ProofIndex;

void proof_index_free(ProofIndex *cases);

// Says that the position will soon be looked for, in a set that is not empty.
void proof_index_prefetch(const ProofIndex *cases, const LosingBoard *board);

// The case's number, or NO_CASE.
uint32_t proof_index_find(const ProofIndex *cases, const LosingBoard *board, Goal goal);

// Makes room for so many cases in all, which saves sorting them anew as the set grows.
bool proof_index_expect(ProofIndex *cases, size_t count, Error *error);

// Finds the case, or gives it the next number.
bool proof_index_add(ProofIndex *cases, const LosingBoard *board, Goal goal, uint32_t *number,
                     Error *error);

LosingBoard proof_index_board(const ProofIndex *cases, uint32_t number);

static inline Goal proof_index_goal(const ProofIndex *cases, uint32_t number) {
    uint64_t sides = cases->items[number].sides;
    return (Goal){(Color)(sides >> 1 & 1), sides >> 2};
}

// Both with the move number 1.
Position proof_index_position(const ProofIndex *cases, uint32_t number, int clock);
Position position_of_board(const LosingBoard *board, int clock);
