#include "losing/solver/checkpoint.h"

#include "base/sealed.h"

enum {
    BLOCK_WORDS = 1 << 16,
    WIN_WORDS = 2,
    DRAW_WORDS = 2,
    // Smaller nodes are most of the graph, and quick to make again.
    LEAST_SAVED_WORK = 256,
};

static const SealedKind CHECKPOINT = {"TRMSOLVE", 4, "checkpoint", .older_versions = 3};

typedef struct SavedDraw {
    uint64_t spent; // this and the next are a DrawSearch's
    uint64_t try_end;
    uint64_t count; // of its set
} SavedDraw;

// The first block. Blocks of wins follow, then blocks of nodes, and then those of each draw search
// that has a set. An empty block ends each of these parts.
typedef struct CheckpointHeader {
    uint64_t claim_key;
    uint32_t table_men;        // all endings of so many men were at hand
    uint32_t has_more_endings; // from version 3: then a block with their EndingSet comes next
    uint64_t nodes;
    uint64_t hash_mb;   // the most that any run has had; version 1 ends before this field
    SavedDraw draws[2]; // by the defender; versions 2 and 3 end before them
} CheckpointHeader;

typedef struct CheckpointStream {
    FILE *file;
    DfpnPool *pool;
    uint64_t *words;
    size_t count; // of the words that wait to be written
    Error *error;
    struct CheckpointStream *copy_to; // when reading a LoadedCheckpoint during a save
    DrawSearch *draw_search;          // that is being loaded, with its query
    DfpnQuery draw_query;
} CheckpointStream;

_Static_assert(sizeof(DrawRecord) == DRAW_WORDS * sizeof(uint64_t), "it has no padding");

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

typedef enum CheckpointPart { PART_WINS, PART_NODES, PART_DRAW } CheckpointPart;

