// The saved state of a fit, from which it goes on or a network is exported.
#pragma once

#include "losing/training/model.h"

// The parts of a Loss that are reported. That of the uncertainties has no natural zero.
typedef struct FitLoss {
    double value;
    double policy;
} FitLoss;

// Also the file's layout, as far as the model's slabs go.
typedef struct FitCheckpoint {
    uint64_t run;          // a hash of the samples and settings
    uint64_t samples_done; // in all epochs
    FitLoss loss_sum;      // of the epoch so far
    int32_t has_v1_run;    // which knows its parent by network_v1_checksum
    Model model;
} FitCheckpoint;

// A zeroed one for fit_checkpoint_free, or NULL.
FitCheckpoint *fit_checkpoint_new(Error *error);

// NULL is allowed.
void fit_checkpoint_free(FitCheckpoint *checkpoint);

// Reads any version into a zeroed checkpoint.
bool fit_checkpoint_load(const char *path, FitCheckpoint *checkpoint, Error *error);

bool fit_checkpoint_save(const FitCheckpoint *checkpoint, const char *path, Error *error);

// Writes the network that a checkpoint holds.
bool fit_checkpoint_export(const char *path, const char *network_path, Error *error);
