// Proofs of Losing Chess positions. A proof is a graph: the side that has a goal plays one move in
// each node, and its opponent every legal move. Only the checker (checker.h) makes a Proof, so
// every one has been checked. It never changes, so any number of threads may read it. See
// docs/solver.md.
#pragma once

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

// A proof as a file holds it, not yet checked. Nodes are numbered breadth first from the claims,
// and `moves` lists each node's moves in turn, with a 0 after them: one move where the goal's side
// is to move, all of them where its opponent is, and none at a leaf. A transposition is not listed
// again.
typedef struct RawProof {
    ProofClaim *claims;
    int claim_count;
    LosingMove *moves;
    size_t length;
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
} ProofNode;

typedef struct Proof {
    RawProof raw;
    ProofIndex index;   // each node's position and goal
    ProofNode *nodes;   // by the same numbers
    uint32_t *children; // the node that each move leads to
    uint32_t table_leaves;
    EndingSet endings;     // of those leaves
    uint64_t search_nodes; // that the solver spent on it, where that is known
} Proof;

// NULL is allowed.
void proof_free(Proof *proof);

// The node that shows the goal at this clock, or NO_PROOF_NODE.
uint32_t proof_find(const Proof *proof, const LosingBoard *board, Goal goal, int clock);

// The node of a claim's first goal.
uint32_t proof_root(const Proof *proof, const ProofClaim *claim);

// The move that the proof plays or, for the opponent, the defence that lasts longest. 0 at a leaf.
LosingMove proof_move(const Proof *proof, uint32_t number);

// Whether a win from this clock may take more than its node's `plies`: a line ends in a table that
// has no distance to win, or one that the fifty-move rule or a repetition may spoil.
static inline bool proof_is_lower_bound(const ProofNode *node, int clock) {
    return node->is_lower_bound || (node->move_count == 0 && !dtw_is_sure(node->plies, clock));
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

// A node that was looked up, in a set or in the store.
typedef struct ProofHit {
    LosingMove move; // see proof_move
    int limit;
    int plies;
    bool needs_tables;
    bool is_lower_bound;
    const Proof *proof; // from a set, with the node's number
    uint32_t number;
    uint32_t size;                   // from the store: the positions of the subproof
    const struct StoredClaim *claim; // and its proof's first claim, unless the rules alone show it
} ProofHit;

// Finds a node that shows the goal at this clock; of several wins, the shortest.
bool proof_set_find(ProofSet set, const LosingBoard *board, Goal goal, int clock, ProofHit *hit);
