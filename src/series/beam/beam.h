// The bookkeeping of a beam search through one series, shared by the mate beam and the series
// generator. They expand the nodes and give the costs.
#pragma once

#include <stddef.h>

#include "series/route/route.h"

enum { BEAM_LAYERS = MAX_TRAVEL + 1 };

// A generated position that waits for a place in the beam. It has no board until it gets one.
typedef struct BeamChild {
    int cost;        // the lower the better
    uint32_t group;  // children of one group penalise each other, which keeps the beam diverse
    uint32_t parent; // a node's index
    MacroMove macro; // the moves from the parent
    int gain;        // for the caller's use
} BeamChild;

typedef struct BeamNode {
    SeriesBoard board;
    BeamChild origin;
    int length; // moves since the start
} BeamNode;

// A zeroed Beam with `max_nodes` set may be started or freed.
typedef struct Beam {
    int max_nodes; // bounds its memory
    int width;
    int diversity; // divided by the width, what each better child of its group adds to a cost
    int length;    // of the layer that is being expanded
    BeamNode *nodes;
    size_t node_count;
    size_t node_capacity;
    BeamChild *children; // a heap for each layer, with the worst on top
    size_t child_capacity;
    int layer_size;
    int counts[BEAM_LAYERS];
    uint64_t *seen; // a lossy hash set of keys, for duplicate detection
    size_t seen_capacity;
    int seen_size;
    uint64_t salt;
} Beam;

// The widest beam that fits for a search of so many moves.
static inline int beam_max_width(const Beam *beam, int moves) {
    return max_int(1, beam->max_nodes / max_int(moves + 1, BEAM_LAYERS));
}

// Makes the start node 0, of a search of at most `moves`. Returns false when memory runs out.
bool beam_start(Beam *beam, const SeriesBoard *start, int width, int moves);

void beam_free(Beam *beam);

// Whether a key is met for the first time in this search, as far as is remembered.
static inline bool beam_is_new(Beam *beam, uint64_t key) {
    uint64_t *slot = &beam->seen[random_scale(key, beam->seen_size)];
    bool is_unseen = *slot != key + beam->salt;
    *slot = key + beam->salt;
    return is_unseen;
}

// The cost at or above which a child that is so many moves from its parent would be rejected.
int beam_cutoff(const Beam *beam, int moves);

// Keeps a child if it is among the best of its layer. Its parent must be in the current layer.
void beam_offer(Beam *beam, const BeamChild *child);

// Goes on to the next layer, and returns its children, best first. They last until the next call.
const BeamChild *beam_next_layer(Beam *beam, int *count);

// The position of a child, whose moves must give no check.
ALWAYS_INLINE SeriesBoard beam_board_of(const Beam *beam, const BeamChild *child) {
    SeriesBoard board = beam->nodes[child->parent].board;
    for (int i = 0; i < child->macro.count; i++) {
        series_play(&board, child->macro.moves[i], false);
    }
    return board;
}

// Makes a child of the current layer a node, and returns its index. A layer admits at most `width`.
uint32_t beam_admit(Beam *beam, const BeamChild *child, const SeriesBoard *board);

// Writes the moves that lead to a node, and returns their number.
int beam_trace(const Beam *beam, uint32_t node, Move *moves);
