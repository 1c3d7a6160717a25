// Beam search with macro-moves, and with a penalty on similar children as in diverse beam search.
//
// A layer holds the positions after the same number of moves, and only those compete. As a step
// takes up to MAX_TRAVEL moves, that many layers ahead are filled at once, in a ring of bounded
// heaps. Nodes are kept until the next start, so that any node's line can be traced.
#include "series/beam/beam.h"

#include <limits.h>
#include <string.h>

enum { CHILDREN_PER_NODE = 3, SPARE_CHILDREN = 4, SEEN_PER_NODE = 64, MIN_SEEN = 2048 };

void beam_free(Beam *beam) {
    free(beam->nodes);
    free(beam->children);
    free(beam->seen);
    *beam = (Beam){.max_nodes = beam->max_nodes};
}

// The contents need not be kept. New memory is zeroed, so that a search depends on nothing stray.
static void *reserve_zeroed(void *items, size_t *capacity, size_t needed, size_t item_size) {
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
    beam->layer_size = beam->width * CHILDREN_PER_NODE + SPARE_CHILDREN;
    beam->seen_size = max_int(MIN_SEEN, beam->width * SEEN_PER_NODE);
    beam->nodes = reserve_zeroed(beam->nodes, &beam->node_capacity,
                                 (size_t)beam->width * (size_t)moves + 1, sizeof *beam->nodes);
    beam->children = reserve_zeroed(beam->children, &beam->child_capacity,
                                    (size_t)beam->layer_size * BEAM_LAYERS, sizeof *beam->children);
    beam->seen = reserve_zeroed(beam->seen, &beam->seen_capacity, (size_t)beam->seen_size,
                                sizeof *beam->seen);
    if (!beam->nodes || !beam->children || !beam->seen) {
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

static BeamChild *heap_of(const Beam *beam, int layer) {
    return &beam->children[layer * beam->layer_size];
}

int beam_cutoff(const Beam *beam, int moves) {
    int layer = layer_after(beam, moves);
    return beam->counts[layer] < beam->layer_size ? INT_MAX : heap_of(beam, layer)[0].cost;
}

// Replaces the worst child in a heap of `count`.
static void replace_top(BeamChild *heap, int count, const BeamChild *child) {
    int hole = 0;
    for (int below = 1; below < count; hole = below, below = 2 * hole + 1) {
        below += below + 1 < count && heap[below + 1].cost > heap[below].cost;
        if (heap[below].cost <= child->cost) {
            break;
        }
        heap[hole] = heap[below];
    }
    heap[hole] = *child;
}

static void heap_insert(BeamChild *heap, int count, const BeamChild *child) {
    int hole = count;
    for (; hole > 0 && heap[(hole - 1) / 2].cost < child->cost; hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = *child;
}

void beam_offer(Beam *beam, const BeamChild *child) {
    int layer = layer_after(beam, child->macro.count);
    BeamChild *heap = heap_of(beam, layer);
    if (beam->counts[layer] < beam->layer_size) {
        heap_insert(heap, beam->counts[layer]++, child);
    } else if (child->cost < heap[0].cost) {
        replace_top(heap, beam->layer_size, child);
    }
}

// Unlike qsort, this orders equal costs in the same way on every machine.
static void sort_heap(BeamChild *heap, int count) {
    for (int last = count - 1; last > 0; last--) {
        BeamChild moved = heap[last];
        heap[last] = heap[0];
        replace_top(heap, last, &moved);
    }
}

// Adds the diversity penalty to each child, and sorts them again.
static void penalise_groups(const Beam *beam, BeamChild *sorted, int count) {
    enum { GROUP_SLOTS = 256 };
    uint16_t sizes[GROUP_SLOTS] = {0};
    for (int i = 0; i < count; i++) {
        BeamChild child = sorted[i];
        child.cost +=
            beam->diversity * sizes[random_mix(child.group) % GROUP_SLOTS]++ / beam->width;
        heap_insert(sorted, i, &child);
    }
    sort_heap(sorted, count);
}

const BeamChild *beam_next_layer(Beam *beam, int *count) {
    beam->length++;
    int layer = layer_after(beam, 0);
    BeamChild *children = heap_of(beam, layer);
    *count = beam->counts[layer];
    beam->counts[layer] = 0;
    sort_heap(children, *count);
    if (beam->width > 1) {
        penalise_groups(beam, children, *count);
    }
    return children;
}

uint32_t beam_admit(Beam *beam, const BeamChild *child, const SeriesBoard *board) {
    beam->nodes[beam->node_count] = (BeamNode){*board, *child, beam->length};
    return (uint32_t)beam->node_count++;
}

int beam_trace(const Beam *beam, uint32_t node, Move *moves) {
    for (const BeamNode *at = &beam->nodes[node]; at->length > 0;
         at = &beam->nodes[at->origin.parent]) {
        const MacroMove *macro = &at->origin.macro;
        memcpy(moves + at->length - macro->count, macro->moves, macro->count * sizeof(Move));
    }
    return beam->nodes[node].length;
}
