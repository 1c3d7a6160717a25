#include "losing/store/indexer.h"

#include "base/array.h"
#include "base/file.h"
#include "base/threads.h"
#include "losing/proof/parts.h"
#include "notation/fen.h"

// Counting every subproof takes up to quadratic time, so it gets this many steps for each node.
enum { COUNTING_STEPS = 40, LEAST_COUNTING_STEPS = 1 << 20, DISK_BLOCK = 4096 };

typedef struct Indexer {
    const Proof *proof; // or one part of it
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

static int64_t walk_subproof(Indexer *indexer, uint32_t number) {
    const Proof *proof = indexer->proof;
    uint32_t size = 0;
    int64_t borrowed = 0;
    indexer->queue[size++] = number;
    indexer->visitors[number] = number + 1;
    for (uint32_t done = 0; done < size; done++) {
        const ProofNode *node = &proof->nodes[indexer->queue[done]];
        borrowed += node->is_borrowed ? indexer->sizes[indexer->queue[done]] - 1 : 0;
        for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
            uint32_t child = proof->children[i];
            if (indexer->visitors[child] != number + 1) {
                indexer->visitors[child] = number + 1;
                indexer->queue[size++] = child;
            }
        }
    }
    indexer->steps_left -= size;
    return size + borrowed;
}

// A hold counts as its whole proof, since most of its nodes reach each other. Once the steps have
// run out, transpositions count again, up to the size of the proof. So do those between parts.
static uint32_t size_of(Indexer *indexer, uint32_t number) {
    const Proof *proof = indexer->proof;
    const ProofNode *node = &proof->nodes[number];
    if (indexer->sizes[number]) {
        return indexer->sizes[number];
    }
    int64_t size = 1;
    if (!is_win_node(proof, number) || node->plies > MAX_ENTRY_PLIES) {
        size = proof->size;
    } else if (node->move_count > 1 && indexer->steps_left > 0) {
        size = walk_subproof(indexer, number);
    } else {
        for (uint32_t i = 0; i < node->move_count; i++) {
            size += size_of(indexer, proof->children[node->first_move + i]);
        }
    }
    return indexer->sizes[number] = (uint32_t)min_int64(size, proof->size);
}

static bool needs_tables(const Proof *proof, uint32_t number) {
    return is_win_node(proof, number) ? proof->nodes[number].needs_tables : proof->table_leaves > 0;
}

