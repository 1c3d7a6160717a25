// The positions that are being searched, each with its moves' proof numbers. Nodes are found by key
// and never point to one another, so any of them may be thrown away, and a search needs to look up
// only the move that it follows. Threads find and add nodes without locks.
#pragma once

#include "losing/solver/edge.h"
#include "losing/solver/wins.h"

enum {
    NODE_COUNT_BITS = 10,
    MAX_NODE_WORK = (1 << (32 - NODE_COUNT_BITS)) - 1,
    NODE_HEAD_WORDS = 2,
    INDEX_PLACE_BITS = 38,
};

typedef struct Node {
    uint64_t key; // never 0
    // For the attacker, the win by a proved move; for the defender, that against those proved.
    _Atomic Win win;
    _Atomic uint32_t work_and_count; // the nodes searched below it, and its edges
    _Atomic Edge edges[];
} Node;

typedef struct Graph {
    uint64_t *words; // nodes, with zeros between some
    size_t capacity;
    _Atomic size_t used;
    _Atomic size_t node_count; // leaves out those in open lots
    // Each slot has some bits of a key, and the place of its node.
    _Atomic uint64_t *index;
    size_t slot_count;
    size_t max_slots;
} Graph;

// The stretch of words in which one thread puts its nodes. All zeros is a closed lot.
typedef struct Lot {
    uint64_t *next;
    size_t room;
    size_t node_count;
} Lot;

bool graph_create(Graph *graph, size_t bytes, int threads, Error *error);

void graph_free(Graph *graph);

static inline int node_count(const Node *node) {
    return (int)(atomic_load_explicit(&node->work_and_count, memory_order_relaxed) &
                 ((1U << NODE_COUNT_BITS) - 1));
}

static inline uint32_t node_work(const Node *node) {
    return atomic_load_explicit(&node->work_and_count, memory_order_relaxed) >> NODE_COUNT_BITS;
}

static inline void node_set_work(Node *node, uint64_t work) {
    uint32_t kept = work < MAX_NODE_WORK ? (uint32_t)work : MAX_NODE_WORK;
    atomic_store_explicit(&node->work_and_count, kept << NODE_COUNT_BITS | node_count(node),
                          memory_order_relaxed);
}

static inline size_t node_words(const Node *node) {
    return NODE_HEAD_WORDS + (size_t)node_count(node);
}

static inline _Atomic uint64_t *graph_first_slot(const Graph *graph, uint64_t key) {
    return &graph->index[key_scale(key, graph->slot_count)];
}

static inline _Atomic uint64_t *graph_next_slot(const Graph *graph, _Atomic uint64_t *slot) {
    return slot + 1 == graph->index + graph->slot_count ? graph->index : slot + 1;
}

// The node of a slot's entry if it has this key.
static inline Node *graph_match(const Graph *graph, uint64_t entry, uint64_t key) {
    uint64_t place = entry ^ key << INDEX_PLACE_BITS;
    Node *node = place >> INDEX_PLACE_BITS ? NULL : (Node *)&graph->words[place - 1];
    return node && node->key == key ? node : NULL;
}

static inline Node *graph_find(const Graph *graph, uint64_t key) {
    for (_Atomic uint64_t *slot = graph_first_slot(graph, key);;
         slot = graph_next_slot(graph, slot)) {
        uint64_t entry = atomic_load_explicit(slot, memory_order_acquire);
        Node *node = entry ? graph_match(graph, entry, key) : NULL;
        if (node || !entry) {
            return node;
        }
    }
}

// Room for a node with so many edges, or NULL if the graph is full.
Node *graph_draft(Graph *graph, Lot *lot, int edge_count);

// Adds the draft. Returns it, or the node that another thread has just added under its key.
Node *graph_add(Graph *graph, Lot *lot, Node *draft);

bool graph_is_full(const Graph *graph);

void graph_close_lot(Graph *graph, Lot *lot);

// The rest need every lot to be closed, and no other thread to be at work.

// The node after `node`, or the first for NULL. NULL at the end.
Node *graph_next(const Graph *graph, const Node *node);

// Enlarges the index or, if that does not help, throws away the nodes with the least work.
void graph_make_room(Graph *graph);

void graph_clear(Graph *graph);
