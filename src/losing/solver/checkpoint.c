#include "losing/solver/checkpoint.h"

#include "base/sealed.h"

enum {
    BLOCK_WORDS = 1 << 16,
    WIN_WORDS = 2,
    // Smaller nodes are most of the graph, and quick to make again.
    LEAST_SAVED_WORK = 256,
};

static const SealedKind CHECKPOINT = {"TRMSOLVE", 1, "checkpoint"};

// Blocks of wins follow it, then an empty block, blocks of nodes, and another empty block.
typedef struct Head {
    uint64_t claim_key;
    uint64_t table_men;
    uint64_t nodes;
} Head;

typedef struct Stream {
    FILE *file;
    Team *team;
    uint64_t *words;
    size_t count;
    Error *error;
} Stream;

typedef struct Subject {
    Team *team;
    const Claim *claim;
} Subject;

static uint64_t claim_key(const Claim *claim) {
    return XXH3_64bits_withSeed(claim->lead, (size_t)claim->lead_length * sizeof *claim->lead,
                                position_key(&claim->start) + (uint64_t)clock_of(&claim->start));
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

static bool write_wins(Stream *stream) {
    const Wins *wins = &stream->team->facts.wins;
    for (size_t i = 0; i < wins->bucket_count * BUCKET_WINS; i++) {
        if (wins->slots[i].data && !put(stream, &wins->slots[i], WIN_WORDS)) {
            return false;
        }
    }
    return end_part(stream);
}

static bool write_nodes(Stream *stream) {
    const Graph *graph = &stream->team->graph;
    for (const Node *node = graph_next(graph, NULL); node; node = graph_next(graph, node)) {
        if (node_work(node) >= LEAST_SAVED_WORK && !put(stream, node, node_words(node))) {
            return false;
        }
    }
    return end_part(stream);
}

static bool write_file(FILE *file, const void *context, Error *error) {
    const Subject *subject = context;
    Team *team = subject->team;
    Head head = {claim_key(subject->claim), (uint64_t)team->facts.referee.table_men, team->nodes};
    Stream stream = {file, team, calloc(BLOCK_WORDS, sizeof(uint64_t)), .error = error};
    bool is_written = (stream.words || FAIL_MEMORY(error)) &&
                      sealed_write_block(file, &CHECKPOINT, &head, sizeof head, error) &&
                      write_wins(&stream) && write_nodes(&stream);
    free(stream.words);
    return is_written;
}

bool checkpoint_save(const char *path, Team *team, const Claim *claim, Error *error) {
    team_close_lots(team);
    return sealed_replace(path, write_file, &(Subject){team, claim}, error);
}

static bool fail_form(const Stream *stream) {
    return FAIL(stream->error, "the checkpoint is corrupt: a block makes no sense");
}

static bool take_wins(Stream *stream) {
    for (size_t i = 0; i + WIN_WORDS <= stream->count; i += WIN_WORDS) {
        StoredWin stored;
        uint64_t key = win_slot_read((const WinSlot *)&stream->words[i], &stored);
        wins_store(&stream->team->facts.wins, key, stored);
    }
    return stream->count % WIN_WORDS == 0 || fail_form(stream);
}

// A search would go round for ever between numbers that none can give.
static bool is_possible(const Node *node) {
    bool is_sound = node->key && node_count(node) > 0 && node_count(node) <= MAX_LOSING_MOVES;
    for (int i = 0; is_sound && i < node_count(node); i++) {
        is_sound = numbers_are_possible(edge_numbers(node->edges[i]));
    }
    return is_sound;
}

static bool take_nodes(Stream *stream) {
    Graph *graph = &stream->team->graph;
    Lot *lot = &stream->team->provers->lot;
    for (size_t i = 0; i < stream->count;) {
        const Node *node = (const Node *)&stream->words[i];
        if (i + NODE_HEAD_WORDS > stream->count || i + node_words(node) > stream->count ||
            !is_possible(node)) {
            return fail_form(stream);
        }
        Node *draft = graph_draft(graph, lot, node_count(node));
        if (draft) {
            graph_add(graph, lot, memcpy(draft, node, node_words(node) * sizeof(uint64_t)));
            i += node_words(node);
        } else {
            graph_make_room(graph);
        }
    }
    return true;
}

static bool read_part(Stream *stream, bool (*take)(Stream *stream)) {
    size_t size;
    do {
        if (!sealed_expect_block(stream->file, &CHECKPOINT, stream->words,
                                 BLOCK_WORDS * sizeof *stream->words, &size, stream->error)) {
            return false;
        }
        stream->count = size / sizeof *stream->words;
        if (!take(stream)) {
            return false;
        }
    } while (size > 0);
    return true;
}

static bool read_head(Stream *stream, const Claim *claim) {
    Head head;
    size_t size;
    if (!sealed_expect_block(stream->file, &CHECKPOINT, &head, sizeof head, &size, stream->error)) {
        return false;
    }
    if (size != sizeof head || head.nodes > ALL_NODES / 2 || head.table_men > MAX_TABLE_MEN) {
        return fail_form(stream);
    }
    if (head.claim_key != claim_key(claim)) {
        return FAIL(stream->error, "the checkpoint is of another position");
    }
    if ((int)head.table_men > stream->team->facts.referee.table_men) {
        return FAIL(stream->error, "the checkpoint needs the tables of %d men",
                    (int)head.table_men);
    }
    stream->team->nodes = head.nodes;
    return team_make_room(stream->team, stream->error);
}

bool checkpoint_load(const char *path, Team *team, const Claim *claim, Error *error) {
    Stream stream = {fopen(path, "rbe"), team, .error = error};
    if (!stream.file) {
        return FAIL_SYSTEM(error, path);
    }
    stream.words = calloc(BLOCK_WORDS, sizeof *stream.words);
    bool is_read = (stream.words || FAIL_MEMORY(error)) && read_head(&stream, claim) &&
                   read_part(&stream, take_wins) && read_part(&stream, take_nodes);
    free(stream.words);
    fclose(stream.file);
    return is_read || FAIL_AT(error, "%s", path);
}
