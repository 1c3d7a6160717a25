#include "losing/solver/checkpoint.h"

#include "base/sealed.h"

enum {
    BLOCK_WORDS = 1 << 16,
    WIN_WORDS = 2,
    // Smaller nodes are most of the graph, and quick to make again.
    LEAST_SAVED_WORK = 256,
};

static const SealedKind CHECKPOINT = {"TRMSOLVE", 3, "checkpoint", .older_versions = 2};

// The first block. Blocks of wins follow, then an empty block, blocks of nodes, and another empty
// block.
typedef struct CheckpointHeader {
    uint64_t claim_key;
    uint32_t table_men;        // all endings of so many men were at hand
    uint32_t has_more_endings; // from version 3: then a block with their EndingSet comes next
    uint64_t nodes;
    uint64_t hash_mb; // the most that any run has had; version 1 ends before this field
} CheckpointHeader;

typedef struct CheckpointStream {
    FILE *file;
    DfpnPool *pool;
    uint64_t *words;
    size_t count; // of the words that wait to be written
    Error *error;
    struct CheckpointStream *copy_to; // when reading a LoadedCheckpoint during a save
} CheckpointStream;

typedef struct CheckpointSource {
    DfpnPool *pool;
    const ProofClaim *claim;
    const LoadedCheckpoint *loaded;
} CheckpointSource;

static uint64_t claim_key(const ProofClaim *claim) {
    return XXH3_64bits_withSeed(claim->prior_moves,
                                (size_t)claim->prior_count * sizeof *claim->prior_moves,
                                position_key(&claim->start) + (uint64_t)clock_of(&claim->start));
}

static bool fail_corrupt(const CheckpointStream *stream) {
    return FAIL(stream->error, "the checkpoint is corrupt: a block makes no sense");
}

// The words of the node that begins the `available` ones, or 0 if it is corrupt. Proof numbers that
// no search can produce might make df-pn loop for ever.
static size_t checked_node_words(const Node *node, size_t available) {
    bool is_sound = available >= NODE_HEAD_WORDS && available >= node_words(node) && node->key &&
                    node_count(node) > 0 && node_count(node) <= MAX_LOSING_MOVES;
    for (int i = 0; is_sound && i < node_count(node); i++) {
        is_sound = numbers_are_possible(edge_numbers(node->edges[i]));
    }
    return is_sound ? node_words(node) : 0;
}

typedef enum CheckpointPart { PART_WINS, PART_NODES } CheckpointPart;

// A record is a WinSlot or a Node, according to the part.
typedef bool RecordVisitor(CheckpointStream *stream, const void *record);

static bool read_part(CheckpointStream *stream, CheckpointPart part, RecordVisitor *visit) {
    size_t count;
    do {
        size_t size;
        if (!sealed_expect_block(stream->file, &CHECKPOINT, stream->words,
                                 BLOCK_WORDS * sizeof *stream->words, &size, stream->error)) {
            return false;
        }
        count = size / sizeof *stream->words;
        for (size_t i = 0, words; i < count; i += words) {
            const void *record = &stream->words[i];
            words = part == PART_WINS ? WIN_WORDS : checked_node_words(record, count - i);
            if (words == 0 || i + words > count) {
                return fail_corrupt(stream);
            }
            if (!visit(stream, record)) {
                return false;
            }
        }
    } while (count > 0);
    return true;
}

// The wins may rest on any table that the search had.
static bool check_endings(const CheckpointStream *stream, const CheckpointHeader *header,
                          const EndingSet *at_hand) {
    EndingSet needed = ending_set_up_to((int)header->table_men);
    size_t size = sizeof needed;
    if (header->has_more_endings && !sealed_expect_block(stream->file, &CHECKPOINT, &needed,
                                                         sizeof needed, &size, stream->error)) {
        return false;
    }
    EndingSet all = ending_set_up_to(MAX_TABLE_MEN);
    if (size != sizeof needed || !ending_set_includes(&all, &needed)) {
        return fail_corrupt(stream);
    }
    Ending missing;
    if (!ending_set_lacks(at_hand, &needed, &missing)) {
        return true;
    }
    return missing.count <= (int)header->table_men
               ? FAIL(stream->error, "the checkpoint needs the tables of %d men",
                      (int)header->table_men)
               : FAIL(stream->error, "the checkpoint needs the table of %s",
                      ending_name(&missing).text);
}

static bool read_header(CheckpointStream *stream, const ProofClaim *claim, const EndingSet *endings,
                        CheckpointHeader *header) {
    *header = (CheckpointHeader){0};
    size_t size;
    if (!sealed_expect_block(stream->file, &CHECKPOINT, header, sizeof *header, &size,
                             stream->error)) {
        return false;
    }
    if ((size != sizeof *header && size != offsetof(CheckpointHeader, hash_mb)) ||
        header->hash_mb > INT32_MAX || header->nodes > ALL_NODES / 2 ||
        header->table_men > MAX_TABLE_MEN) {
        return fail_corrupt(stream);
    }
    if (header->claim_key != claim_key(claim)) {
        return FAIL(stream->error, "the checkpoint is of another position");
    }
    return check_endings(stream, header, endings);
}

static const EndingSet *endings_of(const DfpnPool *pool) {
    return tablebase_endings(pool->shared.oracle.tablebase);
}

uint64_t checkpoint_nodes(const char *path, const ProofClaim *claim, const EndingSet *endings) {
    CheckpointStream stream = {file_open(path), .error = &(Error){""}};
    if (!stream.file) {
        return 0;
    }
    CheckpointHeader header;
    bool is_read = read_header(&stream, claim, endings, &header);
    fclose(stream.file);
    return is_read ? header.nodes : 0;
}

