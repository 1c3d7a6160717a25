// A depth-first walk, which adds a node to the current part once all its children are made. So a
// part rests only on those before it, and can be written and forgotten as soon as it is full. Its
// claims are the nodes whose parents are not finished yet.
//
// A hash table of fixed size remembers where the written nodes are, so that later parts can borrow
// them. It prefers those with large subproofs; one that it has lost is written again.
//
// Invariant: a node's limit is below that of each child that a quiet move leads to. A node is
// replaced only by one with a higher limit, so no cycle can form.
#include "losing/proof/part_builder.h"

#include "base/array.h"
#include "base/file.h"
#include "base/pages.h"
#include "losing/proof/blocks.h"
#include "losing/proof/parts.h"

enum {
    BYTES_PER_POSITION = 512, // of the memory, for a proof in one part; it needs about a quarter
    MOST_POSITIONS = 1 << 21,
    PART_DIVISOR = 4,
    WRITTEN_DIVISOR = 4, // the table of written nodes takes this share of the memory
    BUCKET_NODES = 4,
    CHECK_BITS = 19,
};

typedef struct PartNode {
    uint32_t first_child; // or, if it is borrowed, its lender
    uint16_t child_count;
    int8_t limit;
    uint8_t rank; // the logarithm of the nodes that were made for it
    bool is_borrowed;
} PartNode;

typedef enum BranchState { BRANCH_OPEN, BRANCH_IN_PART, BRANCH_WRITTEN } BranchState;

// A move and the node that it leads to.
typedef struct Branch {
    uint32_t number; // in the current part or, once written, as a lender
    LosingMove move;
    int8_t limit;
    uint8_t state;
} Branch;

// A position whose children are being made.
typedef struct OpenNode {
    LosingBoard board;
    int clock;
    size_t branch;      // that leads to it
    size_t first_child; // its own branches, which are the last while it is the deepest
    size_t next_child;
    uint64_t made_before;
} OpenNode;

typedef struct WrittenNode {
    uint64_t key;
    uint32_t lender;
    uint32_t check : CHECK_BITS;
    uint32_t limit : 7;
    uint32_t rank : 6; // 0 in an empty slot
} WrittenNode;

struct PartBuilder {
    Strategy strategy;
    EarlierParts written;
    uint64_t written_nodes;
    WrittenNode *table;
    size_t bucket_count;
    RepeatedBoards repeats;
    Goal goal;
    uint64_t made;
    // The current part.
    ProofIndex index;
    PartNode *nodes;
    size_t node_capacity;
    Branch *children;
    size_t child_count;
    size_t child_capacity;
    int claim_count; // at most
    // The walk. The first branches are those of the tickets.
    Branch *branches;
    size_t branch_count;
    size_t branch_capacity;
    OpenNode *path;
    size_t depth;
    size_t path_capacity;
    Error *error;
};

uint32_t most_positions_in_one_part(const ProofMeans *means) {
    return (uint32_t)min_int64((int64_t)(proof_means_bytes(means) / BYTES_PER_POSITION),
                               MOST_POSITIONS);
}

static size_t table_bytes(const PartBuilder *builder) {
    return builder->bucket_count * BUCKET_NODES * sizeof *builder->table;
}

PartBuilder *part_builder_new(const ProofClaim *game, Strategy strategy, ProofMeans means,
                              Error *error) {
    PartBuilder *builder = calloc(1, sizeof *builder);
    if (!builder) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *builder = (PartBuilder){strategy, {file_temporary(), 0, means}, .error = error};
    claim_find_repeats(game, &builder->repeats);
    builder->bucket_count =
        (size_t)(proof_means_bytes(&means) / WRITTEN_DIVISOR / BUCKET_NODES / sizeof(WrittenNode));
    if (builder->written.file
            ? (builder->table = pages_new(table_bytes(builder))) || FAIL_MEMORY(error)
            : fail_temporary_file(error)) {
        return builder;
    }
    part_builder_free(builder);
    return NULL;
}

