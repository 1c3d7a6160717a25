// Builds or verifies a set of tables, each thread taking one ending at a time.
#pragma once

#include "base/stop.h"
#include "losing/tablebase/ending.h"

enum { USUAL_BUILD_MB = 7 << 10 };

typedef struct TablebaseProgress {
    int total;    // endings
    int finished; // by this job
    int kept;     // found intact by a build, and left alone
    Ending next;  // if the job is not complete, its first ending that is not finished
    // Estimates of the effort, in no unit, without the tables that were kept.
    uint64_t total_work;
    uint64_t finished_work;
} TablebaseProgress;

typedef struct TablebaseJob {
    const char *directory;
    int men;              // every ending of up to so many, or 0
    const Ending *chosen; // and these
    int chosen_count;
    int threads;
    const Ending *first; // unless NULL, the endings before it in endings_list are left out
    const Stop *stop;    // ends the job early, which is no failure

    // Both may be NULL, and are called by one thread at a time.
    void (*on_progress)(void *context, const TablebaseProgress *progress);
    void (*on_damage)(void *context, const Error *damage); // of a table that will be built anew
    void *context;
    // A build uses no more threads than fit in this memory, but at least one. 0 is USUAL_BUILD_MB.
    int memory_mb;
} TablebaseJob;

// Builds what is missing or damaged, with every ending that the chosen ones can turn into, and with
// distances to win up to MAX_DTW_MEN. The folder must exist. Each file appears whole or not at all,
// so a later build resumes. It fails before it starts if the disk or the memory seems too small.
bool tablebase_build(const TablebaseJob *job, TablebaseProgress *progress, Error *error);

// Checks each stored value by a search of one ply with the ordinary move generator. It fails at the
// first table that is missing, damaged or wrong. Distances to win may be missing.
bool tablebase_verify(const TablebaseJob *job, TablebaseProgress *progress, Error *error);

static inline bool tablebase_job_is_complete(const TablebaseProgress *progress) {
    return progress->finished + progress->kept == progress->total;
}
