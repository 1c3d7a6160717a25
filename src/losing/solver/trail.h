// The way from the root, through the top of the graph, to a position that is searched elsewhere.
#pragma once

#include "losing/solver/dfpn.h"

// A node with this much work belongs to the top. Lesser ones serve as hints.
enum { TOP_WORK = MAX_NODE_WORK / 2 };

typedef struct Trail {
    DfpnQuery end;
    int length;
    uint16_t edges[MAX_DFPN_DEPTH]; // the one that is taken at each node
} Trail;

// Remembers who last went down each move, and so has what lies below in its hash. A collision only
// misplaces an errand.
enum { FOOTPRINT_SLOTS = 1 << 20 };
typedef struct Footprints {
    uint16_t walkers[FOOTPRINT_SLOTS];
} Footprints;

typedef struct Scout {
    DfpnWorker *worker;
    Footprints *footprints;
    uint16_t walker; // from 1
    bool (*is_free)(const void *context, const DfpnQuery *end);
    const void *context;
} Scout;

typedef enum Scouted { TRAIL_FOUND, TRAIL_BLOCKED, TRAIL_SETTLED } Scouted;

// Finds the most promising free position below the top. If the root turns out to be settled, sets
// its standing instead.
Scouted trail_find(const Scout *scout, const DfpnQuery *root, Trail *trail, DfpnResult *standing);

// Marks the moves of a node as the scout's.
void trail_claim_node(const Scout *scout, const Node *node);

// Gives a node's move the standing after it. One that is settled stays so, unless it is now won.
void trail_note_move(const DfpnQuery *query, Node *node, int index, DfpnResult after);

// Carries the standing at a trail's end back, and returns that of the root.
DfpnResult trail_back_up(DfpnWorker *worker, const DfpnQuery *root, const Trail *trail,
                         DfpnResult end);
