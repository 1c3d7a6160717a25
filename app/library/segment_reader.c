#include "library/segment_format.h"

uint64_t player_term(const char *name, Color color) {
    g_autofree char *folded = name_folded(name ? name : "");
    return XXH3_64bits_withSeed(folded, strlen(folded), (name ? 1 : 3) + color);
}

uint64_t variant_term(const Rules *rules) {
    return XXH3_64bits_withSeed(rules->name, strlen(rules->name), UINT64_MAX);
}

uint64_t speed_term(Speed speed) {
    return XXH3_64bits_withSeed("speed", strlen("speed"), UINT64_MAX - speed);
}

bool collection_of(const LibraryView *view, int64_t *collection, Error *error) {
    *collection = NO_COLLECTION;
    return !view->owner ||
           database_number(library_database(view->library),
                           "SELECT ifnull(max(id), -1) FROM collections WHERE owner = ?",
                           &SQL_TEXT(view->owner), collection, error);
}

static void read_segment(sqlite3_stmt *row, void *segments) {
    IndexSegment segment = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                            clamp_int(sqlite3_column_int(row, 2), 1, MAX_SEGMENT_GAMES),
                            sqlite3_column_int64(row, 3),
                            clamp_int(sqlite3_column_int(row, 4), 0, MAX_BUCKET_BITS)};
    g_array_append_val((GArray *)segments, segment);
}

bool segments_of(Library *library, int64_t collection, GArray *segments, Error *error) {
    return database_query(library_database(library),
                          "SELECT * FROM segments WHERE collection = ? ORDER BY id",
                          &SQL_NUMBER(collection), read_segment, segments, error);
}

static void note_damage(IndexReader *reader, const char *part, int64_t number) {
    if (!reader->has_failed) {
        reader->has_failed = !library_fail_damaged(reader->library, part, number, reader->error);
    }
}

// Returns a block for the caller to free, or NULL. `contents` lies within it. SQLite's blob handles
// save a copy of the bytes.
static uint8_t *read_block(IndexReader *reader, int number, Unpacker *contents) {
    sqlite3_blob *blob = NULL;
    sqlite3_blob_open(library_database(reader->library)->connection, "main", "blocks", "data",
                      block_id(&reader->segment, number), 0, &blob);
    int size = blob ? sqlite3_blob_bytes(blob) : 0;
    uint8_t *bytes = g_malloc((size_t)size);
    bool is_read = blob && sqlite3_blob_read(blob, bytes, size, 0) == SQLITE_OK;
    sqlite3_blob_close(blob);
    *contents = unpacker_of(bytes, is_read ? (size_t)size : 0);
    if (contents->is_damaged) {
        note_damage(reader, "segment", reader->segment.id);
        g_free(bytes);
        return NULL;
    }
    return bytes;
}

static void load_facts(IndexReader *reader, int number) {
    int count = min_int(reader->segment.games - number * FACTS_PER_BLOCK, FACTS_PER_BLOCK);
    Unpacker contents;
    g_autofree uint8_t *block = read_block(reader, number, &contents);
    if (contents.left == (size_t)count * FACTS_SIZE) {
        reader->facts[number] = g_steal_pointer(&block);
    } else {
        note_damage(reader, "segment", reader->segment.id);
    }
}

GameFacts segment_facts(IndexReader *reader, int ordinal) {
    int number = ordinal / FACTS_PER_BLOCK;
    if (ordinal >= reader->segment.games) {
        note_damage(reader, "segment", reader->segment.id);
    } else if (!reader->facts[number] && !reader->has_failed) {
        load_facts(reader, number);
    }
    return reader->has_failed
               ? (GameFacts){{0}}
               : facts_at(reader->facts[number] + (size_t)(ordinal % FACTS_PER_BLOCK) * FACTS_SIZE);
}

bool segment_reader_finish(IndexReader *reader) {
    for (size_t i = 0; i < G_N_ELEMENTS(reader->facts); i++) {
        g_clear_pointer(&reader->facts[i], g_free);
    }
    return !reader->has_failed;
}

typedef struct TermQuery {
    IndexReader *reader;
    uint64_t key;
    GroupVisitor *visit;
    void *context;
} TermQuery;

