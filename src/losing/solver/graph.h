// Df-pn's transposition table: the positions that are being searched, each with the proof numbers
// after its moves. Nodes are found by key and never point to one another, so any of them may be
// thrown away, and a search needs to look up only the move that it follows. Threads find and add
// nodes without locks. When memory is full, those with the smallest subtrees go (SmallTreeGC).
#pragma once

#include <math.h>

#include "losing/solver/wins.h"

// The work that is thought to remain before the side to move succeeds (phi) or fails (delta). The
// attacker succeeds by winning, and the defender by any other end. So where the attacker moves, phi
// is the proof number and delta the disproof number. Once either is 0, the other is infinite.
typedef struct ProofNumbers {
    float phi;
    float delta;
} ProofNumbers;

#define SUCCESS ((ProofNumbers){0, INFINITY})
#define FAILURE ((ProofNumbers){INFINITY, 0})
#define LARGEST_NUMBER 1e30F

// Unlike fminf and fmaxf, these are single instructions.
static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline bool numbers_are_settled(ProofNumbers numbers) {
    return numbers.phi == 0 || numbers.delta == 0;
}

static inline bool numbers_reach(ProofNumbers numbers, ProofNumbers thresholds) {
    return numbers.phi >= thresholds.phi || numbers.delta >= thresholds.delta;
}

// For numbers from outside. Packing may have rounded them past the largest.
static inline bool numbers_are_possible(ProofNumbers numbers) {
    float a = numbers.phi;
    float b = numbers.delta;
    if (a == INFINITY || b == INFINITY) {
        return numbers_are_settled(numbers) && !signbit(a) && !signbit(b);
    }
    return a > 0 && b > 0 && larger(a, b) <= 2 * LARGEST_NUMBER;
}

// The same numbers, as the other side sees them.
static inline ProofNumbers numbers_swapped(ProofNumbers numbers) {
    return (ProofNumbers){numbers.delta, numbers.phi};
}

// A move and the proof numbers after it, in one word that threads change atomically. From the top:
// delta, phi, whether the move is untried, the threads that are at work below, and the move. A
// number is the upper part of a float, so numbers compare as integers, and adding to one multiplies
// it.
typedef uint64_t Edge;

enum {
    EDGE_MOVE_BITS = 15,
    EDGE_VISITOR = 1 << EDGE_MOVE_BITS,
    MAX_EDGE_VISITORS = 15,
    EDGE_UNTRIED = 1 << 19,
    EDGE_NUMBERS_SHIFT = 20,
    NUMBER_BITS = 22,
    NUMBER_DROPPED_BITS = 31 - NUMBER_BITS,
    NUMBER_DOUBLED = 1 << (23 - NUMBER_DROPPED_BITS),
};

// Rounds up, so that a number that has passed a threshold stays past it.
static inline uint32_t number_pack(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits + (1U << NUMBER_DROPPED_BITS) - 1) >> NUMBER_DROPPED_BITS;
}

static inline float number_unpack(uint32_t packed) {
    uint32_t bits = packed << NUMBER_DROPPED_BITS;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline Edge edge_with(Edge edge, ProofNumbers numbers) {
    uint64_t both = (uint64_t)number_pack(numbers.delta) << NUMBER_BITS | number_pack(numbers.phi);
    return both << EDGE_NUMBERS_SHIFT | (edge & ((1U << EDGE_NUMBERS_SHIFT) - 1));
}

static inline LosingMove edge_move(Edge edge) {
    return edge & (EDGE_VISITOR - 1);
}

static inline uint32_t edge_visitors(Edge edge) {
    return edge >> EDGE_MOVE_BITS & MAX_EDGE_VISITORS;
}

static inline uint32_t edge_packed_delta(Edge edge) {
    return edge >> (EDGE_NUMBERS_SHIFT + NUMBER_BITS);
}

static inline ProofNumbers edge_numbers(Edge edge) {
    return (ProofNumbers){number_unpack(edge >> EDGE_NUMBERS_SHIFT & ((1U << NUMBER_BITS) - 1)),
                          number_unpack(edge_packed_delta(edge))};
}

enum {
    NODE_COUNT_BITS = 10,
    NO_EDGE = (1 << NODE_COUNT_BITS) - 1,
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
    _Atomic size_t node_count; // leaves out those in open arenas
    // Each slot has some bits of a key, and the place of its node.
    _Atomic uint64_t *index;
    size_t slot_count;
    size_t max_slots;
} Graph;

// The stretch of words in which one thread puts its nodes. A zeroed arena is closed.
typedef struct Arena {
    uint64_t *next;
    size_t room;
    size_t node_count;
} Arena;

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
Node *graph_reserve(Graph *graph, Arena *arena, int edge_count);

// Adds a reserved node. Returns it, or the node that another thread has just added under its key.
Node *graph_add(Graph *graph, Arena *arena, Node *node);

bool graph_is_full(const Graph *graph);

void graph_close_arena(Graph *graph, Arena *arena);

// The rest need every arena to be closed, and no other thread to be at work.

// The node after `node`, or the first for NULL. NULL at the end.
Node *graph_next(const Graph *graph, const Node *node);

// Enlarges the index or, if that does not help, throws away the nodes with the least work.
void graph_make_room(Graph *graph);

void graph_clear(Graph *graph);
