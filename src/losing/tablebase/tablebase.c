#include "base/pages.h"
#include "losing/tablebase/probe.h"
#include "rules/losing/rules.h"

// Allocates the ring, unless that is done. Some thread must call this before the first read.
static bool cache_allocate(BlockCache *cache, Error *error) {
    // Where memory is short, a much smaller cache leaves some for the work itself.
    enum { SHRINKING = 16, LEAST_BYTES = 1 << 20 };
    mutex_lock(&cache->lock);
    for (uint64_t capacity = cache->capacity;
         !cache->words && capacity * TABLE_BLOCK_BYTES >= LEAST_BYTES; capacity /= SHRINKING) {
        cache->words = pages_new(capacity * TABLE_BLOCK_BYTES);
        cache->capacity = capacity;
        cache->latest = capacity; // so that ticket 0 has expired
    }
    bool has_memory = cache->words != NULL;
    mutex_unlock(&cache->lock);
    return has_memory || FAIL(error, "out of memory for the cache of the endgame tables");
}

static void cache_store(BlockCache *cache, CacheTicket *ticket, const uint64_t words[BLOCK_WORDS]) {
    mutex_lock(&cache->lock);
    uint64_t number = ++cache->latest;
    _Atomic uint64_t *place = cache->words + (number & (cache->capacity - 1)) * BLOCK_WORDS;
    // A reader that sees one of these words sees the new `latest` too.
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        atomic_store_explicit(&place[i], words[i], memory_order_release);
    }
    atomic_store_explicit(ticket, number, memory_order_release);
    mutex_unlock(&cache->lock);
}

// Whether a capture leads from this ending to one outside the set, which is then `lacking`.
static bool lacks_successor(const EndingSet *set, const Ending *ending, Ending *lacking) {
    EndingSuccessors successors;
    ending_find_successors(ending, &successors);
    for (int i = 0; i < successors.count; i++) {
        *lacking = successors.endings[i];
        if (lacking->count < ending->count && !ending_set_has(set, lacking)) {
            return true;
        }
    }
    return false;
}

// Goes by the number of men, so that an ending's successors are settled before it. With NULL, all
// endings are allowed.
static void find_covered(Tablebase *tablebase, const Ending *endings, Metric metric,
                         const EndingSet *allowed) {
    EndingSet *covered = &tablebase->covered[metric];
    int *men = &tablebase->complete_men[metric];
    *covered = (EndingSet){0};
    *men = MAX_TABLE_MEN;
    for (const Ending *ending = endings; ending < endings + ALL_ENDINGS; ending++) {
        if (ending_set_has(&tablebase->found[metric], ending) &&
            (!allowed || ending_set_has(allowed, ending)) &&
            (ending->count - 1 <= *men || !lacks_successor(covered, ending, &(Ending){0}))) {
            ending_set_add(covered, ending);
            tablebase->most_men = max_int(tablebase->most_men, ending->count);
        } else {
            *men = min_int(*men, ending->count - 1);
        }
    }
}

void tablebase_restrict(Tablebase *tablebase, const EndingSet *allowed) {
    Ending endings[ALL_ENDINGS];
    endings_list(endings);
    tablebase->most_men = 0;
    find_covered(tablebase, endings, METRIC_DTZ, allowed);
    find_covered(tablebase, endings, METRIC_DTW, &tablebase->covered[METRIC_DTZ]);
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
    tablebase->cache.lock = NEW_MUTEX;
    tablebase->probe = SIMD_CHOOSE(probe_board);
    table_files_list(directory, tablebase->found);
    tablebase_restrict(tablebase, NULL);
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
        for (int number = 0; number < ENDING_NUMBERS; number++) {
            close_table(tablebase->open[METRIC_DTZ][number]);
            close_table(tablebase->open[METRIC_DTW][number]);
        }
        pages_free(tablebase->cache.words, tablebase->cache.capacity * TABLE_BLOCK_BYTES);
        free(tablebase->directory);
        free(tablebase);
    }
}

const EndingSet *tablebase_endings(const Tablebase *tablebase) {
    static const EndingSet NONE;
    return tablebase ? &tablebase->covered[METRIC_DTZ] : &NONE;
}

int tablebase_most_men(const Tablebase *tablebase) {
    return tablebase ? tablebase->most_men : 0;
}

static int complete_men(const Tablebase *tablebase, Metric metric) {
    int men = tablebase ? tablebase->complete_men[metric] : 0;
    return men < MIN_TABLE_MEN ? 0 : men;
}

int tablebase_complete_men(const Tablebase *tablebase) {
    return complete_men(tablebase, METRIC_DTZ);
}

int tablebase_complete_dtw_men(const Tablebase *tablebase) {
    return complete_men(tablebase, METRIC_DTW);
}

// Where a side has no men, no table is needed.
static bool covers(const Tablebase *tablebase, const LosingBoard *board, Metric metric) {
    int men = bb_count(losing_occupied(board));
    if (men > tablebase->most_men) {
        return false;
    }
    if (men <= tablebase->complete_men[metric] || !board->men.colors[WHITE] ||
        !board->men.colors[BLACK]) {
        return true;
    }
    Ending ending = ending_of_board(board);
    return ending_set_has(&tablebase->covered[metric], &ending);
}

