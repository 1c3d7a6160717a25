// A fixed number of engine threads. Every function here belongs to the network loop's thread, and
// none waits for a search.
#pragma once

#include <jansson.h>

#include "core/history.h"
#include "engine/timing.h"
#include "losing/tablebase/tablebase.h"

typedef struct Pool Pool;
typedef struct Job Job;

typedef struct PoolSettings {
    int threads;
    int hash_mb;
    uint64_t nodes;              // if not 0, it limits every search in place of time
    void (*wake)(void *context); // called from an engine's thread when there is news to deliver
    void *context;
    Tablebase *tablebase; // or NULL
    struct Archive *archive;
} PoolSettings;

// Waiting jobs start in this order. All but the first two kinds leave threads for games.
typedef enum JobKind {
    JOB_MOVE,
    JOB_DRAW_OFFER,
    JOB_LOOK_UP,
    JOB_MATE,
    JOB_ANALYSIS, // this and the next report progress
    JOB_SOLVE,
    JOB_KINDS,
} JobKind;

// The report is what docs/api.md gives for the job's call, and in a game that of `analyse`; or
// NULL, with a `failure`. After the final news the job is gone.
typedef void JobNews(void *owner, json_t *report, bool is_final, const Error *failure);

typedef struct Order {
    const History *history;
    JobKind kind;
    int level;
    int lines;
    uint64_t seed;
    Microseconds time;
    PlayerClock clock; // as it stands when the order is given; unused if nothing remains on it
    JobNews *news;
    void *owner;
} Order;

Pool *pool_start(const PoolSettings *settings, Error *error);

// Ends the threads. Jobs may still be cancelled afterwards.
void pool_halt(Pool *pool);

// The pool must have been halted.
void pool_free(Pool *pool);

// NULL when too many of its kind are waiting, or memory runs out.
Job *pool_order(Pool *pool, const Order *order, Error *error);

// Ends a job without further news. NULL is allowed.
void pool_cancel(Pool *pool, Job *job);

// Passes on what the engines have found since the last call.
void pool_deliver(Pool *pool);