static void visit_groups(const TermQuery *query, Unpacker groups) {
    while (groups.left > 0 && !query->reader->has_failed) {
        GameGroup group = {(MoveCode)unpack_number(&groups, MOVE_CODE_SIZE)};
        group.result = (Result)(unpack_number(&groups, 1) & 3);
        group.count = (int)(unpack_varint(&groups) & UINT16_MAX);
        group.ordinals = unpack_items(&groups, (uint64_t)group.count, ORDINAL_SIZE);
        if (group.ordinals) {
            query->visit(query->context, &group);
        } else {
            note_damage(query->reader, "segment", query->reader->segment.id);
        }
    }
}

// Returns whether the bucket's whole terms have the key.
static bool visit_whole_term(const TermQuery *query, Unpacker terms) {
    while (terms.left > 0) {
        uint64_t key = unpack_number(&terms, TERM_KEY_SIZE);
        uint64_t size = unpack_varint(&terms);
        const uint8_t *groups = unpack_items(&terms, size, 1);
        if (groups && key == query->key) {
            visit_groups(query, (Unpacker){groups, size});
            return true;
        }
    }
    if (terms.is_damaged) {
        note_damage(query->reader, "segment", query->reader->segment.id);
    }
    return false;
}

// The replay of a game that may have a position.
typedef struct PostingCheck {
    uint64_t key;
    StartCache start;
    bool is_read;
    bool is_found;
    MoveCode move;
} PostingCheck;

static void check_line(sqlite3_stmt *row, void *context) {
    PostingCheck *check = context;
    PackedLine line;
    check->is_read = record_unpack_line(unpacker_of_column(row, 0), &check->start, &line);
    int64_t ply = check->is_read ? packed_line_find(&line, check->key) : -1;
    check->is_found = ply >= 0;
    check->move = ply >= 0 ? packed_line_code(&line, (size_t)ply) : NO_MOVE_CODE;
}

static void visit_if_reached(const TermQuery *query, int ordinal) {
    IndexReader *reader = query->reader;
    GameFacts facts = segment_facts(reader, ordinal);
    PostingCheck check = {query->key};
    reader->has_failed =
        reader->has_failed ||
        !database_query(library_database(reader->library), "SELECT line FROM games WHERE id = ?",
                        &SQL_NUMBER(facts.placing.id), check_line, &check, reader->error);
    if (!check.is_read) {
        note_damage(reader, "game", facts.placing.id);
    } else if (check.is_found) {
        const uint8_t packed[ORDINAL_SIZE] = {(uint8_t)ordinal, (uint8_t)(ordinal >> 8)};
        query->visit(query->context, &(GameGroup){check.move, facts.result, 1, packed});
    }
}

// Two positions of one game may have the same short posting, which must count only once.
static void visit_short_postings(const TermQuery *query, const uint8_t *postings, size_t count) {
    uint32_t mask = ordinal_mask(&query->reader->segment);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = postings + i * SHORT_POSTING_SIZE;
        uint32_t posting = (uint32_t)number_at(bytes, SHORT_POSTING_SIZE);
        if (((posting ^ (uint32_t)query->key) & ~mask) == 0 &&
            g_hash_table_add(seen, GUINT_TO_POINTER(posting))) {
            visit_if_reached(query, (int)(posting & mask));
        }
    }
}

static void visit_bucket(const TermQuery *query, bool may_be_short) {
    IndexReader *reader = query->reader;
    if (reader->has_failed) {
        return;
    }
    Unpacker bucket;
    g_autofree uint8_t *block =
        read_block(reader, FIRST_BUCKET + bucket_of(&reader->segment, query->key), &bucket);
    uint64_t count = unpack_varint(&bucket);
    const uint8_t *postings = unpack_items(&bucket, count, SHORT_POSTING_SIZE);
    if (block && !visit_whole_term(query, bucket) && postings && may_be_short) {
        visit_short_postings(query, postings, count);
    }
}

void segment_visit_term(IndexReader *reader, uint64_t term, GroupVisitor *visit, void *context) {
    visit_bucket(&(TermQuery){reader, term, visit, context}, false);
}

void segment_visit_position(IndexReader *reader, uint64_t key, GroupVisitor *visit, void *context) {
    visit_bucket(&(TermQuery){reader, key, visit, context}, true);
}