void part_builder_free(PartBuilder *builder) {
    if (builder) {
        if (builder->written.file) {
            fclose(builder->written.file);
        }
        pages_free(builder->table, table_bytes(builder));
        proof_index_free(&builder->index);
        free(builder->nodes);
        free(builder->children);
        free(builder->branches);
        free(builder->path);
        free(builder);
    }
}

// The table of written nodes. A collision of its hashes would make a proof that the checker
// refuses.

// The slot of the position, or else the one that it would take. `wanted` gets its hashes.
static WrittenNode *slot_for(const PartBuilder *builder, const LosingBoard *board, Color winner,
                             WrittenNode *wanted) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(board, sizeof *board, winner);
    *wanted = (WrittenNode){hash.low64, .check = hash.high64 >> (64 - CHECK_BITS)};
    WrittenNode *bucket =
        &builder->table[key_scale(hash.low64, builder->bucket_count) * BUCKET_NODES];
    WrittenNode *victim = bucket;
    for (WrittenNode *slot = bucket; slot < bucket + BUCKET_NODES; slot++) {
        if (slot->key == wanted->key) {
            return slot;
        }
        victim = slot->rank < victim->rank ? slot : victim;
    }
    return victim;
}

static void remember(const PartBuilder *builder, uint32_t number, uint32_t lender) {
    LosingBoard board = proof_index_board(&builder->index, number);
    WrittenNode node;
    WrittenNode *slot =
        slot_for(builder, &board, proof_index_goal(&builder->index, number).side, &node);
    node.lender = lender;
    node.limit = (uint32_t)builder->nodes[number].limit;
    node.rank = builder->nodes[number].rank;
    *slot = node;
}

// Writing a part.

// Numbers its nodes as the checker will, breadth first. `places` has those numbers plus one.
typedef struct PartListing {
    RawProof raw;
    uint32_t *order;
    uint32_t *places;
    uint32_t count;
} PartListing;

static uint32_t place_of(PartListing *listing, uint32_t number) {
    if (!listing->places[number]) {
        listing->order[listing->count++] = number;
        listing->places[number] = listing->count;
    }
    return listing->places[number] - 1;
}

static void list_claims(PartBuilder *builder, PartListing *listing) {
    RawProof *raw = &listing->raw;
    for (Branch *branch = builder->branches; branch < builder->branches + builder->branch_count;
         branch++) {
        if (branch->state != BRANCH_IN_PART) {
            continue;
        }
        uint32_t place = place_of(listing, branch->number);
        if (place == (uint32_t)raw->claim_count) {
            LosingBoard board = proof_index_board(&builder->index, branch->number);
            Color winner = proof_index_goal(&builder->index, branch->number).side;
            raw->claims[raw->claim_count++] = claim_of_win(&board, 0, winner);
        }
        branch->number = (uint32_t)builder->written_nodes + place;
        branch->state = BRANCH_WRITTEN;
    }
}

static void list_nodes(const PartBuilder *builder, PartListing *listing) {
    RawProof *raw = &listing->raw;
    for (uint32_t place = 0; place < listing->count; place++) {
        const PartNode *node = &builder->nodes[listing->order[place]];
        if (node->is_borrowed) {
            raw->loans[raw->loan_count++] = (ProofLoan){place, node->first_child};
        } else {
            remember(builder, listing->order[place], (uint32_t)builder->written_nodes + place);
        }
        for (uint32_t i = 0; i < node->child_count; i++) {
            const Branch *child = &builder->children[node->first_child + i];
            raw->moves[raw->length++] = child->move;
            (void)place_of(listing, child->number);
        }
        raw->moves[raw->length++] = 0;
    }
}

