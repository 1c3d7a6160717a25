#include "losing/tablebase/probe.h"

// Reads the stored entry of a position in which both sides have men, and the mover has no capture.
ALWAYS_INLINE bool read_entry(Tablebase *tablebase, Placement placement, int count, Metric metric,
                              TableEntry *entry, Error *error) {
    placement.ending.count = count;
    placement_normalise(&placement);
    Ending ending = placement.ending;
    OpenTable *table = tablebase->open[metric][ending_number(&placement.ending)];
    if (!table && !(table = probe_open_table(tablebase, &ending, metric, error))) {
        return false;
    }
    size_t byte = index_in_table(&placement) * table->entry_bytes;
    uint64_t word;
    if (!cache_read(&tablebase->cache, &table->tickets[byte / TABLE_BLOCK_BYTES],
                    byte / sizeof word % BLOCK_WORDS, &word) &&
        !probe_load_block(tablebase, table, byte, &word, error)) {
        return false;
    }
    *entry =
        (TableEntry)(word >> byte % sizeof word * 8) & (table->entry_bytes == 1 ? 0xff : 0xffff);
    return true;
}

// The same, with the loops over the men unrolled.
static bool read_entry_unrolled(Tablebase *tablebase, const LosingBoard *board, Metric metric,
                                TableEntry *entry, Error *error) {
    _Static_assert(MAX_TABLE_MEN == 5, "each number of men has a case");
    Placement placement = placement_of(board);
    switch (placement.ending.count) {
    case 2:
        return read_entry(tablebase, placement, 2, metric, entry, error);
    case 3:
        return read_entry(tablebase, placement, 3, metric, entry, error);
    case 4:
        return read_entry(tablebase, placement, 4, metric, entry, error);
    default:
        return read_entry(tablebase, placement, 5, metric, entry, error);
    }
}

// Positions with a capture are not stored: each capture leads to a smaller ending.
static bool probe_captures(Tablebase *tablebase, const LosingBoard *board, Bitboard reached,
                           Metric metric, TableEntry *best, Error *error) {
    LosingMoves captures;
    losing_list_reached(board, reached, BB_ALL, &captures);
    *best = ENTRY_QUICKEST_LOSS;
    for (int i = 0; i < captures.count && *best != ENTRY_QUICKEST_WIN; i++) {
        LosingBoard after;
        TableEntry reply;
        losing_board_play(board, captures.moves[i], &after);
        if (!SIMD_NAME(probe_board)(tablebase, &after, metric, &reply, error)) {
            return false;
        }
        TableEntry entry = entry_before_zeroing(metric, reply);
        *best = entry_order(entry) > entry_order(*best) ? entry : *best;
    }
    return true;
}

bool SIMD_NAME(probe_board)(Tablebase *tablebase, const LosingBoard *board, Metric metric,
                            TableEntry *entry, Error *error) {
    if (!board->men.colors[board->side]) {
        *entry = ENTRY_WON;
        return true;
    }
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets pawn_captures = losing_pawn_captures(board);
    bool has_capture = (reached & board->men.colors[opponent_of(board->side)]) |
                       pawn_captures.first | pawn_captures.second;
    return has_capture ? probe_captures(tablebase, board, reached, metric, entry, error)
                       : read_entry_unrolled(tablebase, board, metric, entry, error);
}
