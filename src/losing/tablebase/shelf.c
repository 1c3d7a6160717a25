#include "losing/tablebase/shelf.h"

#include <unistd.h>

static void take_stock(Tablebase *tablebase) {
    Ending endings[ENDING_COUNT];
    endings_list(endings);
    tablebase->men = MAX_TABLEBASE_MEN;
    for (int number = 0; number < ENDING_COUNT; number++) {
        const Ending *ending = &endings[number];
        tablebase->numbers[ending_key(ending)] = (uint16_t)number;
        if (ending->count <= tablebase->men &&
            access(table_path(tablebase->directory, ending).text, F_OK) != 0) {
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
    cache_init(&tablebase->cache, cache_mb);
    tablebase->probe = SIMD_CHOOSE(shelf_probe);
    take_stock(tablebase);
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
        cache_free(&tablebase->cache);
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
            bool is_there = access(table_path(tablebase->directory, ending).text, F_OK) == 0;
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

OpenTable *shelf_open(Tablebase *tablebase, const Ending *ending, Error *error) {
    TableFile file;
    if (!table_file_open(&file, tablebase->directory, ending, error)) {
        return NULL;
    }
    if (!cache_allocate(&tablebase->cache, error)) {
        table_file_close(&file);
        return NULL;
    }
    OpenTable *table = calloc(1, sizeof *table + file.header->block_count * sizeof(Ticket));
    if (!table) {
        table_file_close(&file);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    table->file = file;
    table->cell_bytes = file.header->cell_bytes;
    OpenTable *earlier = NULL;
    if (atomic_compare_exchange_strong(&tablebase->open[tablebase->numbers[ending_key(ending)]],
                                       &earlier, table)) {
        return table;
    }
    close_table(table);
    return earlier;
}

bool shelf_fetch(Tablebase *tablebase, OpenTable *table, size_t byte, uint64_t *word,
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
