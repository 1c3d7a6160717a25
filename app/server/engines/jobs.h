// The work that the engine threads do for the site. pool.h decides when it runs.
#pragma once

#include <glib.h>
#include <jansson.h>

#include "core/history.h"
#include "engine/timing.h"
#include "losing/store/store.h"

// In order of priority.
typedef enum JobKind {
    JOB_MOVE,
    JOB_WAIVER_IN_GAME,
    JOB_DRAW_OFFER,
    JOB_LOOK_UP,
    JOB_WAIVER,
    JOB_MATE,
    JOB_SAFETY,
    JOB_DEFEND,
    JOB_ANALYSIS, // this and the following may report progress
    JOB_SOLVE,
    JOB_REVIEW,
    JOB_KINDS,
} JobKind;

// What all jobs share.
typedef struct JobResources {
    int hash_mb;
    uint64_t nodes;       // if not 0, it limits every search in place of time
    Tablebase *tablebase; // or NULL
    ProofStore *store;
} JobResources;

typedef struct ClockedBoard {
    LosingBoard board;
    int clock; // for the fifty-move rule
} ClockedBoard;

typedef struct JobRequest {
    const History *history;
    JobKind kind;
    int level;
    int lines;
    int max_series; // of a win in a series game; 0 for any
    Color defender; // whose safety is judged
    uint64_t seed;
    Microseconds time; // in a review, for each position
    PlayerClock clock; // as it stands on submission; unused if nothing remains on it
    GArray *withheld;  // a bool by ply, or by position: whether that one must not be examined
    GArray *positions; // of ClockedBoard, for a look-up of these in place of the history; or NULL
} JobRequest;

typedef struct EngineJob {
    const JobResources *resources;
    JobRequest request; // which points to `history`
    History history;
    Microseconds submitted;
    Stop stop;
    Error failure;
    // Called on the engine's thread. It takes ownership of the report.
    void (*report_progress)(struct EngineJob *job, json_t *report);
    Microseconds last_progress;
    const StoreView *stored;  // from the job's start to its end; or NULL
    struct ReviewJob *review; // the state of a review between its slices, or NULL
} EngineJob;

// Copies the request into a zeroed job, which must be cleared afterwards even if this fails.
bool engine_job_init(EngineJob *job, const JobResources *resources, const JobRequest *request,
                     Error *error);

void engine_job_clear(EngineJob *job);

// Runs the job, or one slice of a review, and returns whether it has finished. The result is then
// what docs/api.md gives for its call, and in a game that of `analyse`; for a waiver, a boolean; or
// NULL, with a `failure`.
bool engine_job_run(EngineJob *job, json_t **result);
