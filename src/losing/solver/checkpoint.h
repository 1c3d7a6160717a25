// Saves a df-pn search to a file, and loads it: every proved win, and the nodes that took some
// work.
#pragma once

#include <stdio.h>

#include "losing/solver/dfpn_pool.h"

// A run with less memory than an earlier one cannot hold all of the checkpoint that it loads. It
// then keeps that file open, and each save copies from it the wins and nodes that memory lacks.
typedef struct LoadedCheckpoint {
    int max_hash_mb; // the most that any run of this search has had
    FILE *file;      // NULL unless that is more than this run's; readable even once it is replaced
} LoadedCheckpoint;

// A crash leaves the old file or the new one.
bool checkpoint_save(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     const LoadedCheckpoint *loaded, Error *error);

// Loads into a new pool, which may have other threads and memory. The caller sets `max_hash_mb` to
// the pool's own memory beforehand, and closes `file` in the end. Errors name the path.
bool checkpoint_load(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     LoadedCheckpoint *loaded, Error *error);

// The nodes that a checkpoint's search has spent; 0 unless it is of this claim, and needs only the
// tables of these endings. Only its header is read.
uint64_t checkpoint_nodes(const char *path, const ProofClaim *claim, const EndingSet *endings);
