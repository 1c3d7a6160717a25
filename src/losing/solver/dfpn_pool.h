// Parallel df-pn: the workers and the memory that they share. They search in rounds, between which
// one thread alone grows the tables, collects garbage, reports and saves.
#pragma once

#include "base/stop.h"
#include "losing/solver/dfpn.h"

typedef struct DfpnPool {
    DfpnShared shared;
    DfpnWorker *workers;
    int threads;
    uint64_t nodes;
    uint64_t node_limit;
    const Stop *stop;
    void (*between_rounds)(void *context); // or NULL
    void *context;
} DfpnPool;

// The caller fills in the rest, and frees the pool also after a failure. The network must outlast
// it.
bool dfpn_pool_create(DfpnPool *pool, const Network *network, int threads, size_t bytes,
                      Error *error);

void dfpn_pool_free(DfpnPool *pool);

// Lets the graph be walked or changed.
void dfpn_pool_close_arenas(DfpnPool *pool);

// Sees to it that there is room for another round.
bool dfpn_pool_make_room(DfpnPool *pool, Error *error);

// Both are for use between rounds. The first gives NULL if there is no such node. The second then
// adds one, for a position with moves, and may move or throw away the others.
Node *dfpn_pool_find_node(const DfpnPool *pool, const DfpnQuery *query);
Node *dfpn_pool_add_node(DfpnPool *pool, const DfpnQuery *query, Error *error);

// Fails if a worker has met a table that it cannot read.
bool dfpn_pool_check_workers(DfpnPool *pool, Error *error);

// Asks the oracle and the win table, and prefers the shorter win. Fails as the oracle does.
bool dfpn_pool_decide(const DfpnPool *pool, const LosingBoard *board, int clock, Color attacker,
                      Ruling *ruling, Error *error);

// Whether the stop or the node limit has come.
bool dfpn_pool_must_stop(const DfpnPool *pool);

#define ALL_NODES ((uint64_t)INT64_MAX)

// Searches for about so many nodes, or less if the query is settled or the pool must stop.
bool dfpn_pool_search(DfpnPool *pool, const DfpnQuery *query, uint64_t nodes, DfpnResult *result,
                      Error *error);
