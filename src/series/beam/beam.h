// A beam search through one series, in strides of one or more moves. Positions compete only with
// those that took as many moves, and one is kept once however it was reached.
#pragma once

#include <stddef.h>

#include "series/route/route.h"

enum { BEAM_LAYERS = MAX_TRAVEL + 1 };

// A position that waits for its turn. The lower its cost, the better.
typedef struct Prospect {
    int cost;
    uint32_t family; // the prospects of one family stand in each other's way, which keeps variety
    uint32_t parent;
    Stride stride;
    int gain; // for the caller
} Prospect;

typedef struct BeamNode {
    SeriesBoard board;
    Prospect origin;
    int length; // moves since the start
} BeamNode;

// All zeros, with `max_nodes` set, is a Beam that may be started or freed.
typedef struct Beam {
    int max_nodes; // bounds its memory
    int width;
    int rivalry; // what each better member of its family adds to a prospect's cost, at width 1
    int length;  // of the layer that is being expanded
    BeamNode *nodes;
    size_t node_count;
    size_t node_capacity;
    Prospect *prospects; // a heap for each layer, with the worst on top
    size_t prospect_capacity;
    int layer_size;
    int counts[BEAM_LAYERS];
    uint64_t *seen;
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

// The cost from which on a prospect with a stride of so many moves is turned away.
int beam_bar(const Beam *beam, int stride_count);

// The prospect's parent must be a node of the current layer.
void beam_offer(Beam *beam, const Prospect *prospect);

// Goes on to the next layer, and gives its prospects, best first. They last until the next call.
const Prospect *beam_next_layer(Beam *beam, int *count);

// The board that a prospect stands for. Its stride must give no check.
ALWAYS_INLINE SeriesBoard beam_board_of(const Beam *beam, const Prospect *prospect) {
    SeriesBoard board = beam->nodes[prospect->parent].board;
    for (int i = 0; i < prospect->stride.count; i++) {
        series_play(&board, prospect->stride.moves[i], false);
    }
    return board;
}

// Makes a prospect of the current layer a node, at most `width` times a layer, and gives its index.
uint32_t beam_admit(Beam *beam, const Prospect *prospect, const SeriesBoard *board);

// Writes the moves that lead to a node, and returns their number.
int beam_trace(const Beam *beam, uint32_t node, Move *moves);
