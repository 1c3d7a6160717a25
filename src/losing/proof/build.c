// A breadth-first walk from the claims, which asks the strategy for each node's move. A node has
// one move for all paths to it, so the move must suit the worst fifty-move clock among them. When a
// node is reached with a worse clock than before, it is queued again, and may change its move.
//
// In a proof in parts this walk makes the last one, and part_builder.c all wins below its claims.
#include "losing/proof/build.h"

#include "base/array.h"
#include "losing/proof/part_builder.h"
#include "losing/proof/parts.h"

typedef struct BuilderNode {
    uint32_t next_queued;
    uint32_t first_child; // or, if it is borrowed, its ticket from part_builder_add
    LosingMove move;
    bool is_borrowed;
    int8_t clock;   // the worst with which the node has been reached
    bool is_queued; // write_moves uses it to mark the nodes that it has met
} BuilderNode;

typedef struct ProofBuilder {
    Strategy strategy;
    uint32_t max_wins; // at which it gives up
    uint32_t win_count;
    PartBuilder *parts; // or NULL
    ProofIndex index;
    uint32_t root_count;
    BuilderNode *nodes;
    size_t node_capacity;
    uint32_t *children;
    size_t child_count;
    size_t child_capacity;
    uint32_t first_queued;
    uint32_t last_queued;
    Error *error;
} ProofBuilder;

static bool reach(ProofBuilder *builder, const LosingBoard *board, Goal goal, int clock,
                  uint32_t *number) {
    uint32_t count = builder->index.count;
    if (!ARRAY_RESERVE(builder->nodes, builder->node_capacity, count + 1)) {
        return FAIL_MEMORY(builder->error);
    }
    if (!proof_index_add(&builder->index, board, goal, number, builder->error)) {
        return false;
    }
    BuilderNode *node = &builder->nodes[*number];
    if (*number == count) {
        *node = (BuilderNode){0};
        builder->win_count += goal.is_win;
    } else if (goal_is_met(goal, node->clock, clock)) {
        return true;
    }
    node->clock = (int8_t)clock;
    if (!node->is_queued) {
        node->is_queued = true;
        node->next_queued = NO_PROOF_NODE;
        if (builder->first_queued != NO_PROOF_NODE) {
            builder->nodes[builder->last_queued].next_queued = *number;
        } else {
            builder->first_queued = *number;
        }
        builder->last_queued = *number;
    }
    return true;
}

static void list_chosen(const ProofBuilder *builder, uint32_t number, LosingMoves *list) {
    LosingBoard board = proof_index_board(&builder->index, number);
    list->moves[0] = builder->nodes[number].move;
    list->count = list->moves[0] != 0;
    if (list->count && board.side != proof_index_goal(&builder->index, number).side) {
        losing_list_moves(&board, list);
    }
}

static bool expand(ProofBuilder *builder, uint32_t number) {
    LosingBoard board = proof_index_board(&builder->index, number);
    Goal goal = proof_index_goal(&builder->index, number);
    BuilderNode *node = &builder->nodes[number];
    int clock = (int)node->clock;
    node->is_borrowed = builder->parts && goal.is_win && number >= builder->root_count;
    if (node->is_borrowed) {
        return part_builder_add(builder->parts, &board, goal.side, clock, &node->first_child);
    }
    if (!builder->strategy.choose(builder->strategy.context, &board, goal, clock, &node->move,
                                  builder->error)) {
        return false;
    }
    node->first_child = (uint32_t)builder->child_count;
    LosingMoves list;
    list_chosen(builder, number, &list);
    if (builder->child_count >= MAX_PROOF_MOVES ||
        !ARRAY_RESERVE(builder->children, builder->child_capacity,
                       builder->child_count + (size_t)list.count)) {
        return FAIL_MEMORY(builder->error);
    }
    for (int i = 0; i < list.count; i++) {
        LosingBoard next = losing_board_after(&board, list.moves[i]);
        if (!reach(builder, &next, goal, clock_after(&board, list.moves[i], clock),
                   &builder->children[builder->child_count++])) {
            return false;
        }
    }
    return true;
}

// A changed move leaves unreachable nodes behind, so the moves are listed by a second walk.
static bool write_moves(ProofBuilder *builder, RawProof *raw) {
    uint32_t *order = calloc(builder->index.count + 1, sizeof *order);
    raw->moves = calloc(builder->child_count + builder->index.count + 1, sizeof *raw->moves);
    raw->loans = calloc(builder->parts ? builder->win_count + 1 : 1, sizeof *raw->loans);
    bool has_room = order && raw->moves && raw->loans;
    uint32_t count = 0;
    for (; has_room && count < builder->root_count; count++) {
        order[count] = count;
        builder->nodes[count].is_queued = true;
    }
    for (uint32_t done = 0; done < count; done++) {
        const BuilderNode *node = &builder->nodes[order[done]];
        if (node->is_borrowed) {
            raw->loans[raw->loan_count++] =
                (ProofLoan){done, part_builder_lender(builder->parts, node->first_child)};
        }
        LosingMoves list;
        list_chosen(builder, order[done], &list);
        for (int i = 0; i < list.count; i++) {
            uint32_t child = builder->children[node->first_child + i];
            raw->moves[raw->length++] = list.moves[i];
            if (!builder->nodes[child].is_queued) {
                builder->nodes[child].is_queued = true;
                order[count++] = child;
            }
        }
        raw->moves[raw->length++] = 0;
    }
    free(order);
    return has_room || FAIL_MEMORY(builder->error);
}

