// Proofs of Losing Chess positions. A proof is a graph: the side that has a goal plays one move in
// each node, and its opponent every legal move. Only the checker (checker.h) makes a Proof, so
// every one has been checked. It never changes, so any number of threads may read it. See
// docs/solver.md.
//
// A large proof is cut into parts, each of which may borrow wins from those before it. Only the
// last part, which has the claims, stays in memory.
#pragma once

#include <stdio.h>

#include "losing/proof/index.h"
#include "losing/tablebase/tablebase.h"

// A position with its verdict, and with as much of the game before it as can affect the verdict.
typedef struct ProofClaim {
    // `prior_moves` lead from `start` to the position. There are none unless some position has
    // occurred twice since the last capture or pawn move, so that reaching it again would draw.
    Position start;
    int prior_count;
    LosingMove prior_moves[LAST_CLOCK];
    Verdict verdict;
    int stated_depth; // that of its ProofNode, according to the file that the claim was read from
} ProofClaim;

// The claim about the last position of a game of Losing Chess, with no verdict yet.
ProofClaim claim_of(const History *history);

// The claim that one side wins, in a game without repetitions.
ProofClaim claim_of_win(const LosingBoard *board, int clock, Color winner);

// A hash of its position, clock and prior moves. Checkpoints hold it.
uint64_t claim_key(const ProofClaim *claim);

// The position after the prior moves.
Position claim_position(const ProofClaim *claim);

// Whether one of `claims` has the same position, clock and prior moves, whatever its verdict.
bool claims_have_position(const ProofClaim *claims, int count, const ProofClaim *claim);

// What a proof must show for a claim: the winner's win or, for a draw, each side's hold.
typedef struct ClaimGoals {
    LosingBoard board;
    int clock;
    int count;
    Goal goals[2]; // in a draw, the first is that of the side to move
} ClaimGoals;

ClaimGoals claim_goals(const ProofClaim *claim);

// The positions that occurred twice before a claim's own. Reaching one is a threefold repetition.
typedef struct RepeatedBoards {
    int count;
    LosingBoard boards[LAST_CLOCK / 2];
} RepeatedBoards;

void claim_find_repeats(const ProofClaim *claim, RepeatedBoards *repeats);

bool repeats_have(const RepeatedBoards *repeats, const LosingBoard *board);

// Whether play from `board` might still reach one of them, as no capture or pawn move lies between.
// Tables and other proofs know nothing of that risk.
static inline bool repeats_are_near(const RepeatedBoards *repeats, const LosingBoard *board) {
    const LosingBoard *repeated = repeats->boards;
    return repeats->count && board->men.pawns == repeated->men.pawns &&
           bb_count(losing_occupied(board)) == bb_count(losing_occupied(repeated));
}

// A leaf of one part whose win an earlier part shows.
typedef struct ProofLoan {
    uint32_t node;
    uint32_t lender; // numbered through the nodes of all parts, from the first
} ProofLoan;

// A proof, or a part of one, as a file holds it, not yet checked. Nodes are numbered breadth first
// from the claims, and `moves` lists each node's moves in turn, with a 0 after them: one move where
// the goal's side is to move, all of them where its opponent is, and none at a leaf. A
// transposition is not listed again.
typedef struct RawProof {
    ProofClaim *claims;
    int claim_count;
    LosingMove *moves;
    size_t length;
    ProofLoan *loans; // in the order of their nodes
    uint32_t loan_count;
} RawProof;

void raw_proof_free(RawProof *raw);

typedef struct ProofNode {
    uint32_t first_move; // an index into the proof's `raw.moves` and `children`
    uint16_t move_count;
    // In a win, the plies of the longest line. They count on within the tables as far as those have
    // distances to win, so they depend on the tables at hand. `depth` stops at the leaves.
    uint16_t plies;
    uint16_t depth;
    int8_t limit;            // see goal.h
    bool needs_tables : 1;   // for a hold, this says only whether it is a leaf from the tables
    bool is_lower_bound : 1; // see proof_is_lower_bound; for a leaf, at clock 0
    bool is_leaf : 1;        // of the whole proof
    bool is_borrowed : 1;    // it has no moves here, and is otherwise a copy of its lender
} ProofNode;

enum { USUAL_PROOF_MEMORY_MB = 1024 };