// The first nodes are the claims'. They always get an entry, by which a proof is known to be there.
static bool gets_entry(const Proof *proof, uint32_t number, const LosingBoard *board) {
    const ProofNode *node = &proof->nodes[number];
    if (!proof_may_show(proof, proof_index_goal(&proof->index, number)) ||
        node->plies > MAX_ENTRY_PLIES || node->is_borrowed) {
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

static bool list_entries(Indexer *indexer, EntryRun *run) {
    const Proof *proof = indexer->proof;
    ProofEntry *entries = NULL;
    size_t capacity = 0;
    for (uint32_t number = 0; number < proof->index.count; number++) {
        LosingBoard board = proof_index_board(&proof->index, number);
        if (!gets_entry(proof, number, &board)) {
            continue;
        }
        if (!ARRAY_RESERVE(entries, capacity, run->count + 1)) {
            free(entries);
            return false;
        }
        Goal goal = proof_index_goal(&proof->index, number);
        entries[run->count++] = (ProofEntry){.key = losing_key(&board),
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
        qsort(entries, run->count, sizeof *entries, compare_entries);
    }
    run->entries = entries;
    return true;
}

static void list_claims(Indexer *indexer, StoredClaim *rows) {
    const Proof *proof = indexer->proof;
    for (int i = 0; i < proof->raw.claim_count; i++) {
        const ProofClaim *claim = &proof->raw.claims[i];
        uint32_t root = proof_root(proof, claim);
        if (proof->raw.claim_count == 1) {
            indexer->sizes[root] = proof->size;
        }
        rows[i] = (StoredClaim){
            .cost = proof->search_nodes + proof->size,
            .solve = proof->solve,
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

// `rows` is NULL for an earlier part. The caller frees the run's entries.
static bool index_part(const Proof *part, StoredClaim *rows, EntryRun *run, Error *error) {
    size_t count = part->index.count;
    uint32_t *arrays = calloc(count, 3 * sizeof *arrays);
    if (!arrays) {
        return FAIL_MEMORY(error);
    }
    Indexer indexer = {part, arrays, arrays + count, arrays + 2 * count,
                       COUNTING_STEPS * (int64_t)count + LEAST_COUNTING_STEPS};
    for (uint32_t i = 0; i < part->raw.loan_count; i++) {
        indexer.sizes[part->raw.loans[i].node] = part->loan_sizes[i] ? part->loan_sizes[i] : 1;
    }
    if (rows) {
        list_claims(&indexer, rows);
    }
    bool has_room = list_entries(&indexer, run);
    free(arrays);
    return has_room || FAIL_MEMORY(error);
}

typedef struct RunSpool {
    Mutex lock;
    FILE *file;
    EntryRun *runs; // only their counts are known yet
    size_t count;
} RunSpool;

static bool spool_part(void *context, const Proof *part, Error *error) {
    RunSpool *spool = context;
    EntryRun run = {0};
    if (!index_part(part, NULL, &run, error)) {
        return false;
    }
    mutex_lock(&spool->lock);
    spool->runs[spool->count++].count = run.count;
    bool is_written =
        !run.count ||
        fwrite(run.entries, sizeof *run.entries, run.count, spool->file) == run.count ||
        fail_temporary_file(error);
    mutex_unlock(&spool->lock);
    free((void *)run.entries);
    return is_written;
}

static bool index_earlier_parts(ProofSegment *segment, const Proof *proof, Error *error) {
    RunSpool spool = {NEW_MUTEX, file_temporary(), segment->runs};
    if (!spool.file) {
        return fail_temporary_file(error);
    }
    bool is_done =
        proof_visit_earlier_parts(proof, spool_part, &spool, error) &&
        ((fflush(spool.file) == 0 && pages_map_stream(&segment->earlier_runs, spool.file)) ||
         fail_temporary_file(error));
    fclose(spool.file);
    for (size_t i = 0; is_done && i < spool.count && segment->earlier_runs.size; i++) {
        spool.runs[i].entries =
            (const ProofEntry *)segment->earlier_runs.bytes + segment->entry_count;
        segment->entry_count += spool.runs[i].count;
    }
    return is_done;
}

bool index_proof(ProofSegment *segment, const Proof *proof, ProofId id, uint64_t file_bytes,
                 Error *error) {
    StoredClaim *rows = calloc((size_t)proof->raw.claim_count, sizeof *rows);
    *segment = (ProofSegment){rows, .row_count = (uint32_t)proof->raw.claim_count,
                              .run_count = (size_t)proof->earlier.count + 1};
    if (!rows || !(segment->runs = calloc(segment->run_count, sizeof *segment->runs))) {
        return FAIL_MEMORY(error);
    }
    EntryRun *last = &segment->runs[proof->earlier.count];
    if ((proof->earlier.file && !index_earlier_parts(segment, proof, error)) ||
        !index_part(proof, rows, last, error)) {
        return false;
    }
    for (uint32_t i = 0; i < segment->row_count; i++) {
        rows[i].id = id;
    }
    rows->entry_count = segment->entry_count += last->count;
    rows->bytes = segment->bytes =
        (file_bytes + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK +
        proof_segment_bytes_for(segment->row_count, segment->entry_count);
    return true;
}

void indexed_proof_free(ProofSegment *segment) {
    free((void *)segment->rows);
    if (segment->runs) {
        free((void *)segment->runs[segment->run_count - 1].entries);
    }
    free(segment->runs);
    pages_unmap(&segment->earlier_runs);
}