static bool walk(ProofBuilder *builder, const ProofClaim *claims, int claim_count) {
    for (int i = 0; i < claim_count; i++) {
        ClaimGoals root = claim_goals(&claims[i]);
        for (int goal = 0; goal < root.count; goal++) {
            if (!reach(builder, &root.board, root.goals[goal], root.clock, &(uint32_t){0})) {
                return false;
            }
        }
    }
    builder->root_count = builder->index.count;
    while (builder->first_queued != NO_PROOF_NODE && builder->win_count <= builder->max_wins) {
        uint32_t number = builder->first_queued;
        builder->first_queued = builder->nodes[number].next_queued;
        builder->nodes[number].is_queued = false;
        if (!expand(builder, number)) {
            return false;
        }
    }
    return builder->win_count <= builder->max_wins;
}

static Proof *build(ProofBuilder *builder, const ProofClaim *claims, int claim_count,
                    ProofMeans means) {
    builder->first_queued = NO_PROOF_NODE;
    RawProof raw = {calloc((size_t)claim_count + 1, sizeof *claims), claim_count};
    EarlierParts earlier = {.means = means};
    bool is_written =
        (raw.claims || FAIL_MEMORY(builder->error)) && walk(builder, claims, claim_count) &&
        (!builder->parts || part_builder_finish(builder->parts)) && write_moves(builder, &raw);
    if (is_written && builder->parts) {
        earlier = part_builder_take(builder->parts);
    }
    part_builder_free(builder->parts);
    proof_index_free(&builder->index);
    free(builder->nodes);
    free(builder->children);
    if (!is_written) {
        raw_proof_free(&raw);
        return NULL;
    }
    memcpy(raw.claims, claims, (size_t)claim_count * sizeof *claims);
    return proof_check_parts(&raw, earlier, builder->error);
}

Proof *proof_build_whole(const ProofClaim *claims, int claim_count, Strategy strategy,
                         Tablebase *tablebase, Error *error) {
    return build(&(ProofBuilder){strategy, UINT32_MAX, .error = error}, claims, claim_count,
                 (ProofMeans){tablebase});
}

Proof *proof_build(const ProofClaim *claims, int claim_count, Strategy strategy, ProofMeans means,
                   Error *error) {
    ProofBuilder whole = {strategy, most_positions_in_one_part(&means), .error = error};
    Proof *proof = build(&whole, claims, claim_count, means);
    if (whole.win_count <= whole.max_wins) { // it has not given up
        return proof;
    }
    ProofBuilder last = {strategy, UINT32_MAX, .error = error};
    last.parts = part_builder_new(claims, strategy, means, error);
    return last.parts ? build(&last, claims, claim_count, means) : NULL;
}

static bool choose_from_set(void *set, const LosingBoard *board, Goal goal, int clock,
                            LosingMove *move, Error *error) {
    ProofHit hit;
    if (!proof_set_find(*(const ProofSet *)set, board, goal, clock, &hit)) {
        return FAIL(error, "the proofs do not fit together");
    }
    *move = hit.move;
    return true;
}

static bool gather_claims(ProofSet set, ProofClaim *claims, int *count, Error *error) {
    for (int i = 0; i < set.count; i++) {
        const RawProof *raw = &set.proofs[i]->raw;
        for (const ProofClaim *claim = raw->claims; claim < raw->claims + raw->claim_count;
             claim++) {
            if (claim->prior_count) {
                return FAIL(error, "proof %d belongs to a game with repetitions, and stays apart",
                            i + 1);
            }
            if (claims_have_position(claims, *count, claim)) {
                continue;
            }
            if (*count == MAX_PROOF_CLAIMS) {
                return FAIL(error, "a proof holds at most %d claims", MAX_PROOF_CLAIMS);
            }
            claims[(*count)++] = *claim;
        }
    }
    return true;
}

Proof *proof_merge(ProofSet proofs, ProofMeans means, Error *error) {
    ProofClaim *claims = calloc(MAX_PROOF_CLAIMS, sizeof *claims);
    int count = 0;
    bool is_gathered = claims ? gather_claims(proofs, claims, &count, error) : FAIL_MEMORY(error);
    Strategy strategy = {choose_from_set, &proofs};
    Proof *merged = is_gathered ? proof_build(claims, count, strategy, means, error) : NULL;
    free(claims);
    return merged;
}
