#include "losing/tablebase/generator.h"

#include "base/pages.h"

static size_t slice_bytes(const Ending *ending) {
    bool is_retrograde = ending_pawns(ending) < ending->count;
    return is_retrograde ? 2 * retrograde_groups(ending) * RETROGRADE_GROUP_BYTES : 0;
}

// Both sides are solved, even where only one is stored.
static size_t own_bytes(const Ending *ending) {
    return 2 * index_groups(ending) * (sizeof(GroupBytes) + sizeof(Bitboard)) + slice_bytes(ending);
}

// Beside its own arrays, the generator holds one side of a table that a promotion leads to, and the
// views of smaller endings. The compressed table comes after those are closed. Pawns alone need no
// views.
size_t generator_bytes(const Ending *ending) {
    enum { VIEWS = 8, VIEWS_PER_PAWN = 12, SPARE_BYTES = 16 << 20 };
    int pawns = ending_pawns(ending);
    if (pawns == ending->count) {
        return own_bytes(ending) + table_entries(ending) / 8 + SPARE_BYTES;
    }
    size_t side_bytes = index_groups(ending) * sizeof(GroupBytes);
    size_t view_bytes = ((size_t)1 << 6 * (ending->count - 1)) + side_bytes / 64;
    size_t views = VIEWS + VIEWS_PER_PAWN * (size_t)pawns;
    return own_bytes(ending) + (pawns ? side_bytes : 0) + views * view_bytes + SPARE_BYTES;
}

static Bitboard path_of(int from, int to) {
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (tables64.rays[from][direction] & bb_of(to)) {
            return attacks64_ray(from, bb_of(to), direction);
        }
    }
    return bb_of(to);
}

// Memory is kept from table to table, as the system takes long to zero it.
static bool lay_out_memory(Generator *gen, const Ending *ending) {
    if (gen->memory_bytes < own_bytes(ending)) {
        generator_clear(gen);
        if (!(gen->memory = pages_new(own_bytes(ending)))) {
            return FAIL_MEMORY(gen->error);
        }
        gen->memory_bytes = own_bytes(ending);
        for (int move = 0; move < 64 * 64; move++) {
            gen->paths[move / 64][move % 64] = path_of(move / 64, move % 64);
        }
    }
    gen->table.entries = gen->memory;
    gen->slice_memory = gen->table.entries + 2 * index_groups(ending);
    gen->table.needed = (Bitboard *)((char *)gen->slice_memory + slice_bytes(ending));
    memset(gen->slice_memory, 0, slice_bytes(ending));
    return true;
}

bool generator_build(Generator *gen, const Ending *ending, Metric metric, Tablebase *tablebase) {
    if (!lay_out_memory(gen, ending)) {
        return false;
    }
    gen->table.ending = *ending;
    gen->table.metric = metric;
    gen->table.wide_count = 0;
    gen->has_failed = gen->has_ended = false;
    if (ending_pawns(ending) == ending->count) {
        pawn_ending_solve(gen, tablebase);
    } else {
        SIMD_CHOOSE(conversions_score)(gen);
        SIMD_CHOOSE(retrograde_solve)(gen);
        SIMD_CHOOSE(conversions_reset)(gen);
    }
    return gen->has_ended ? !gen->has_failed
                          : raw_table_save(&gen->table, gen->directory, gen->stop, gen->error);
}

void generator_clear(Generator *gen) {
    pages_free(gen->memory, gen->memory_bytes);
    free(gen->table.wide);
    gen->table = (RawTable){0};
    gen->memory = NULL;
    gen->memory_bytes = 0;
}
