#include "losing/solver/graph.h"

#include "base/pages.h"

enum {
    ARENA_WORDS = 1024,
    WORDS_PER_SLOT = 6,
    GROWTH = 4,
    FIRST_SLOTS = 8192,
    WORK_CLASSES = 4 * 24,
    PREFETCHED = 16,
};

// The open arenas must not be able to fill the rest of the index.
static size_t least_slots(int threads) {
    return FIRST_SLOTS + (size_t)threads * 2 * ARENA_WORDS;
}

// The smallest size of the series that leads to `max_slots`.
static size_t slots_for(const Graph *graph, size_t wanted) {
    size_t count = graph->max_slots;
    while (count / GROWTH >= wanted) {
        count /= GROWTH;
    }
    return count;
}

bool graph_create(Graph *graph, size_t bytes, int threads, Error *error) {
    size_t slots = bytes / sizeof(uint64_t) / (WORDS_PER_SLOT + 1);
    slots = slots > least_slots(threads) ? slots : least_slots(threads);
    *graph = (Graph){.capacity = slots * WORDS_PER_SLOT, .max_slots = slots};
    graph->slot_count = slots_for(graph, least_slots(threads));
    graph->words = pages_new(graph->capacity * sizeof *graph->words);
    graph->index = pages_new(slots * sizeof *graph->index);
    return (graph->words && graph->index) || FAIL_MEMORY(error);
}

void graph_free(Graph *graph) {
    pages_free(graph->words, graph->capacity * sizeof *graph->words);
    pages_free(graph->index, graph->max_slots * sizeof *graph->index);
}

static size_t node_limit(const Graph *graph) {
    return graph->slot_count / 3 * 2;
}

bool graph_is_full(const Graph *graph) {
    return graph->used + ARENA_WORDS > graph->capacity || graph->node_count >= node_limit(graph);
}

void graph_close_arena(Graph *graph, Arena *arena) {
    if (arena->room) {
        memset(arena->next, 0, arena->room * sizeof *arena->next);
    }
    graph->node_count += arena->node_count;
    *arena = (Arena){0};
}

static bool open_arena(Graph *graph, Arena *arena) {
    graph_close_arena(graph, arena);
    size_t first = graph->used;
    do {
        if (first + ARENA_WORDS > graph->capacity || graph->node_count >= node_limit(graph)) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&graph->used, &first, first + ARENA_WORDS));
    *arena = (Arena){&graph->words[first], ARENA_WORDS};
    return true;
}

Node *graph_reserve(Graph *graph, Arena *arena, int edge_count) {
    if (arena->room < NODE_HEAD_WORDS + (size_t)edge_count && !open_arena(graph, arena)) {
        return NULL;
    }
    Node *node = (Node *)arena->next;
    atomic_store_explicit(&node->work_and_count, (uint32_t)edge_count, memory_order_relaxed);
    return node;
}

static uint64_t entry_of(const Graph *graph, const Node *node) {
    return node->key << INDEX_PLACE_BITS | (uint64_t)((const uint64_t *)node - graph->words + 1);
}

Node *graph_add(Graph *graph, Arena *arena, Node *node) {
    for (_Atomic uint64_t *slot = graph_first_slot(graph, node->key);;
         slot = graph_next_slot(graph, slot)) {
        uint64_t entry = atomic_load_explicit(slot, memory_order_acquire);
        if (!entry && atomic_compare_exchange_strong(slot, &entry, entry_of(graph, node))) {
            arena->next += node_words(node);
            arena->room -= node_words(node);
            arena->node_count++;
            return node;
        }
        Node *twin = graph_match(graph, entry, node->key);
        if (twin) {
            return twin;
        }
    }
}

Node *graph_next(const Graph *graph, const Node *node) {
    uint64_t *word = node ? (uint64_t *)node + node_words(node) : graph->words;
    for (const uint64_t *end = graph->words + graph->used; word < end; word++) {
        if (*word) {
            return (Node *)word;
        }
    }
    return NULL;
}

static void rebuild_index(Graph *graph) {
    memset(graph->index, 0, graph->slot_count * sizeof *graph->index);
    size_t count = 0;
    const Node *ahead = graph_next(graph, NULL);
    size_t fetched = 0;
    for (const Node *node = ahead; node; node = graph_next(graph, node), count++) {
        for (; ahead && fetched < count + PREFETCHED; ahead = graph_next(graph, ahead), fetched++) {
            __builtin_prefetch(graph_first_slot(graph, ahead->key));
        }
        _Atomic uint64_t *slot = graph_first_slot(graph, node->key);
        while (atomic_load_explicit(slot, memory_order_relaxed)) {
            slot = graph_next_slot(graph, slot);
        }
        atomic_store_explicit(slot, entry_of(graph, node), memory_order_relaxed);
    }
    graph->node_count = count;
}

// Four classes to each doubling.
static int work_class(const Node *node) {
    uint32_t above_one = number_pack((float)(node_work(node) + 1)) - number_pack(1);
    return (int)(above_one / (NUMBER_DOUBLED / 4));
}

// The lowest class that can stay, if half of the room is to come free.
static int lowest_kept_class(const Graph *graph) {
    size_t words[WORK_CLASSES] = {0};
    size_t nodes[WORK_CLASSES] = {0};
    for (const Node *node = graph_next(graph, NULL); node; node = graph_next(graph, node)) {
        words[work_class(node)] += node_words(node);
        nodes[work_class(node)]++;
    }
    size_t kept_words = 0;
    size_t kept_nodes = 0;
    int lowest = WORK_CLASSES;
    for (; lowest > 1; lowest--) {
        kept_words += words[lowest - 1];
        kept_nodes += nodes[lowest - 1];
        if (kept_words > graph->capacity / 2 || kept_nodes > node_limit(graph) / 2) {
            break;
        }
    }
    return lowest;
}

// Work decays, so that what lies below a settled position goes in time.
static void collect_garbage(Graph *graph) {
    int lowest = lowest_kept_class(graph);
    size_t kept = 0;
    for (Node *node = graph_next(graph, NULL), *next; node; node = next) {
        next = graph_next(graph, node);
        if (work_class(node) >= lowest) {
            size_t words = node_words(node);
            node_set_work(node, node_work(node) * 7 / 8);
            memmove(&graph->words[kept], node, words * sizeof *graph->words);
            kept += words;
        }
    }
    graph->used = kept;
}

void graph_make_room(Graph *graph) {
    if (graph->slot_count < graph->max_slots && graph->used + ARENA_WORDS <= graph->capacity) {
        graph->slot_count = slots_for(graph, graph->slot_count + 1);
    } else {
        collect_garbage(graph);
    }
    rebuild_index(graph);
}

void graph_clear(Graph *graph) {
    graph->used = 0;
    rebuild_index(graph);
}
