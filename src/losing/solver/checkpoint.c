#include "losing/solver/checkpoint.h"

#include "base/sealed.h"

enum {
    BLOCK_WORDS = 1 << 16,
    WIN_WORDS = 2,
    // Smaller nodes are most of the graph, and quick to make again.
    LEAST_SAVED_WORK = 256,
};

static const SealedKind CHECKPOINT = {"TRMSOLVE", 2, "checkpoint", .older_versions = 1};

// Blocks of wins follow it, then an empty block, blocks of nodes, and another empty block.
typedef struct Head {
    uint64_t claim_key;
    uint64_t table_men;
    uint64_t nodes;
    uint64_t hash_mb; // see Inheritance; version 1 ends before it
} Head;

typedef struct Stream {
    FILE *file;
    DfpnPool *pool;
    uint64_t *words;
    size_t count;
    Error *error;
    struct Stream *copy_to; // when reading an inheritance
} Stream;

typedef struct Subject {
    DfpnPool *pool;
    const ProofClaim *claim;
    const Inheritance *inheritance;
} Subject;

static uint64_t claim_key(const ProofClaim *claim) {
    return XXH3_64bits_withSeed(claim->prior_moves,
                                (size_t)claim->prior_count * sizeof *claim->prior_moves,
                                position_key(&claim->start) + (uint64_t)clock_of(&claim->start));
}

static bool fail_form(const Stream *stream) {
    return FAIL(stream->error, "the checkpoint is corrupt: a block makes no sense");
}

// A search would go round for ever between numbers that none can give.
static bool is_possible(const Node *node) {
    bool is_sound = node->key && node_count(node) > 0 && node_count(node) <= MAX_LOSING_MOVES;
    for (int i = 0; is_sound && i < node_count(node); i++) {
        is_sound = numbers_are_possible(edge_numbers(node->edges[i]));
    }
    return is_sound;
}

typedef bool WinVisitor(Stream *stream, const WinSlot *slot);
typedef bool NodeVisitor(Stream *stream, const Node *node);

static bool read_block(Stream *stream) {
    size_t size = 0;
    bool is_read = sealed_expect_block(stream->file, &CHECKPOINT, stream->words,
                                       BLOCK_WORDS * sizeof *stream->words, &size, stream->error);
    stream->count = size / sizeof *stream->words;
    return is_read;
}

static bool read_wins(Stream *stream, WinVisitor *visit) {
    do {
        if (!read_block(stream) || !(stream->count % WIN_WORDS == 0 || fail_form(stream))) {
            return false;
        }
        for (size_t i = 0; i < stream->count; i += WIN_WORDS) {
            if (!visit(stream, (const WinSlot *)&stream->words[i])) {
                return false;
            }
        }
    } while (stream->count > 0);
    return true;
}

static bool read_nodes(Stream *stream, NodeVisitor *visit) {
    do {
        if (!read_block(stream)) {
            return false;
        }
        for (size_t i = 0; i < stream->count;) {
            const Node *node = (const Node *)&stream->words[i];
            if (i + NODE_HEAD_WORDS > stream->count || i + node_words(node) > stream->count ||
                !is_possible(node)) {
                return fail_form(stream);
            }
            if (!visit(stream, node)) {
                return false;
            }
            i += node_words(node);
        }
    } while (stream->count > 0);
    return true;
}

static bool read_head(Stream *stream, const ProofClaim *claim, int table_men, Head *head) {
    *head = (Head){0};
    size_t size;
    if (!sealed_expect_block(stream->file, &CHECKPOINT, head, sizeof *head, &size, stream->error)) {
        return false;
    }
    if ((size != sizeof *head && size != offsetof(Head, hash_mb)) || head->hash_mb > INT32_MAX ||
        head->nodes > ALL_NODES / 2 || head->table_men > MAX_TABLEBASE_MEN) {
        return fail_form(stream);
    }
    if (head->claim_key != claim_key(claim)) {
        return FAIL(stream->error, "the checkpoint is of another position");
    }
    return (int)head->table_men <= table_men ||
           FAIL(stream->error, "the checkpoint needs the tables of %d men", (int)head->table_men);
}

uint64_t checkpoint_nodes(const char *path, const ProofClaim *claim, int table_men) {
    Stream stream = {fopen(path, "rbe"), .error = &(Error){""}};
    if (!stream.file) {
        return 0;
    }
    Head head;
    bool is_read = read_head(&stream, claim, table_men, &head);
    fclose(stream.file);
    return is_read ? head.nodes : 0;
}

static bool take_win(Stream *stream, const WinSlot *slot) {
    StoredWin stored;
    uint64_t key = win_slot_read(slot, &stored);
    win_table_store(&stream->pool->shared.wins, key, stored);
    return true;
}