bool tablebase_covers(const Tablebase *tablebase, const LosingBoard *board) {
    return tablebase && covers(tablebase, board, METRIC_DTZ);
}

bool tablebase_has_some_dtw(const Tablebase *tablebase) {
    return tablebase && !ending_set_includes(&(EndingSet){0}, &tablebase->covered[METRIC_DTW]);
}

bool tablebase_has_all_dtw(const Tablebase *tablebase) {
    return !tablebase ||
           ending_set_includes(&tablebase->covered[METRIC_DTW], tablebase_endings(tablebase));
}

// A set that is mostly there was meant to be whole.
static bool check_no_gap(const Tablebase *tablebase, Error *error) {
    int men = tablebase->complete_men[METRIC_DTZ] + 1;
    Ending endings[ALL_ENDINGS];
    endings_list(endings);
    const Ending *missing = NULL;
    int surplus = 0;
    for (int i = 0; men <= USUAL_TABLE_MEN && endings[i].count <= men; i++) {
        bool is_there = ending_set_has(tablebase_endings(tablebase), &endings[i]);
        surplus += endings[i].count < men ? 0 : is_there ? 1 : -1;
        missing = missing || is_there ? missing : &endings[i];
    }
    return surplus <= 0 || !missing ||
           FAIL(error, "%.300s is missing; \"tremolo tables build --men %d\" completes the set",
                table_path(tablebase->directory, missing, METRIC_DTZ).text, men);
}

// What the smallest unusable table lacks has no file, as it would be unusable too, and smaller.
bool tablebase_check_usable(const Tablebase *tablebase, Error *error) {
    const EndingSet *covered = tablebase_endings(tablebase);
    Ending unusable;
    Ending missing;
    if (ending_set_lacks(covered, &tablebase->found[METRIC_DTZ], &unusable) &&
        lacks_successor(covered, &unusable, &missing)) {
        return FAIL(error,
                    "%.300s is missing, so no table whose captures lead there is used, such as %s",
                    table_path(tablebase->directory, &missing, METRIC_DTZ).text,
                    ending_name(&unusable).text);
    }
    return check_no_gap(tablebase, error);
}

bool tablebase_probe(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                     Error *error) {
    if (!board->men.colors[WHITE] || !board->men.colors[BLACK]) {
        *value = (TablebaseValue){board->men.colors[board->side] ? WDL_LOSS : WDL_WIN};
        return true;
    }
    int men = bb_count(losing_occupied(board));
    if (men > MAX_TABLE_MEN) {
        return FAIL(error, "the position has %d men, and tables have at most %d", men,
                    MAX_TABLE_MEN);
    }
    TableEntry entry;
    if (!tablebase->probe(tablebase, board, METRIC_DTZ, &entry, error)) {
        return false;
    }
    *value = value_of_entry(entry);
    return true;
}

bool tablebase_probe_dtw(Tablebase *tablebase, const LosingBoard *board, int *dtw, Error *error) {
    bool is_over = !board->men.colors[WHITE] || !board->men.colors[BLACK];
    TableEntry entry = is_over ? ENTRY_WON : ENTRY_DRAW;
    bool is_read = is_over || !covers(tablebase, board, METRIC_DTW) ||
                   tablebase->probe(tablebase, board, METRIC_DTW, &entry, error);
    *dtw = dtw_of_entry(entry);
    return is_read;
}

OpenTable *probe_open_table(Tablebase *tablebase, const Ending *ending, Metric metric,
                            Error *error) {
    TableFile file;
    if (!table_file_open(&file, tablebase->directory, ending, metric, error)) {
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
    if (atomic_compare_exchange_strong(&tablebase->open[metric][ending_number(ending)], &earlier,
                                       table)) {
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

static bool rank_moves(Tablebase *tablebase, const LosingBoard *board, bool skips_uncovered,
                       TablebaseMoves *ranked, Error *error) {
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
        if (skips_uncovered && !tablebase_covers(tablebase, &next)) {
            continue;
        }
        TablebaseValue after;
        int dtw = NO_DTW;
        if (!tablebase_probe(tablebase, &next, &after, error) ||
            (after.wdl != WDL_DRAW && !tablebase_probe_dtw(tablebase, &next, &dtw, error))) {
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
        ranked->moves[place] = (TablebaseMove){legal.moves[i], value, dtw_before_move(dtw)};
    }
    return true;
}

bool tablebase_rank_moves(Tablebase *tablebase, const LosingBoard *board, TablebaseMoves *ranked,
                          Error *error) {
    return rank_moves(tablebase, board, false, ranked, error);
}

bool tablebase_rank_covered_moves(Tablebase *tablebase, const LosingBoard *board,
                                  TablebaseMoves *ranked, Error *error) {
    return rank_moves(tablebase, board, true, ranked, error);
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
