// Which jobs get the processor for the next slice of time: weighted fair queueing by visitor. It
// has no threads and reads no clock; pool.c carries out what it decides.
//
// A visitor pays for each microsecond that one of their jobs runs, and whoever would then have paid
// least goes next. The price is lowest for a move on a clock, and rises with the time that a job
// has already had. It also rises steeply with the number of the visitor's jobs, so those who ask
// for little hardly notice those who ask for much. Keys cost nothing, so the visitors of one
// network get at most one share between them.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/clock.h"

#define TIME_SLICE (10 * MILLISECOND)

// A job holds memory from its first slice to its end, so only so many of a lane may have begun. The
// lanes keep long searches from using up the places of other work.
typedef enum JobLane { LANE_GAME, LANE_LOOK_UP, LANE_SEARCH, LANE_COUNT } JobLane;

enum { NETWORK_SIZE = 48 };

// Whose share a piece of work takes.
typedef struct ShareName {
    const char *visitor;
    const char *network; // see access_network; empty if it is not known
} ShareName;

typedef struct FairShare FairShare;

// A job, as the scheduler sees it.
typedef struct SharedJob {
    // The caller sets these.
    JobLane lane;
    bool is_on_clock;
    bool is_running; // a job that has lost its slot may take a while to pause
    bool is_cancelled;
    // The caller only reads these.
    bool has_slot;
    bool has_begun;
    Microseconds worked;
    // The scheduler's own.
    struct ShareAccount *account;
    uint64_t ticket; // its place among the visitor's jobs of the same urgency
    Microseconds slice_used;
} SharedJob;

// `slots` jobs may run at once.
FairShare *share_new(int slots);

// All jobs must have been removed.
void share_free(FairShare *share);

// Fails if too many jobs are waiting. The work of games is never refused.
bool share_add(FairShare *share, SharedJob *job, ShareName name);

void share_remove(FairShare *share, SharedJob *job);

// Accounts for time in which the job had a slot or ran, of which it got `worked` on a processor.
void share_charge(FairShare *share, SharedJob *job, Microseconds elapsed, Microseconds worked);

// Hands out the slots afresh: sets `has_slot` in every job, and `has_begun` with it. With
// `spares_slot`, other work needs a processor too, and gets the last slot if that would go to a
// visitor with many jobs, beside one with few.
void share_choose(FairShare *share, bool spares_slot);

// While searches hold all their places, a visitor who has none would wait for one of them to end,
// which may take many minutes. This gives a dearer search that should be cancelled then, or NULL.
// It goes by the last choice.
SharedJob *share_job_to_evict(const FairShare *share);
