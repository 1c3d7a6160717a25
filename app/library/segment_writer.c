// Builds a segment: replays its games into postings, sorts those by key, and packs the buckets.
#include "library/segment_format.h"

enum {
    POSTINGS_PER_BUCKET = 8192, // at most, on average
    // A position of fewer games takes less room as short postings, but each costs a replay.
    CROWDED = 4,
};

typedef struct Posting {
    uint64_t key;
    uint16_t ordinal;
    MoveCode move;
    uint8_t result;
    bool is_position;
} Posting;

typedef struct IndexWriter {
    Library *library;
    IndexSegment segment;
    GArray *postings;
    Posting game; // the ordinal and result of the one being read
    bool is_read;
    StartCache start;
} IndexWriter;

static void add_term(IndexWriter *writer, uint64_t key) {
    Posting posting = writer->game;
    posting.key = key;
    g_array_append_val(writer->postings, posting);
}

static void add_positions(IndexWriter *writer, const PackedLine *line) {
    Position position = *line->start;
    guint first = writer->postings->len;
    g_array_set_size(writer->postings, first + (guint)line->count + 1);
    for (size_t ply = 0; ply <= line->count; ply++) {
        MoveCode code = packed_line_code(line, ply);
        g_array_index(writer->postings, Posting, first + ply) = (Posting){
            transposition_key(&position), writer->game.ordinal, code, writer->game.result, true};
        if (ply < line->count) {
            position.rules->play(&position, move_of_code(position.rules, code));
        }
    }
    writer->segment.postings += (int64_t)line->count + 1;
}

static void add_game(sqlite3_stmt *row, void *context) {
    IndexWriter *writer = context;
    PackedLine line;
    writer->is_read = record_unpack_line(unpacker_of_column(row, 3), &writer->start, &line);
    if (!writer->is_read) {
        return;
    }
    add_positions(writer, &line);
    add_term(writer, variant_term(line.start->rules));
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *name = row_text(row, color == WHITE ? 0 : 1);
        if (*name) {
            add_term(writer, player_term(name, color));
        }
        if (sqlite3_column_int(row, 2) >> color & 1) {
            add_term(writer, player_term(NULL, color));
        }
    }
}

static bool read_games(IndexWriter *writer, const GArray *games, Error *error) {
    for (guint i = 0; i < games->len; i++) {
        const GameFacts *facts = &g_array_index(games, GameFacts, i);
        writer->game = (Posting){.ordinal = (uint16_t)i, .result = (uint8_t)facts->result};
        writer->is_read = false;
        if (facts->speed) {
            add_term(writer, speed_term(facts->speed));
        }
        if (!database_query(library_database(writer->library),
                            "SELECT white, black, seats, line FROM games WHERE id = ?",
                            &SQL_NUMBER(facts->placing.id), add_game, writer, error) ||
            !(writer->is_read ||
              library_fail_damaged(writer->library, "game", facts->placing.id, error))) {
            return false;
        }
    }
    return true;
}

// A radix sort. It is stable, so a key's postings stay in the order of games and plies.
static void sort_by_key(Posting *postings, size_t count) {
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PASSES = 6 };
    _Static_assert(PASSES % 2 == 0, "the last pass must write to the caller's array");
    g_autofree Posting *spare = g_new(Posting, count);
    for (int pass = 0; pass < PASSES; pass++) {
        const Posting *from = pass % 2 ? spare : postings;
        Posting *to = pass % 2 ? postings : spare;
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(from[i].key >> pass * DIGIT_BITS) % DIGITS + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[(from[i].key >> pass * DIGIT_BITS) % DIGITS]++] = from[i];
        }
    }
}

// A game counts once in a position, under the move that it first played there.
static size_t drop_repetitions(Posting *postings, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || postings[i].key != postings[kept - 1].key ||
            postings[i].ordinal != postings[kept - 1].ordinal) {
            postings[kept++] = postings[i];
        }
    }
    return kept;
}