static bool load_win(CheckpointStream *stream, const void *slot) {
    StoredWin stored;
    uint64_t key = win_slot_read(slot, &stored);
    win_table_store(&stream->pool->shared.wins, key, stored);
    return true;
}

static bool load_node(CheckpointStream *stream, const void *node) {
    Graph *graph = &stream->pool->shared.graph;
    Arena *arena = &stream->pool->workers->arena;
    Node *reserved;
    while (!(reserved = graph_reserve(graph, arena, node_count(node)))) {
        graph_make_room(graph);
    }
    graph_add(graph, arena, memcpy(reserved, node, node_words(node) * sizeof(uint64_t)));
    return true;
}

bool checkpoint_load(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     LoadedCheckpoint *loaded, Error *error) {
    CheckpointStream stream = {file_open(path), pool, .error = error};
    if (!stream.file) {
        return FAIL_SYSTEM(error, path);
    }
    stream.words = calloc(BLOCK_WORDS, sizeof *stream.words);
    CheckpointHeader header = {0};
    bool is_read = (stream.words || FAIL_MEMORY(error)) &&
                   read_header(&stream, claim, endings_of(pool), &header);
    pool->nodes = header.nodes;
    is_read = is_read && dfpn_pool_make_room(pool, error) &&
              read_part(&stream, PART_WINS, load_win) && read_part(&stream, PART_NODES, load_node);
    free(stream.words);
    // A search whose memory is not recorded may have had more.
    int earlier_mb = header.hash_mb ? (int)header.hash_mb : loaded->max_hash_mb + 1;
    if (is_read && earlier_mb > loaded->max_hash_mb) {
        *loaded = (LoadedCheckpoint){earlier_mb, stream.file};
    } else {
        fclose(stream.file);
    }
    return is_read || FAIL_AT(error, "%s", path);
}

static bool flush(CheckpointStream *stream) {
    size_t size = stream->count * sizeof *stream->words;
    stream->count = 0;
    return sealed_write_block(stream->file, &CHECKPOINT, stream->words, size, stream->error);
}

static bool put(CheckpointStream *stream, const void *words, size_t count) {
    if (stream->count + count > BLOCK_WORDS && !flush(stream)) {
        return false;
    }
    memcpy(stream->words + stream->count, words, count * sizeof *stream->words);
    stream->count += count;
    return true;
}

static bool end_part(CheckpointStream *stream) {
    return (stream->count == 0 || flush(stream)) && flush(stream);
}

static bool copy_win(CheckpointStream *old, const void *slot) {
    StoredWin stored;
    return win_table_find(&old->pool->shared.wins, win_slot_read(slot, &stored), &stored) ||
           put(old->copy_to, slot, WIN_WORDS);
}

static bool is_saved(const Node *node) {
    return node && node_work(node) >= LEAST_SAVED_WORK;
}

static bool copy_node(CheckpointStream *old, const void *record) {
    const Node *node = record;
    return is_saved(graph_find(&old->pool->shared.graph, node->key)) ||
           put(old->copy_to, node, node_words(node));
}

static bool write_wins(CheckpointStream *stream) {
    const WinTable *wins = &stream->pool->shared.wins;
    for (size_t i = 0; i < wins->bucket_count * BUCKET_WINS; i++) {
        if (wins->slots[i].data && !put(stream, &wins->slots[i], WIN_WORDS)) {
            return false;
        }
    }
    return end_part(stream);
}

static bool write_nodes(CheckpointStream *stream) {
    const Graph *graph = &stream->pool->shared.graph;
    for (const Node *node = graph_next(graph, NULL); node; node = graph_next(graph, node)) {
        if (is_saved(node) && !put(stream, node, node_words(node))) {
            return false;
        }
    }
    return end_part(stream);
}

// Each part begins with what the loaded checkpoint has and the pool lacks.
static bool write_parts(CheckpointStream *stream, const CheckpointSource *source) {
    CheckpointStream old = {source->loaded->file, stream->pool, stream->words + BLOCK_WORDS,
                            .error = stream->error, .copy_to = stream};
    if (!old.file) {
        return write_wins(stream) && write_nodes(stream);
    }
    rewind(old.file);
    return read_header(&old, source->claim, endings_of(stream->pool), &(CheckpointHeader){0}) &&
           read_part(&old, PART_WINS, copy_win) && write_wins(stream) &&
           read_part(&old, PART_NODES, copy_node) && write_nodes(stream);
}

static bool write_file(FILE *file, const void *context, Error *error) {
    const CheckpointSource *source = context;
    DfpnPool *pool = source->pool;
    int table_men = tablebase_complete_men(pool->shared.oracle.tablebase);
    EndingSet complete = ending_set_up_to(table_men);
    CheckpointHeader header = {claim_key(source->claim), (uint32_t)table_men,
                               !ending_set_includes(&complete, endings_of(pool)), pool->nodes,
                               (uint64_t)source->loaded->max_hash_mb};
    // One block to write, and one to read the loaded checkpoint into.
    CheckpointStream stream = {file, pool, calloc(2, BLOCK_WORDS * sizeof(uint64_t)),
                               .error = error};
    bool is_written =
        (stream.words || FAIL_MEMORY(error)) &&
        sealed_write_block(file, &CHECKPOINT, &header, sizeof header, error) &&
        (!header.has_more_endings ||
         sealed_write_block(file, &CHECKPOINT, endings_of(pool), sizeof(EndingSet), error)) &&
        write_parts(&stream, source);
    free(stream.words);
    return is_written;
}

bool checkpoint_save(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     const LoadedCheckpoint *loaded, Error *error) {
    dfpn_pool_close_arenas(pool);
    return sealed_replace(path, &CHECKPOINT, write_file, &(CheckpointSource){pool, claim, loaded},
                          error);
}
