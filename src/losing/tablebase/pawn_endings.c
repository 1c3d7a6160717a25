// Solves an ending of pawns alone. Every move in it zeroes the clock and none can be taken back, so
// a forward search with memoisation is enough. The table's `needed` bits say which positions are
// solved so far.
#include "losing/tablebase/generator.h"
#include "losing/tablebase/group.h"
#include "losing/tablebase/probe.h"

typedef struct PawnSearch {
    RawTable *table;
    Tablebase *tablebase;
    Error *error;
} PawnSearch;

static bool find_entry(const PawnSearch *search, const LosingBoard *board, TableEntry *entry);

static bool search_moves(const PawnSearch *search, const LosingBoard *board, TableEntry *best) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    *best = moves.count ? ENTRY_QUICKEST_LOSS : ENTRY_WON;
    for (int i = 0; i < moves.count && *best != ENTRY_QUICKEST_WIN; i++) {
        LosingBoard after = losing_board_after(board, moves.moves[i]);
        TableEntry reply;
        if (!find_entry(search, &after, &reply)) {
            return false;
        }
        TableEntry entry = entry_before_zeroing(search->table->metric, reply);
        *best = entry_order(entry) > entry_order(*best) ? entry : *best;
    }
    return *best <= MAX_DTW_ENTRY ||
           FAIL(search->error, "a win in %s is too long for the generator",
                ending_name(&search->table->ending).text);
}

static bool has_capture(const LosingBoard *board) {
    PawnTargets captures = losing_pawn_captures(board);
    return captures.first || captures.second;
}

static bool find_entry(const PawnSearch *search, const LosingBoard *board, TableEntry *entry) {
    RawTable *table = search->table;
    if (board->men.pawns != losing_occupied(board) || has_capture(board)) {
        return search->tablebase->probe(search->tablebase, board, table->metric, entry,
                                        search->error);
    }
    Placement placement = placement_of(board);
    placement_normalise(&placement);
    size_t index = index_in_table(&placement);
    uint8_t *stored = &table->entries[index / 64].of[index % 64];
    Bitboard position = bb_of((int)(index % 64));
    *entry = *stored;
    if (!(table->needed[index / 64] & position) && !search_moves(search, board, entry)) {
        return false;
    }
    table->needed[index / 64] |= position;
    *stored = (uint8_t)*entry;
    return true;
}

// With the most advanced pawns first the search stays shallow, so its promotions pass through their
// tables in order, and seldom miss the block cache.
void pawn_ending_solve(Generator *gen, Tablebase *tablebase) {
    PawnSearch search = {&gen->table, tablebase, gen->error};
    const Ending *ending = &gen->table.ending;
    memset(gen->table.needed, 0, table_entries(ending) / 64 * sizeof *gen->table.needed);
    for (size_t place = 0; place < index_groups(ending) && generator_goes_on(gen, place); place++) {
        size_t group = index_group_in_pawn_order(ending, place);
        for (Bitboard positions = index_used_positions(ending, group); positions;) {
            size_t index = group * 64 + (size_t)bb_pop(&positions);
            for (int side = 0; side < ending_stored_sides(ending) && !gen->has_ended; side++) {
                LosingBoard board = index_board(ending, (Color)side, index);
                generator_fail(gen, has_capture(&board) ||
                                        find_entry(&search, &board, &(TableEntry){0}));
            }
        }
    }
}
