// Decides where and when the search of `solve` is saved: to the file that was named, or else to the
// cache once it has run for long. A lock gives each checkpoint to one search at a time.
//
// Its subproofs go to the store of proofs or, if there is none, to a store beside the checkpoint.
#pragma once

#include "io/files.h"
#include "losing/solver/solver.h"
#include "losing/solver/subproofs.h"

// The caller sets the first four fields, and zeroes the rest.
typedef struct Checkpoints {
    const char *named;  // a path, "none" to keep nothing, or NULL for the cache
    bool is_repeatable; // such a search does not resume from the cache
    Microseconds started;
    ProofStore *store; // or NULL
    SubproofKeeper keeper;
    ProofStore *own_store; // in place of `store`, once it is needed
    char *own_folder;
    const History *history;
    char *path; // NULL until there is one
    bool is_cached;
    FileLock lock;
    Microseconds next_save;
    Microseconds interval;
    bool has_warned;
} Checkpoints;

// Makes the solver, which resumes from its checkpoint if there is one. The setup's history must
// outlive the checkpoints.
Solver *checkpoints_open(Checkpoints *checkpoints, SolverSetup setup, Error *error);

// Whether a search of that length is saved when it ends.
bool checkpoints_will_save(const Checkpoints *checkpoints, Microseconds time);

// Saves if it is time to. A failure gets a warning, as ending the search would lose more.
void checkpoints_tick(Checkpoints *checkpoints, Solver *solver);

// How a search has ended.
typedef enum SearchEnd {
    SEARCH_ENDED,       // by a limit or a verdict
    SEARCH_INTERRUPTED, // by a signal or a failure; it is kept however short it was
    SEARCH_SUPERSEDED,  // by its proof's file, so that the cache need not keep it
} SearchEnd;

// Saves for the last time, and says how to go on. If the named file cannot be written, that is a
// failure, and the search goes to the cache.
bool checkpoints_finish(Checkpoints *checkpoints, Solver *solver, SearchEnd end, Error *error);

// The solver must have been freed.
void checkpoints_close(Checkpoints *checkpoints);