static bool write_part(PartBuilder *builder) {
    size_t count = builder->index.count;
    if (builder->written_nodes + count > MAX_PARTED_NODES) {
        return FAIL(builder->error, "a proof holds at most %u positions", MAX_PARTED_NODES);
    }
    PartListing listing = {{.claims = calloc((size_t)builder->claim_count + 1, sizeof(ProofClaim)),
                            .moves = calloc(count + builder->child_count + 1, sizeof(LosingMove)),
                            .loans = calloc(count + 1, sizeof(ProofLoan))},
                           calloc(count + 1, sizeof(uint32_t)),
                           calloc(count + 1, sizeof(uint32_t))};
    RawProof *raw = &listing.raw;
    bool is_written =
        (raw->claims && raw->moves && raw->loans && listing.order && listing.places) ||
        FAIL_MEMORY(builder->error);
    if (is_written) {
        list_claims(builder, &listing);
        list_nodes(builder, &listing);
    }
    if (listing.count) {
        is_written =
            raw_proof_write(builder->written.file, raw, (ProofExtras){0}, builder->error) ||
            fail_temporary_file(builder->error);
        builder->written.count++;
        builder->written_nodes += listing.count;
    }
    raw_proof_free(raw);
    free(listing.order);
    free(listing.places);
    proof_index_free(&builder->index);
    builder->child_count = 0;
    builder->claim_count = 0;
    return is_written;
}

// Making nodes.

// Of two nodes of one position, that with the higher limit stays.
static bool put_node(PartBuilder *builder, const LosingBoard *board, PartNode node,
                     uint32_t *number) {
    uint32_t count = builder->index.count;
    if (!ARRAY_RESERVE(builder->nodes, builder->node_capacity, count + 1)) {
        return FAIL_MEMORY(builder->error);
    }
    if (!proof_index_add(&builder->index, board, builder->goal, number, builder->error)) {
        return false;
    }
    if (*number == count || node.limit > builder->nodes[*number].limit) {
        builder->nodes[*number] = node;
    }
    return true;
}

static void close_branch(PartBuilder *builder, Branch *branch, uint32_t number) {
    const PartNode *node = &builder->nodes[number];
    *branch = node->is_borrowed
                  ? (Branch){node->first_child, branch->move, node->limit, BRANCH_WRITTEN}
                  : (Branch){number, branch->move, node->limit, BRANCH_IN_PART};
    builder->claim_count += !node->is_borrowed;
}

// Closes the branch if a node shows its win at this clock already.
static bool reuse_node(PartBuilder *builder, const LosingBoard *board, int clock, Branch *branch) {
    uint32_t number = proof_index_find(&builder->index, board, builder->goal);
    if (number != NO_PROOF_NODE && clock <= builder->nodes[number].limit) {
        close_branch(builder, branch, number);
        return true;
    }
    WrittenNode wanted;
    const WrittenNode *slot = slot_for(builder, board, builder->goal.side, &wanted);
    if (!slot->rank || slot->key != wanted.key || slot->check != wanted.check ||
        clock > (int)slot->limit) {
        return false;
    }
    *branch = (Branch){slot->lender, branch->move, (int8_t)slot->limit, BRANCH_WRITTEN};
    return true;
}

static bool add_branch(PartBuilder *builder, LosingMove move) {
    if (!ARRAY_RESERVE(builder->branches, builder->branch_capacity, builder->branch_count + 1)) {
        return FAIL_MEMORY(builder->error);
    }
    builder->branches[builder->branch_count++] = (Branch){.move = move};
    return true;
}

// A strategy that goes round in a cycle comes to the last clock.
static bool open_node(PartBuilder *builder, const LosingBoard *board, int clock, size_t branch) {
    if (reuse_node(builder, board, clock, &builder->branches[branch])) {
        return true;
    }
    LosingMoves list;
    if (!builder->strategy.choose(builder->strategy.context, board, builder->goal, clock,
                                  list.moves, builder->error)) {
        return false;
    }
    list.count = list.moves[0] != 0;
    if (list.count && clock == LAST_CLOCK) {
        return FAIL(builder->error, "the proof is wrong: the fifty-move rule spoils the win");
    }
    if (list.count && board->side != builder->goal.side) {
        losing_list_moves(board, &list);
    }
    if (!ARRAY_RESERVE(builder->path, builder->path_capacity, builder->depth + 1)) {
        return FAIL_MEMORY(builder->error);
    }
    builder->path[builder->depth++] = (OpenNode){
        *board, clock, branch, builder->branch_count, builder->branch_count, builder->made++};
    bool has_room = true;
    for (int i = 0; has_room && i < list.count; i++) {
        has_room = add_branch(builder, list.moves[i]);
    }
    return has_room;
}