// What making or checking a proof may use.
typedef struct ProofMeans {
    Tablebase *tablebase; // or NULL
    int threads;          // or 0 for all cores
    int memory_mb;        // or 0 for USUAL_PROOF_MEMORY_MB
} ProofMeans;

static inline uint64_t proof_means_bytes(const ProofMeans *means) {
    return (uint64_t)(means->memory_mb ? means->memory_mb : USUAL_PROOF_MEMORY_MB) << 20;
}

// The parts before the last. One thread at a time may read them, to save or index the proof.
typedef struct EarlierParts {
    FILE *file; // a temporary one; NULL if there are none
    uint32_t count;
    ProofMeans means; // with which they are checked again; its tables must then still be open
} EarlierParts;

// A node that was looked up, in a proof or in the store.
typedef struct ProofHit {
    LosingMove move; // see proof_move
    int limit;
    int plies;
    bool needs_tables;
    bool is_lower_bound;
    const struct Proof *proof; // from memory, with the node's number
    uint32_t number;
    uint32_t size;                   // from an index on disk: the positions of the subproof
    const struct StoredClaim *claim; // from the store: its proof's first claim, or NULL if the
                                     // rules alone show it
} ProofHit;

// Looks positions up in all parts of a proof: see losing/store/finder.h.
typedef struct ProofFinder {
    bool (*find)(const struct ProofFinder *self, const LosingBoard *board, Goal goal, int clock,
                 ProofHit *hit);
    void (*free)(struct ProofFinder *self);
} ProofFinder;

typedef struct Proof {
    RawProof raw;
    ProofIndex index;     // each node's position and goal
    ProofNode *nodes;     // by the same numbers
    uint32_t *children;   // the node that each move leads to
    uint32_t *loan_sizes; // for each loan, about how many positions lie behind it
    EarlierParts earlier;
    ProofFinder *finder; // or NULL
    uint32_t size;       // the positions; this and the next two count all parts
    uint32_t table_leaves;
    EndingSet endings;     // of those leaves
    uint64_t search_nodes; // that the solver spent on it, where that is known
    uint64_t solve;        // for whose sake the store keeps it, or 0 for its own
} Proof;

// A subproof goes from the store when its solve is done, or when a later proof contains it. That of
// ANY_SOLVE goes only for the second reason.
enum { ANY_SOLVE = 1 };

static inline uint64_t solve_of_claim(const ProofClaim *claim) {
    return claim_key(claim) | 2;
}

// NULL is allowed.
void proof_free(Proof *proof);

// The node that shows the goal at this clock, or NO_PROOF_NODE.
uint32_t proof_find(const Proof *proof, const LosingBoard *board, Goal goal, int clock);

// The same as a hit. Without a finder, a borrowed win has no move and its subproof is not found.
bool proof_look_up(const Proof *proof, const LosingBoard *board, Goal goal, int clock,
                   ProofHit *hit);

// The node of a claim's first goal.
uint32_t proof_root(const Proof *proof, const ProofClaim *claim);

// The move that the proof plays or, for the opponent, the defence that lasts longest. 0 at a leaf.
LosingMove proof_move(const Proof *proof, uint32_t number);

// Whether a win from this clock may take more than its node's `plies`: a line ends in a table that
// has no distance to win, or one that the fifty-move rule or a repetition may spoil.
static inline bool proof_is_lower_bound(const ProofNode *node, int clock) {
    return node->is_lower_bound || (node->is_leaf && !dtw_is_sure(node->plies, clock));
}

// Counts the nodes of the subproof that starts at a node, in time proportional to the count.
bool proof_size(const Proof *proof, uint32_t number, uint32_t *size, Error *error);

// A hold that relies on a game's repetitions is true only in that game.
static inline bool proof_may_show(const Proof *proof, Goal goal) {
    return goal.is_win || proof->raw.claims->prior_count == 0;
}

// Several proofs to look positions up in. Like the tables, they know nothing of the game that led
// to a position, but a player who follows one of their wins never repeats a position.
typedef struct ProofSet {
    const Proof *const *proofs;
    int count;
} ProofSet;

// Finds a node that shows the goal at this clock; of several wins, the shortest.
bool proof_set_find(ProofSet set, const LosingBoard *board, Goal goal, int clock, ProofHit *hit);
