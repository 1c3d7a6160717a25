// The layers of an ending, and their cache. A layer is the table of the positions that the attacker
// wins within so many series, and follows from the layer of one series fewer.
#pragma once

#include "series/ending/ending.h"
#include "series/ending/passes.h"

// The series that lead from one layer to the next.
typedef struct LayerLengths {
    int attack; // moves of the attacker
    int reply;  // and then of the lone king
} LayerLengths;

struct EndingLayer {
    EndingLayer *older;   // in the cache, by last use
    XXH128_hash_t source; // the `content` of the layer that it follows from
    XXH128_hash_t content;
    LayerLengths lengths;
    LayerLengths settled; // from these on, series of the same parity give the same table
    size_t bytes;
    uint64_t *wins;
};

// Where the attacker wins against one square of the lone king, by the moves that are left: a bit
// for each placing. A zeroed one with `lone_king` set may be filled. The caller frees `bits`.
typedef struct SeriesTrace {
    Square lone_king;
    int count; // with more moves left, the last two repeat
    uint64_t *bits;
    size_t capacity;
} SeriesTrace;

// The work on one material. A zeroed one with the first three set may be used.
typedef struct LayerBuilder {
    EndingCache *cache;
    const EndingMaterial *material;
    Budget *budget;
    bool lacks_memory; // the budget is then spent too
    uint64_t *spare;
    uint64_t *mates; // where early checks must mate
} LayerBuilder;

// Whether the cache may hold the tables that building a layer takes.
bool layers_fit(const EndingCache *cache, const EndingMaterial *material);

void layer_builder_free(LayerBuilder *builder);

// The layer after `source`, which is NULL for the first, from the cache or else built. A layer
// lasts until the next call that does not have it as its source. NULL if the budget is spent.
const EndingLayer *layer_after(LayerBuilder *builder, const EndingLayer *source,
                               LayerLengths lengths, SeriesTrace *trace);

// As above, but NULL unless it is in the cache.
const EndingLayer *layer_recall(LayerBuilder *builder, const EndingLayer *source,
                                LayerLengths lengths);

// Whether the attacker wins, having just moved to the placing.
static inline bool trace_wins(const SeriesTrace *trace, const EndingMaterial *material,
                              Placing placing, int moves_left) {
    int last = trace->count - 1;
    int step = moves_left <= last ? moves_left : last - (moves_left - last) % 2;
    size_t index = (size_t)step * material->band_words + material_index(material, placing);
    return trace->bits[index / 64] >> index % 64 & 1;
}
