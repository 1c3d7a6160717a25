// A hash set that numbers a proof's nodes in the order in which they are added. A node is a
// position with a goal. Positions are kept whole, so no collision of hashes can make two into one.
#pragma once

#include "losing/proof/goal.h"

#define NO_PROOF_NODE UINT32_MAX

typedef struct ProofKey {
    Bitboard planes[4];
    uint64_t sides; // the side to move, and the goal
} ProofKey;

// A zeroed index is valid and empty.
typedef struct ProofIndex {
    ProofKey *keys;
    uint32_t count;
    size_t capacity;
    uint32_t *slots; // linear probing; a node's number plus one, or 0 if empty
    size_t slot_count;
} ProofIndex;

void proof_index_free(ProofIndex *index);

// The index must not be empty.
void proof_index_prefetch(const ProofIndex *index, const LosingBoard *board);

// The node's number, or NO_PROOF_NODE.
uint32_t proof_index_find(const ProofIndex *index, const LosingBoard *board, Goal goal);

// Makes room for so many nodes in all, which saves rehashing as the index grows.
bool proof_index_reserve(ProofIndex *index, size_t count, Error *error);

// Finds the node, or gives it the next number.
bool proof_index_add(ProofIndex *index, const LosingBoard *board, Goal goal, uint32_t *number,
                     Error *error);

LosingBoard proof_index_board(const ProofIndex *index, uint32_t number);

static inline Goal proof_index_goal(const ProofIndex *index, uint32_t number) {
    uint64_t sides = index->keys[number].sides;
    return (Goal){(Color)(sides >> 1 & 1), sides >> 2};
}
