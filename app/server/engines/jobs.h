// The work that the engine threads do for the site. pool.h decides when it runs.
#pragma once

#include <glib.h>
#include <jansson.h>

#include "core/history.h"
#include "engine/timing.h"
#include "losing/store/store.h"
#include "server/engines/fair_share.h"
#include "server/engines/site_tables.h"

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
} JobKind;

// Whether a game waits for the job.
static inline bool job_is_in_game(JobKind kind) {
    return kind == JOB_MOVE || kind == JOB_WAIVER_IN_GAME || kind == JOB_DRAW_OFFER;
}

// What all jobs share.
typedef struct JobResources {
    int hash_mb;
    uint64_t nodes; // if not 0, it limits every search in place of time
    SiteTables *tables;
    ProofStore *store;
} JobResources;

typedef struct ClockedBoard {
    LosingBoard board;
    int clock; // for the fifty-move rule
} ClockedBoard;

typedef struct JobRequest {
    const History *history;
    JobKind kind;
    ShareName share;  // only read on submission
    bool is_on_clock; // of a game that is played in real time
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
    Pacer pacer; // first, so that it leads back here
    const JobResources *resources;
    int hash_mb;        // its own part of theirs
    JobRequest request; // which points to `history`
    History history;
    Microseconds submitted;
    Microseconds waited;   // for the processor, since then
    Microseconds patience; // the further waiting that will come off its time
    Stop stop;
    Error failure;
    // Called on the engine's thread. It takes ownership of the report.
    void (*report_progress)(struct EngineJob *job, json_t *report);
    Microseconds last_progress;
    Tablebase *tablebase;    // while it runs; or NULL
    const StoreView *stored; // from the job's start to its end; or NULL
} EngineJob;

// Copies the request into a job that has only its pacer and `report_progress`. It must be cleared
// afterwards, even if this fails.
bool engine_job_init(EngineJob *job, const JobResources *resources, const JobRequest *request,
                     Error *error);

void engine_job_clear(EngineJob *job);

// The result is what docs/api.md gives for the job's call, and in a game that of `analyse`; for a
// waiver, a boolean; or NULL, with a `failure`.
json_t *engine_job_run(EngineJob *job);

// Gives a running job back the time that it has waited for the processor. It is called on its
// thread.
void engine_job_make_up_for(EngineJob *job, Microseconds wait);