static int group_of(const Posting *posting) {
    return posting->move << 2 | posting->result;
}

static int by_group(const void *first, const void *second) {
    int difference = group_of(first) - group_of(second);
    return difference ? difference
                      : ((const Posting *)first)->ordinal - ((const Posting *)second)->ordinal;
}

static void pack_whole_term(GString *out, Posting *postings, size_t count) {
    qsort(postings, count, sizeof *postings, by_group);
    g_autoptr(GString) groups = g_string_new("");
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && group_of(&postings[end]) == group_of(&postings[first])) {
            end++;
        }
        pack_number(groups, postings[first].move, MOVE_CODE_SIZE);
        pack_number(groups, postings[first].result, 1);
        pack_varint(groups, end - first);
        for (size_t i = first; i < end; i++) {
            pack_number(groups, postings[i].ordinal, ORDINAL_SIZE);
        }
    }
    pack_number(out, postings->key, TERM_KEY_SIZE);
    pack_varint(out, groups->len);
    g_string_append_len(out, groups->str, (gssize)groups->len);
}

static void pack_bucket(GString *out, const IndexSegment *segment, Posting *postings,
                        size_t count) {
    g_autoptr(GString) short_postings = g_string_sized_new(count * SHORT_POSTING_SIZE);
    g_autoptr(GString) terms = g_string_new("");
    uint32_t mask = ordinal_mask(segment);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && postings[end].key == postings[first].key) {
            end++;
        }
        if (end - first >= CROWDED || !postings[first].is_position) {
            pack_whole_term(terms, postings + first, end - first);
            continue;
        }
        for (size_t i = first; i < end; i++) {
            pack_number(short_postings, ((uint32_t)postings[i].key & ~mask) | postings[i].ordinal,
                        SHORT_POSTING_SIZE);
        }
    }
    pack_varint(out, short_postings->len / SHORT_POSTING_SIZE);
    g_string_append_len(out, short_postings->str, (gssize)short_postings->len);
    g_string_append_len(out, terms->str, (gssize)terms->len);
}

static bool store_block(const IndexWriter *writer, int number, GString *block, Error *error) {
    pack_checksum(block, 0);
    SqlValue values[] = {SQL_NUMBER(block_id(&writer->segment, number)),
                         SQL_BLOB(block->str, block->len)};
    return database_run(library_database(writer->library), "INSERT INTO blocks VALUES (?, ?)",
                        values, error);
}

static bool store_facts(const IndexWriter *writer, const GArray *games, Error *error) {
    for (guint first = 0; first < games->len; first += FACTS_PER_BLOCK) {
        g_autoptr(GString) block = g_string_new("");
        for (guint i = first; i < MIN(games->len, first + FACTS_PER_BLOCK); i++) {
            pack_facts(block, &g_array_index(games, GameFacts, i));
        }
        if (!store_block(writer, (int)(first / FACTS_PER_BLOCK), block, error)) {
            return false;
        }
    }
    return true;
}

// A counting sort. Writes the postings' indexes by bucket, and where each bucket ends.
static void order_by_bucket(const IndexWriter *writer, uint32_t *order, uint32_t *ends) {
    const Posting *postings = (const Posting *)writer->postings->data;
    for (guint i = 0; i < writer->postings->len; i++) {
        ends[bucket_of(&writer->segment, postings[i].key) + 1]++;
    }
    for (int bucket = 1; bucket < 1 << writer->segment.bucket_bits; bucket++) {
        ends[bucket] += ends[bucket - 1];
    }
    for (guint i = 0; i < writer->postings->len; i++) {
        order[ends[bucket_of(&writer->segment, postings[i].key)]++] = i;
    }
}

static bool store_bucket(const IndexWriter *writer, int bucket, const uint32_t *indexes,
                         size_t count, Error *error) {
    Posting *postings = g_new(Posting, count);
    for (size_t i = 0; i < count; i++) {
        postings[i] = g_array_index(writer->postings, Posting, indexes[i]);
    }
    sort_by_key(postings, count);
    g_autoptr(GString) block = g_string_new("");
    pack_bucket(block, &writer->segment, postings, drop_repetitions(postings, count));
    g_free(postings);
    return store_block(writer, FIRST_BUCKET + bucket, block, error);
}

