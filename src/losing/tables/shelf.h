// What a Tables holds, and the look-up of a stored cell.
#pragma once

#include "losing/tables/cache.h"
#include "losing/tables/value.h"

typedef struct OpenTable {
    TableFile file;
    size_t cell_bytes;
    Ticket tickets[]; // by block
} OpenTable;

struct Tables {
    bool (*probe)(Tables *tables, const LosingBoard *board, TableValue *value, Error *error);
    BlockCache cache;
    char *directory;
    int men;
    uint16_t numbers[ENDING_KEY_COUNT];    // by key
    OpenTable *_Atomic open[ENDING_COUNT]; // by number
};

SIMD_DECLARE(bool, shelf_probe, Tables *tables, const LosingBoard *board, TableValue *value,
             Error *error);

// The slow halves of shelf_cell.
OpenTable *shelf_open(Tables *tables, const Ending *ending, Error *error);
bool shelf_fetch(Tables *tables, OpenTable *table, size_t byte, uint64_t *word, Error *error);

// For a position in which both sides have men, and the mover has no capture.
ALWAYS_INLINE bool shelf_cell(Tables *tables, Placement placement, Cell *cell, Error *error) {
    placement_normalise(&placement);
    const Ending *ending = &placement.ending;
    OpenTable *table = tables->open[tables->numbers[ending_key(ending)]];
    if (!table && !(table = shelf_open(tables, ending, error))) {
        return false;
    }
    size_t index = placement.side * index_rows(ending) * 64 + index_of(&placement);
    size_t byte = index * table->cell_bytes;
    uint64_t word;
    if (!cache_read(&tables->cache, &table->tickets[byte / TABLE_BLOCK_BYTES],
                    byte / sizeof word % BLOCK_WORDS, &word) &&
        !shelf_fetch(tables, table, byte, &word, error)) {
        return false;
    }
    *cell = (Cell)(word >> byte % sizeof word * 8) & (table->cell_bytes == 1 ? 0xff : 0xffff);
    return true;
}

// The same, with the loops over the men unrolled.
ALWAYS_INLINE bool shelf_cell_unrolled(Tables *tables, Placement placement, Cell *cell,
                                       Error *error) {
    switch (placement.ending.count) {
    case 2:
        placement.ending.count = 2;
        return shelf_cell(tables, placement, cell, error);
    case 3:
        placement.ending.count = 3;
        return shelf_cell(tables, placement, cell, error);
    default:
        placement.ending.count = MAX_TABLE_MEN;
        return shelf_cell(tables, placement, cell, error);
    }
}
