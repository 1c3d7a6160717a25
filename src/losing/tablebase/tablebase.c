#include "base/pages.h"
#include "losing/tablebase/probe.h"
#include "rules/losing/rules.h"

// Allocates the ring, unless that is done. Some thread must call this before the first read.
static bool cache_allocate(BlockCache *cache, Error *error) {
    // Where memory is short, a much smaller cache leaves some for the work itself.
    enum { SHRINKING = 16, LEAST_BYTES = 1 << 20 };
    pthread_mutex_lock(&cache->lock);
    for (uint64_t capacity = cache->capacity;
         !cache->words && capacity * TABLE_BLOCK_BYTES >= LEAST_BYTES; capacity /= SHRINKING) {
        cache->words = pages_new(capacity * TABLE_BLOCK_BYTES);
        cache->capacity = capacity;
        cache->latest = capacity; // so that ticket 0 has expired
    }
    bool has_memory = cache->words != NULL;
    pthread_mutex_unlock(&cache->lock);
    return has_memory || FAIL(error, "out of memory for the cache of the endgame tables");
}

static void cache_store(BlockCache *cache, CacheTicket *ticket, const uint64_t words[BLOCK_WORDS]) {
    pthread_mutex_lock(&cache->lock);
    uint64_t number = ++cache->latest;
    _Atomic uint64_t *place = cache->words + (number & (cache->capacity - 1)) * BLOCK_WORDS;
    // A reader that sees one of these words sees the new `latest` too.
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        atomic_store_explicit(&place[i], words[i], memory_order_release);
    }
    atomic_store_explicit(ticket, number, memory_order_release);
    pthread_mutex_unlock(&cache->lock);
}

// Numbers the endings, and finds the most men for which every file is there.
static void scan_folder(Tablebase *tablebase) {
    Ending endings[ENDING_COUNT];
    endings_list(endings);
    tablebase->men = MAX_TABLEBASE_MEN;
    for (int number = 0; number < ENDING_COUNT; number++) {
        const Ending *ending = &endings[number];
        tablebase->numbers[ending_key(ending)] = (uint16_t)number;
        if (ending->count <= tablebase->men && !table_file_exists(tablebase->directory, ending)) {
            tablebase->men = ending->count > MIN_TABLEBASE_MEN ? ending->count - 1 : 0;
        }
    }
}