// Each bucket is sorted by itself, which needs no second copy of all the postings.
static bool store_buckets(const IndexWriter *writer, Error *error) {
    int buckets = 1 << writer->segment.bucket_bits;
    uint32_t *order = g_new0(uint32_t, writer->postings->len);
    uint32_t *ends = g_new0(uint32_t, buckets + 1);
    order_by_bucket(writer, order, ends);
    bool went_well = true;
    for (int bucket = 0; went_well && bucket < buckets; bucket++) {
        uint32_t first = bucket > 0 ? ends[bucket - 1] : 0;
        went_well = store_bucket(writer, bucket, order + first, ends[bucket] - first, error);
    }
    g_free(order);
    g_free(ends);
    return went_well;
}

static int by_placing(const void *first, const void *second) {
    return placing_compare(((const GameFacts *)first)->placing,
                           ((const GameFacts *)second)->placing);
}

static bool build(Library *library, int64_t collection, GArray *games, Error *error) {
    Database *database = library_database(library);
    g_autoptr(GArray) postings = g_array_new(FALSE, FALSE, sizeof(Posting));
    IndexWriter writer = {library, {.collection = collection, .games = (int)games->len}, postings};
    IndexSegment *segment = &writer.segment;
    g_array_sort(games, by_placing);
    if (!read_games(&writer, games, error)) {
        return false;
    }
    while (postings->len >> segment->bucket_bits > POSTINGS_PER_BUCKET) {
        segment->bucket_bits++;
    }
    SqlValue values[] = {SQL_NUMBER(collection), SQL_NUMBER(segment->games),
                         SQL_NUMBER(segment->postings), SQL_NUMBER(segment->bucket_bits)};
    if (!database_run(database, "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?)", values, error)) {
        return false;
    }
    segment->id = sqlite3_last_insert_rowid(database->connection);
    return store_facts(&writer, games, error) && store_buckets(&writer, error);
}

bool segment_dissolve(Library *library, const IndexSegment *segment, GArray *games, Error *error) {
    IndexReader reader = {library, *segment, error};
    for (int ordinal = 0; ordinal < segment->games; ordinal++) {
        GameFacts facts = segment_facts(&reader, ordinal);
        g_array_append_val(games, facts);
    }
    SqlValue range[] = {SQL_NUMBER(block_id(segment, 0)),
                        SQL_NUMBER(block_id(segment, 1 << BLOCK_NUMBER_BITS))};
    Database *database = library_database(library);
    return segment_reader_finish(&reader) &&
           database_run(database, "DELETE FROM blocks WHERE id >= ? AND id < ?", range, error) &&
           database_run(database, "DELETE FROM segments WHERE id = ?", &SQL_NUMBER(segment->id),
                        error);
}

static int by_postings(const void *first, const void *second) {
    int64_t difference =
        ((const IndexSegment *)first)->postings - ((const IndexSegment *)second)->postings;
    return (difference > 0) - (difference < 0);
}

bool segment_add(Library *library, int64_t collection, GArray *games, int64_t postings,
                 Error *error) {
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(IndexSegment));
    if (!segments_of(library, collection, others, error)) {
        return false;
    }
    g_array_sort(others, by_postings);
    for (guint i = 0; i < others->len; i++) {
        const IndexSegment *other = &g_array_index(others, IndexSegment, i);
        if (other->postings <= 2 * postings && other->postings + postings <= MAX_SEGMENT_POSTINGS &&
            other->games + games->len <= MAX_SEGMENT_GAMES) {
            postings += other->postings;
            if (!segment_dissolve(library, other, games, error)) {
                return false;
            }
        }
    }
    return games->len == 0 || build(library, collection, games, error);
}
