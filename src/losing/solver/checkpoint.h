// Saves what a team has found: every win, and the nodes that took some work.
#pragma once

#include <stdio.h>

#include "losing/solver/dfpn_pool.h"

// A search with less memory than the one before it throws away much of what that one found. So
// the checkpoint that it loaded stays on disk, and each later one gets from it what memory lacks.
typedef struct Inheritance {
    int hash_mb; // the most that any run of this search has had
    FILE *file;  // NULL unless that is more than this run's; it stays readable once it is replaced
} Inheritance;

void inheritance_close(Inheritance *inheritance);

// A crash leaves the old file or the new one.
bool checkpoint_save(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     const Inheritance *inheritance, Error *error);

// Into a new team, which may have other threads and memory. The inheritance comes in with the
// team's own `hash_mb`. Errors name the path.
bool checkpoint_load(const char *path, DfpnPool *pool, const ProofClaim *claim,
                     Inheritance *inheritance, Error *error);

// The nodes that a checkpoint's search has spent; 0 unless it is of this claim, and needs no tables
// of more men. Only its head is read.
uint64_t checkpoint_nodes(const char *path, const ProofClaim *claim, int table_men);