Tablebase *tablebase_open(const char *directory, int cache_mb, Error *error) {
    if (!*directory || strlen(directory) > MAX_TABLE_DIRECTORY) {
        error_set(error, "the name of the tables' folder is %s", *directory ? "too long" : "empty");
        return NULL;
    }
    Tablebase *tablebase = calloc(1, sizeof *tablebase);
    if (!tablebase || !(tablebase->directory = strdup(directory))) {
        free(tablebase);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    uint64_t blocks = ((uint64_t)max_int(cache_mb, 1) << 20) / TABLE_BLOCK_BYTES;
    tablebase->cache.capacity = bb_of(bb_last(blocks));
    tablebase->cache.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    tablebase->probe = SIMD_CHOOSE(probe_board);
    scan_folder(tablebase);
    return tablebase;
}

static void close_table(OpenTable *table) {
    if (table) {
        table_file_close(&table->file);
        free(table);
    }
}

void tablebase_close(Tablebase *tablebase) {
    if (tablebase) {
        for (int number = 0; number < ENDING_COUNT; number++) {
            close_table(tablebase->open[number]);
        }
        pthread_mutex_destroy(&tablebase->cache.lock);
        pages_free(tablebase->cache.words, tablebase->cache.capacity * TABLE_BLOCK_BYTES);
        free(tablebase->directory);
        free(tablebase);
    }
}

int tablebase_men(const Tablebase *tablebase) {
    return tablebase->men;
}

bool tablebase_check_complete(const Tablebase *tablebase, Error *error) {
    Ending endings[ENDING_COUNT];
    endings_list(endings);
    const Ending *missing = NULL;
    bool has_more = false;
    for (const Ending *ending = endings; ending < endings + ENDING_COUNT; ending++) {
        if (ending->count > tablebase->men) {
            bool is_there = table_file_exists(tablebase->directory, ending);
            has_more |= is_there;
            missing = !is_there && (!missing || ending->count < missing->count) ? ending : missing;
        }
    }
    return !has_more || !missing ||
           FAIL(error, "%.300s is missing, so no table of %d men or more is used",
                table_path(tablebase->directory, missing).text, missing->count);
}

bool tablebase_probe(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                     Error *error) {
    return tablebase->probe(tablebase, board, value, error);
}

OpenTable *probe_open_table(Tablebase *tablebase, const Ending *ending, Error *error) {
    TableFile file;
    if (!table_file_open(&file, tablebase->directory, ending, error)) {
        return NULL;
    }
    OpenTable *table = calloc(1, sizeof *table + file.header->block_count * sizeof(CacheTicket));
    if (!(table ? cache_allocate(&tablebase->cache, error) : FAIL_MEMORY(error))) {
        table_file_close(&file);
        free(table);
        return NULL;
    }
    table->file = file;
    table->entry_bytes = file.header->entry_bytes;
    OpenTable *earlier = NULL;
    if (atomic_compare_exchange_strong(&tablebase->open[tablebase->numbers[ending_key(ending)]],
                                       &earlier, table)) {
        return table;
    }
    close_table(table); // another thread was quicker
    return earlier;
}

bool probe_load_block(Tablebase *tablebase, OpenTable *table, size_t byte, uint64_t *word,
                      Error *error) {
    union {
        TableBlock bytes;
        uint64_t words[BLOCK_WORDS];
    } unpacked;
    size_t block = byte / TABLE_BLOCK_BYTES;
    if (!table_file_read(&table->file, block, &unpacked.bytes, error)) {
        return false;
    }
    cache_store(&tablebase->cache, &table->tickets[block], unpacked.words);
    *word = unpacked.words[byte / sizeof *word % BLOCK_WORDS];
    return true;
}

// Between equal moves, such as two winning captures, the position after them decides.
static int64_t move_order(TablebaseValue value, TablebaseValue after) {
    return (int64_t)value_order(value) * INT32_MAX - value_order(after);
}

bool tablebase_rank_moves(Tablebase *tablebase, const LosingBoard *board, TablebaseMoves *ranked,
                          Error *error) {
    TablebaseValue own;
    ranked->count = 0;
    if (!tablebase_probe(tablebase, board, &own, error)) {
        return false;
    }
    if (losing_waiting_side_has_won(board)) {
        return true;
    }
    LosingMoves legal;
    losing_list_moves(board, &legal);
    int64_t orders[MAX_TABLE_MOVES];
    for (int i = 0; i < legal.count; i++) {
        LosingBoard next = losing_board_after(board, legal.moves[i]);
        TablebaseValue after;
        if (!tablebase_probe(tablebase, &next, &after, error)) {
            return false;
        }
        TablebaseValue value = value_before_move(after, losing_move_zeroes(board, legal.moves[i]));
        int64_t order = move_order(value, after);
        int place = ranked->count++;
        for (; place > 0 && orders[place - 1] < order; place--) {
            orders[place] = orders[place - 1];
            ranked->moves[place] = ranked->moves[place - 1];
        }
        orders[place] = order;
        ranked->moves[place] = (TablebaseMove){legal.moves[i], value};
    }
    return true;
}

bool tablebase_probe_position(Tablebase *tablebase, const Position *position, TablebaseValue *value,
                              TablebaseMoves *ranked, Error *error) {
    if (position->rules != &LOSING_RULES) {
        return FAIL(error, "only Losing Chess has endgame tables");
    }
    LosingBoard board = losing_board_of(position);
    return tablebase_probe(tablebase, &board, value, error) &&
           tablebase_rank_moves(tablebase, &board, ranked, error);
}
