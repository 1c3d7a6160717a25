// Saves a search to a file, and loads it: every proved win, the df-pn nodes that took some work,
// and the sets of the draw searches.
#pragma once

#include <stdio.h>

#include "losing/solver/draw_search.h"

// A run with less memory than an earlier one cannot hold all of the checkpoint that it loads. It
// then keeps that file open, and each save copies from it what memory lacks.
typedef struct LoadedCheckpoint {
    int max_hash_mb;    // the most that any run of this search has had
    bool lacks_draw[2]; // by the defender: the file's set was too large to load
    FILE *file; // NULL unless that is more than this run's; readable even once it is replaced
} LoadedCheckpoint;

typedef struct SavedSearch {
    DfpnPool *pool;
    const ProofClaim *claim;
    DrawSearch *draw_searches; // by the defender
    LoadedCheckpoint *loaded;
} SavedSearch;

// A crash leaves the old file or the new one.
bool checkpoint_save(const char *path, const SavedSearch *search, Error *error);

// Loads into a new pool, which may have other threads and memory. The caller sets `max_hash_mb` to
// the pool's own memory beforehand, and closes `file` in the end. Each draw search may take
// `draw_bytes`. Errors name the path.
bool checkpoint_load(const char *path, const SavedSearch *search, size_t draw_bytes, Error *error);

// The nodes that a checkpoint's search has spent; 0 unless it is of this claim, and needs only the
// tables of these endings. Without a claim, any will do. Only its header is read.
uint64_t checkpoint_nodes(const char *path, const ProofClaim *claim, const EndingSet *endings);
