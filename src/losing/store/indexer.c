#include "losing/store/indexer.h"

#include "base/array.h"
#include "notation/fen.h"

// Counting every subproof takes up to quadratic time, so it gets this many steps for each node.
enum { COUNTING_STEPS = 40, LEAST_COUNTING_STEPS = 1 << 20, DISK_BLOCK = 4096 };

typedef struct Indexer {
    const Proof *proof;
    uint32_t *sizes;    // by node; 0 until counted
    uint32_t *visitors; // by node: the last count that met it, as that count's node plus one
    uint32_t *queue;
    int64_t steps_left;
} Indexer;

LosingMove forced_zeroing_move(const LosingBoard *board) {
    if (losing_count_moves(board) != 1) {
        return 0;
    }
    LosingMoves legal;
    losing_list_moves(board, &legal);
    return losing_move_zeroes(board, legal.moves[0]) ? legal.moves[0] : 0;
}

static bool is_win_node(const Proof *proof, uint32_t number) {
    return proof_index_goal(&proof->index, number).is_win;
}

static uint32_t walk_subproof(Indexer *indexer, uint32_t number) {
    const Proof *proof = indexer->proof;
    uint32_t size = 0;
    indexer->queue[size++] = number;
    indexer->visitors[number] = number + 1;
    for (uint32_t done = 0; done < size; done++) {
        const ProofNode *node = &proof->nodes[indexer->queue[done]];
        for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
            uint32_t child = proof->children[i];
            if (indexer->visitors[child] != number + 1) {
                indexer->visitors[child] = number + 1;
                indexer->queue[size++] = child;
            }
        }
    }
    indexer->steps_left -= size;
    return size;
}

// A hold counts as its whole proof, since most of its nodes reach each other. Once the steps have
// run out, transpositions count again, up to the size of the proof.
static uint32_t size_of(Indexer *indexer, uint32_t number) {
    const Proof *proof = indexer->proof;
    const ProofNode *node = &proof->nodes[number];
    if (indexer->sizes[number]) {
        return indexer->sizes[number];
    }
    int64_t size = 1;
    if (!is_win_node(proof, number) || node->plies > MAX_ENTRY_PLIES) {
        size = proof->index.count;
    } else if (node->move_count > 1 && indexer->steps_left > 0) {
        size = walk_subproof(indexer, number);
    } else {
        for (uint32_t i = 0; i < node->move_count; i++) {
            size += size_of(indexer, proof->children[node->first_move + i]);
        }
    }
    return indexer->sizes[number] = (uint32_t)min_int64(size, proof->index.count);
}

static bool needs_tables(const Proof *proof, uint32_t number) {
    return is_win_node(proof, number) ? proof->nodes[number].needs_tables : proof->table_leaves > 0;
}

// The first nodes are the claims'. They always get an entry, by which a proof is known to be there.
static bool gets_entry(const Proof *proof, uint32_t number, const LosingBoard *board) {
    const ProofNode *node = &proof->nodes[number];
    if (!proof_may_show(proof, proof_index_goal(&proof->index, number)) ||
        node->plies > MAX_ENTRY_PLIES) {
        return false;
    }
    if (number < (uint32_t)proof->raw.claim_count) {
        return true;
    }
    return node->move_count ? !forced_zeroing_move(board)
                            : !losing_waiting_side_has_won(board) && losing_count_moves(board);
}

static int compare_entries(const void *first, const void *second) {
    const ProofEntry *a = first;
    const ProofEntry *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static bool list_entries(Indexer *indexer, ProofSegment *segment) {
    const Proof *proof = indexer->proof;
    ProofEntry *entries = NULL;
    size_t capacity = 0;
    for (uint32_t number = 0; number < proof->index.count; number++) {
        LosingBoard board = proof_index_board(&proof->index, number);
        if (!gets_entry(proof, number, &board)) {
            continue;
        }
        if (!ARRAY_RESERVE(entries, capacity, segment->entry_count + 1)) {
            free(entries);
            return false;
        }
        Goal goal = proof_index_goal(&proof->index, number);
        entries[segment->entry_count++] =
            (ProofEntry){.key = losing_key(&board),
                         .check = proof_segment_check_of(&board),
                         .size = size_of(indexer, number),
                         .move = proof_move(proof, number),
                         .limit = (uint32_t)proof->nodes[number].limit,
                         .plies = proof->nodes[number].plies,
                         .goal_side = goal.side,
                         .is_win = goal.is_win,
                         .needs_tables = needs_tables(proof, number),
                         .is_lower_bound = proof->nodes[number].is_lower_bound};
    }
    if (entries) {
        qsort(entries, segment->entry_count, sizeof *entries, compare_entries);
    }
    segment->entries = entries;
    return true;
}

static void list_claims(Indexer *indexer, StoredClaim *rows, ProofId id) {
    const Proof *proof = indexer->proof;
    for (int i = 0; i < proof->raw.claim_count; i++) {
        const ProofClaim *claim = &proof->raw.claims[i];
        uint32_t root = proof_root(proof, claim);
        rows[i] = (StoredClaim){
            .id = id,
            .cost = proof->search_nodes + proof->index.count,
            .size = size_of(indexer, root),
            .plies = proof->nodes[root].plies,
            .verdict = (uint16_t)claim->verdict,
            .needs_tables = needs_tables(proof, root),
            .is_lower_bound = proof_is_lower_bound(&proof->nodes[root], claim_goals(claim).clock),
            .endings = proof->endings};
        Position position = claim_position(claim);
        Fen fen = fen_write(&position);
        memcpy(rows[i].fen, fen.text, strnlen(fen.text, sizeof rows[i].fen - 1));
    }
}

bool index_proof(ProofSegment *segment, const Proof *proof, ProofId id, uint64_t file_bytes,
                 Error *error) {
    size_t count = proof->index.count;
    uint32_t *arrays = calloc(3 * count, sizeof *arrays);
    StoredClaim *rows = calloc((size_t)proof->raw.claim_count, sizeof *rows);
    *segment = (ProofSegment){rows, .row_count = (uint32_t)proof->raw.claim_count};
    bool has_room = arrays && rows;
    if (has_room) {
        Indexer indexer = {proof, arrays, arrays + count, arrays + 2 * count,
                           COUNTING_STEPS * (int64_t)count + LEAST_COUNTING_STEPS};
        list_claims(&indexer, rows, id);
        has_room = list_entries(&indexer, segment);
        rows->entry_count = segment->entry_count;
        rows->bytes = segment->bytes =
            (file_bytes + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK +
            proof_segment_bytes_for(segment->row_count, segment->entry_count);
    }
    free(arrays);
    return has_room || FAIL_MEMORY(error);
}

void indexed_proof_free(ProofSegment *segment) {
    free((void *)segment->rows);
    free((void *)segment->entries);
}
