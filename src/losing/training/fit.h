// Trains a network on samples.
#pragma once

#include "base/stop.h"
#include "learn/sample_stream.h"
#include "losing/training/checkpoint.h"

enum { LEAST_FIT_SAMPLES = 2 * HELD_OUT_RUN };

typedef struct FitProgress {
    int epoch; // the last that was finished
    FitLoss training;
    FitLoss validation; // on blocks of games that are kept out of training
} FitProgress;

typedef struct FitRequest {
    char *const *data_paths; // all LOSING_SAMPLES or all SOLVER_SAMPLES; they end with NULL
    const Network *parent;   // to start from; NULL for random weights
    int slab_count;          // 0 for the parent's, or without one the usual
    const char *checkpoint;  // is read if it exists, and written every minute and at the end
    int epochs;
    int threads;
    uint64_t seed;
    const Stop *stop;
    void (*progress)(void *context, const FitProgress *progress); // after each epoch
    void *context;
} FitRequest;

// Succeeds also when it is stopped. A resumed run ends with the weights of an uninterrupted one.
bool fit_model(const FitRequest *request, Error *error);
