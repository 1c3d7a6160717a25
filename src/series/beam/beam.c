#include "series/beam/beam.h"

#include <limits.h>
#include <string.h>

enum { PROSPECTS_PER_NODE = 3, SPARE_PROSPECTS = 4, SEEN_PER_NODE = 64, MIN_SEEN = 2048 };

void beam_free(Beam *beam) {
    free(beam->nodes);
    free(beam->prospects);
    free(beam->seen);
    *beam = (Beam){.max_nodes = beam->max_nodes};
}

// The contents need not be kept. New memory is zeroed, so that a search depends on nothing stray.
static void *provide(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return items;
    }
    free(items);
    items = calloc(needed, item_size);
    *capacity = items ? needed : 0;
    return items;
}

bool beam_start(Beam *beam, const SeriesBoard *start, int width, int moves) {
    beam->width = min_int(width, beam_max_width(beam, moves));
    beam->layer_size = beam->width * PROSPECTS_PER_NODE + SPARE_PROSPECTS;
    beam->seen_size = max_int(MIN_SEEN, beam->width * SEEN_PER_NODE);
    beam->nodes = provide(beam->nodes, &beam->node_capacity,
                          (size_t)beam->width * (size_t)moves + 1, sizeof *beam->nodes);
    beam->prospects = provide(beam->prospects, &beam->prospect_capacity,
                              (size_t)beam->layer_size * BEAM_LAYERS, sizeof *beam->prospects);
    beam->seen =
        provide(beam->seen, &beam->seen_capacity, (size_t)beam->seen_size, sizeof *beam->seen);
    if (!beam->nodes || !beam->prospects || !beam->seen) {
        return false;
    }
    memset(beam->counts, 0, sizeof beam->counts);
    beam->salt++; // makes the older entries meaningless without clearing them
    beam->length = 0;
    beam->nodes[0] = (BeamNode){.board = *start};
    beam->node_count = 1;
    return true;
}

static int layer_after(const Beam *beam, int moves) {
    return (beam->length + moves) % BEAM_LAYERS;
}

static Prospect *heap_of(const Beam *beam, int layer) {
    return &beam->prospects[layer * beam->layer_size];
}

int beam_bar(const Beam *beam, int stride_count) {
    int layer = layer_after(beam, stride_count);
    return beam->counts[layer] < beam->layer_size ? INT_MAX : heap_of(beam, layer)[0].cost;
}

// Puts a prospect in the place of the worst one, among `count`.
static void replace_top(Prospect *heap, int count, const Prospect *prospect) {
    int hole = 0;
    for (int below = 1; below < count; hole = below, below = 2 * hole + 1) {
        below += below + 1 < count && heap[below + 1].cost > heap[below].cost;
        if (heap[below].cost <= prospect->cost) {
            break;
        }
        heap[hole] = heap[below];
    }
    heap[hole] = *prospect;
}

static void insert(Prospect *heap, int count, const Prospect *prospect) {
    int hole = count;
    for (; hole > 0 && heap[(hole - 1) / 2].cost < prospect->cost; hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = *prospect;
}

void beam_offer(Beam *beam, const Prospect *prospect) {
    int layer = layer_after(beam, prospect->stride.count);
    Prospect *heap = heap_of(beam, layer);
    if (beam->counts[layer] < beam->layer_size) {
        insert(heap, beam->counts[layer]++, prospect);
    } else if (prospect->cost < heap[0].cost) {
        replace_top(heap, beam->layer_size, prospect);
    }
}

// Unlike qsort, this orders equal costs in the same way on every machine.
static void sort_heap(Prospect *heap, int count) {
    for (int last = count - 1; last > 0; last--) {
        Prospect moved = heap[last];
        heap[last] = heap[0];
        replace_top(heap, last, &moved);
    }
}

static void spread_families(const Beam *beam, Prospect *sorted, int count) {
    enum { FAMILY_SLOTS = 256 };
    uint16_t sizes[FAMILY_SLOTS] = {0};
    for (int i = 0; i < count; i++) {
        Prospect prospect = sorted[i];
        prospect.cost +=
            beam->rivalry * sizes[random_mix(prospect.family) % FAMILY_SLOTS]++ / beam->width;
        insert(sorted, i, &prospect);
    }
    sort_heap(sorted, count);
}

const Prospect *beam_next_layer(Beam *beam, int *count) {
    beam->length++;
    int layer = layer_after(beam, 0);
    Prospect *prospects = heap_of(beam, layer);
    *count = beam->counts[layer];
    beam->counts[layer] = 0;
    sort_heap(prospects, *count);
    if (beam->width > 1) {
        spread_families(beam, prospects, *count);
    }
    return prospects;
}

uint32_t beam_admit(Beam *beam, const Prospect *prospect, const SeriesBoard *board) {
    beam->nodes[beam->node_count] = (BeamNode){*board, *prospect, beam->length};
    return (uint32_t)beam->node_count++;
}

int beam_trace(const Beam *beam, uint32_t node, Move *moves) {
    for (const BeamNode *at = &beam->nodes[node]; at->length > 0;
         at = &beam->nodes[at->origin.parent]) {
        const Stride *stride = &at->origin.stride;
        memcpy(moves + at->length - stride->count, stride->moves, stride->count * sizeof(Move));
    }
    return beam->nodes[node].length;
}
