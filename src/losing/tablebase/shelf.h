// What a Tablebase holds, and the look-up of a stored cell.
#pragma once

#include "losing/tablebase/cache.h"
#include "losing/tablebase/value.h"

typedef struct OpenTable {
    TableFile file;
    size_t cell_bytes;
    Ticket tickets[]; // by block
} OpenTable;

struct Tablebase {
    bool (*probe)(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                  Error *error);
    BlockCache cache;
    char *directory;
    int men;
    uint16_t numbers[ENDING_KEY_COUNT];    // by key
    OpenTable *_Atomic open[ENDING_COUNT]; // by number
};

SIMD_DECLARE(bool, shelf_probe, Tablebase *tablebase, const LosingBoard *board,
             TablebaseValue *value, Error *error);

// The slow halves of shelf_cell.
OpenTable *shelf_open(Tablebase *tablebase, const Ending *ending, Error *error);
bool shelf_fetch(Tablebase *tablebase, OpenTable *table, size_t byte, uint64_t *word, Error *error);

// For a position in which both sides have men, and the mover has no capture.
ALWAYS_INLINE bool shelf_cell(Tablebase *tablebase, Placement placement, Cell *cell, Error *error) {
    placement_normalise(&placement);
    const Ending *ending = &placement.ending;
    OpenTable *table = tablebase->open[tablebase->numbers[ending_key(ending)]];
    if (!table && !(table = shelf_open(tablebase, ending, error))) {
        return false;
    }
    size_t index = placement.side * index_rows(ending) * 64 + index_of(&placement);
    size_t byte = index * table->cell_bytes;
    uint64_t word;
    if (!cache_read(&tablebase->cache, &table->tickets[byte / TABLE_BLOCK_BYTES],
                    byte / sizeof word % BLOCK_WORDS, &word) &&
        !shelf_fetch(tablebase, table, byte, &word, error)) {
        return false;
    }
    *cell = (Cell)(word >> byte % sizeof word * 8) & (table->cell_bytes == 1 ? 0xff : 0xffff);
    return true;
}

// The same, with the loops over the men unrolled.
ALWAYS_INLINE bool shelf_cell_unrolled(Tablebase *tablebase, Placement placement, Cell *cell,
                                       Error *error) {
    switch (placement.ending.count) {
    case 2:
        placement.ending.count = 2;
        return shelf_cell(tablebase, placement, cell, error);
    case 3:
        placement.ending.count = 3;
        return shelf_cell(tablebase, placement, cell, error);
    default:
        placement.ending.count = MAX_TABLEBASE_MEN;
        return shelf_cell(tablebase, placement, cell, error);
    }
}
