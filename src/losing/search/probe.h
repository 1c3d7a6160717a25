// A proof-number search, for the long forced lines that lie beyond the alpha-beta search's depth.
// What it proves goes into the transposition table.
#pragma once

#include "losing/search/alphabeta.h"

enum { MAX_PROBE_NODES = 1 << 20 };

// The two numbers estimate the work to show that the side to move gets its way, and that it does
// not.
typedef struct ProbeNode {
    uint32_t phi;
    uint32_t delta;
    uint32_t first_child; // 0 until it is expanded
    LosingMove move;
    uint16_t count; // of its children; of the plies to the end, once the attacker's win is proved
} ProbeNode;

typedef struct Probe {
    SearchThread *thread;
    ProbeNode *nodes; // MAX_PROBE_NODES of them
    uint32_t limit;
    uint32_t used;
    Color attacker;
    LosingMove winning_move;
} Probe;

// Tries to prove that the side to move wins from the tree's node at `ply`, with at most `limit`
// nodes. Returns the score, or 0.
SIMD_DECLARE(int, probe_for_win, Probe *probe, int ply);