static bool take_node(Stream *stream, const Node *node) {
    Graph *graph = &stream->pool->shared.graph;
    Arena *arena = &stream->pool->workers->arena;
    Node *draft;
    while (!(draft = graph_reserve(graph, arena, node_count(node)))) {
        graph_make_room(graph);
    }
    graph_add(graph, arena, memcpy(draft, node, node_words(node) * sizeof(uint64_t)));
    return true;
}

bool checkpoint_load(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     Inheritance *inheritance, Error *error) {
    Stream stream = {fopen(path, "rbe"), pool, .error = error};
    if (!stream.file) {
        return FAIL_SYSTEM(error, path);
    }
    stream.words = calloc(BLOCK_WORDS, sizeof *stream.words);
    Head head = {0};
    bool is_read = (stream.words || FAIL_MEMORY(error)) &&
                   read_head(&stream, claim, pool->shared.oracle.table_men, &head);
    pool->nodes = head.nodes;
    is_read = is_read && dfpn_pool_make_room(pool, error) && read_wins(&stream, take_win) &&
              read_nodes(&stream, take_node);
    free(stream.words);
    // A search whose memory is not recorded may have had more.
    int earlier_mb = head.hash_mb ? (int)head.hash_mb : inheritance->hash_mb + 1;
    if (is_read && earlier_mb > inheritance->hash_mb) {
        *inheritance = (Inheritance){earlier_mb, stream.file};
    } else {
        fclose(stream.file);
    }
    return is_read || FAIL_AT(error, "%s", path);
}

void inheritance_close(Inheritance *inheritance) {
    if (inheritance->file) {
        fclose(inheritance->file);
    }
}

static bool flush(Stream *stream) {
    size_t size = stream->count * sizeof *stream->words;
    stream->count = 0;
    return sealed_write_block(stream->file, &CHECKPOINT, stream->words, size, stream->error);
}

static bool put(Stream *stream, const void *words, size_t count) {
    if (stream->count + count > BLOCK_WORDS && !flush(stream)) {
        return false;
    }
    memcpy(stream->words + stream->count, words, count * sizeof *stream->words);
    stream->count += count;
    return true;
}

static bool end_part(Stream *stream) {
    return (stream->count == 0 || flush(stream)) && flush(stream);
}

static bool copy_win(Stream *old, const WinSlot *slot) {
    StoredWin stored;
    return win_table_find(&old->pool->shared.wins, win_slot_read(slot, &stored), &stored) ||
           put(old->copy_to, slot, WIN_WORDS);
}

static bool is_saved(const Node *node) {
    return node && node_work(node) >= LEAST_SAVED_WORK;
}

static bool copy_node(Stream *old, const Node *node) {
    return is_saved(graph_find(&old->pool->shared.graph, node->key)) ||
           put(old->copy_to, node, node_words(node));
}

static bool write_wins(Stream *stream) {
    const WinTable *wins = &stream->pool->shared.wins;
    for (size_t i = 0; i < wins->bucket_count * BUCKET_WINS; i++) {
        if (wins->slots[i].data && !put(stream, &wins->slots[i], WIN_WORDS)) {
            return false;
        }
    }
    return end_part(stream);
}

static bool write_nodes(Stream *stream) {
    const Graph *graph = &stream->pool->shared.graph;
    for (const Node *node = graph_next(graph, NULL); node; node = graph_next(graph, node)) {
        if (is_saved(node) && !put(stream, node, node_words(node))) {
            return false;
        }
    }
    return end_part(stream);
}

// Each part begins with what the team lacks of its inheritance.
static bool write_parts(Stream *stream, const Subject *subject) {
    Stream old = {subject->inheritance->file, stream->pool, stream->words + BLOCK_WORDS,
                  .error = stream->error, .copy_to = stream};
    if (!old.file) {
        return write_wins(stream) && write_nodes(stream);
    }
    rewind(old.file);
    return read_head(&old, subject->claim, MAX_TABLEBASE_MEN, &(Head){0}) &&
           read_wins(&old, copy_win) && write_wins(stream) && read_nodes(&old, copy_node) &&
           write_nodes(stream);
}

static bool write_file(FILE *file, const void *context, Error *error) {
    const Subject *subject = context;
    DfpnPool *pool = subject->pool;
    Head head = {claim_key(subject->claim), (uint64_t)pool->shared.oracle.table_men, pool->nodes,
                 (uint64_t)subject->inheritance->hash_mb};
    // One block to write, and one to read the inheritance into.
    Stream stream = {file, pool, calloc(2, BLOCK_WORDS * sizeof(uint64_t)), .error = error};
    bool is_written = (stream.words || FAIL_MEMORY(error)) &&
                      sealed_write_block(file, &CHECKPOINT, &head, sizeof head, error) &&
                      write_parts(&stream, subject);
    free(stream.words);
    return is_written;
}

bool checkpoint_save(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     const Inheritance *inheritance, Error *error) {
    dfpn_pool_close_arenas(pool);
    return sealed_replace(path, &CHECKPOINT, write_file, &(Subject){pool, claim, inheritance},
                          error);
}