// A record is a WinSlot, a Node or a DrawRecord, according to the part.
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
            words = part == PART_NODES  ? checked_node_words(record, count - i)
                    : part == PART_WINS ? WIN_WORDS
                                        : DRAW_WORDS;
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
    if ((size != sizeof *header && size != offsetof(CheckpointHeader, hash_mb) &&
         size != offsetof(CheckpointHeader, draws)) ||
        (header->draws[0].spent | header->draws[0].try_end | header->draws[1].spent |
         header->draws[1].try_end) > ALL_NODES / 4 ||
        header->hash_mb > INT32_MAX || header->nodes > ALL_NODES / 2 ||
        header->table_men > MAX_TABLE_MEN) {
        return fail_corrupt(stream);
    }
    if (!claim) {
        return true;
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

static bool load_draw_node(CheckpointStream *stream, const void *words) {
    DrawRecord record;
    memcpy(&record, words, sizeof record);
    return draw_search_restore(stream->draw_search, &stream->draw_query, record, stream->error);
}

static bool skip_record(CheckpointStream *stream, const void *record) {
    (void)stream, (void)record;
    return true;
}

static bool load_draws(CheckpointStream *stream, const SavedSearch *search,
                       const CheckpointHeader *header, size_t draw_bytes) {
    Position root = claim_position(search->claim);
    bool is_read = true;
    for (Color defender = WHITE; is_read && defender <= BLACK; defender++) {
        const SavedDraw *saved = &header->draws[defender];
        bool fits = draw_search_may_fit(saved->count, draw_bytes);
        search->loaded->lacks_draw[defender] = !fits;
        stream->draw_search = &search->draw_searches[defender];
        *stream->draw_search = (DrawSearch){.spent = saved->spent, .try_end = saved->try_end};
        stream->draw_query =
            (DfpnQuery){losing_board_of(&root), clock_of(&root), opponent_of(defender), ANY_PLIES};
        is_read =
            !saved->count || read_part(stream, PART_DRAW, fits ? load_draw_node : skip_record);
    }
    return is_read;
}

bool checkpoint_load(const char *path, const SavedSearch *search, size_t draw_bytes, Error *error) {
    DfpnPool *pool = search->pool;
    LoadedCheckpoint *loaded = search->loaded;
    CheckpointStream stream = {file_open(path), pool, .error = error};
    if (!stream.file) {
        return FAIL_SYSTEM(error, path);
    }
    stream.words = calloc(BLOCK_WORDS, sizeof *stream.words);
    CheckpointHeader header = {0};
    bool is_read = (stream.words || FAIL_MEMORY(error)) &&
                   read_header(&stream, search->claim, endings_of(pool), &header);
    pool->nodes = header.nodes;
    is_read = is_read && dfpn_pool_make_room(pool, error) &&
              read_part(&stream, PART_WINS, load_win) &&
              read_part(&stream, PART_NODES, load_node) &&
              load_draws(&stream, search, &header, draw_bytes);
    free(stream.words);
    // A search whose memory is not recorded may have had more.
    int earlier_mb = header.hash_mb ? (int)header.hash_mb : loaded->max_hash_mb + 1;
    if (is_read && earlier_mb > loaded->max_hash_mb) {
        loaded->max_hash_mb = earlier_mb;
        loaded->file = stream.file;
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

static bool copy_draw_node(CheckpointStream *old, const void *record) {
    return put(old->copy_to, record, DRAW_WORDS);
}

static bool write_draw(CheckpointStream *stream, const DrawSearch *search) {
    for (uint32_t number = 0; number < search->index.count; number++) {
        DrawRecord record = draw_search_record(search, number);
        if (!put(stream, &record, DRAW_WORDS)) {
            return false;
        }
    }
    return true;
}

static bool write_header(const CheckpointStream *stream, const SavedSearch *search,
                         const CheckpointHeader *old, CheckpointHeader *header) {
    const DfpnPool *pool = search->pool;
    int table_men = tablebase_complete_men(pool->shared.oracle.tablebase);
    EndingSet complete = ending_set_up_to(table_men);
    *header = (CheckpointHeader){claim_key(search->claim), (uint32_t)table_men,
                                 !ending_set_includes(&complete, endings_of(pool)), pool->nodes,
                                 (uint64_t)search->loaded->max_hash_mb};
    for (Color side = WHITE; side <= BLACK; side++) {
        const DrawSearch *draw = &search->draw_searches[side];
        header->draws[side] = search->loaded->lacks_draw[side]
                                  ? old->draws[side]
                                  : (SavedDraw){draw->spent, draw->try_end, draw->index.count};
    }
    return sealed_write_block(stream->file, &CHECKPOINT, header, sizeof *header, stream->error) &&
           (!header->has_more_endings ||
            sealed_write_block(stream->file, &CHECKPOINT, endings_of(pool), sizeof(EndingSet),
                               stream->error));
}

// Each part begins with what the loaded checkpoint has and memory lacks.
static bool write_parts(CheckpointStream *stream, const SavedSearch *search) {
    CheckpointStream old = {search->loaded->file, stream->pool, stream->words + BLOCK_WORDS,
                            .error = stream->error, .copy_to = stream};
    CheckpointHeader before = {0};
    CheckpointHeader header;
    if (old.file) {
        rewind(old.file);
    }
    bool is_written =
        (!old.file || read_header(&old, search->claim, endings_of(stream->pool), &before)) &&
        write_header(stream, search, &before, &header) &&
        (!old.file || read_part(&old, PART_WINS, copy_win)) && write_wins(stream) &&
        (!old.file || read_part(&old, PART_NODES, copy_node)) && write_nodes(stream);
    for (Color side = WHITE; is_written && side <= BLACK; side++) {
        bool is_copied = search->loaded->lacks_draw[side];
        is_written = (!before.draws[side].count ||
                      read_part(&old, PART_DRAW, is_copied ? copy_draw_node : skip_record)) &&
                     (is_copied || write_draw(stream, &search->draw_searches[side])) &&
                     (!header.draws[side].count || end_part(stream));
    }
    return is_written;
}

static bool write_file(FILE *file, const void *context, Error *error) {
    const SavedSearch *search = context;
    // One block to write, and one to read the loaded checkpoint into.
    CheckpointStream stream = {file, search->pool, calloc(2, BLOCK_WORDS * sizeof(uint64_t)),
                               .error = error};
    bool is_written = (stream.words || FAIL_MEMORY(error)) && write_parts(&stream, search);
    free(stream.words);
    return is_written;
}

bool checkpoint_save(const char *path, const SavedSearch *search, Error *error) {
    dfpn_pool_close_arenas(search->pool);
    return sealed_replace(path, &CHECKPOINT, write_file, search, error);
}