// Moves the last branches into the part, as the children of a node.
static bool adopt_children(PartBuilder *builder, const OpenNode *open, PartNode *node) {
    if (!ARRAY_RESERVE(builder->children, builder->child_capacity,
                       builder->child_count + node->child_count)) {
        return FAIL_MEMORY(builder->error);
    }
    for (size_t i = open->first_child; i < builder->branch_count; i++) {
        Branch child = builder->branches[i];
        if (child.state == BRANCH_WRITTEN) {
            LosingBoard next = losing_board_after(&open->board, child.move);
            PartNode loan = {child.number, .limit = child.limit, .is_borrowed = true};
            if (!put_node(builder, &next, loan, &child.number)) {
                return false;
            }
        } else {
            builder->claim_count--;
        }
        builder->children[builder->child_count++] = child;
        bool zeroes = losing_move_zeroes(&open->board, child.move);
        node->limit = (int8_t)min_int(node->limit, win_limit_before(zeroes, child.limit));
    }
    builder->branch_count = open->first_child;
    return true;
}

// A false leaf counts as won at its own clock, and is left for the checker to name.
static bool close_node(PartBuilder *builder) {
    const OpenNode *open = &builder->path[--builder->depth];
    PartNode node = {(uint32_t)builder->child_count,
                     (uint16_t)(builder->branch_count - open->first_child), LAST_CLOCK,
                     (uint8_t)(1 + bb_last(builder->made - open->made_before))};
    if (node.child_count == 0) {
        LeafJudge judge = {builder->written.means.tablebase, &builder->repeats};
        Leaf leaf;
        if (!leaf_judge(&judge, &open->board, builder->goal, &leaf, builder->error)) {
            return false;
        }
        node.limit = (int8_t)max_int(leaf.limit, open->clock);
    }
    uint32_t number;
    if (!adopt_children(builder, open, &node) || !put_node(builder, &open->board, node, &number)) {
        return false;
    }
    close_branch(builder, &builder->branches[open->branch], number);
    return true;
}

static bool write_if_full(PartBuilder *builder) {
    uint32_t count = builder->index.count;
    bool is_full = count >= most_positions_in_one_part(&builder->written.means) / PART_DIVISOR ||
                   count + builder->child_count >= MAX_PART_MOVES / 2 ||
                   builder->claim_count == MAX_PROOF_CLAIMS;
    return !is_full || write_part(builder);
}

bool part_builder_add(PartBuilder *builder, const LosingBoard *board, Color winner, int clock,
                      uint32_t *ticket) {
    builder->goal = (Goal){winner, true};
    *ticket = (uint32_t)builder->branch_count;
    bool went_well = add_branch(builder, 0) && open_node(builder, board, clock, *ticket);
    while (went_well && (went_well = write_if_full(builder)) && builder->depth > 0) {
        OpenNode *open = &builder->path[builder->depth - 1];
        if (open->next_child == builder->branch_count) {
            went_well = close_node(builder);
            continue;
        }
        size_t branch = open->next_child++;
        LosingMove move = builder->branches[branch].move;
        LosingBoard next = losing_board_after(&open->board, move);
        went_well = open_node(builder, &next, clock_after(&open->board, move, open->clock), branch);
    }
    return went_well;
}

bool part_builder_finish(PartBuilder *builder) {
    return write_part(builder);
}

uint32_t part_builder_lender(const PartBuilder *builder, uint32_t ticket) {
    return builder->branches[ticket].number;
}

EarlierParts part_builder_take(PartBuilder *builder) {
    EarlierParts taken = builder->written;
    if (taken.count) {
        builder->written.file = NULL;
    } else {
        taken.file = NULL;
    }
    return taken;
}
