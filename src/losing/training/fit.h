// Trains a network on samples.
#pragma once

#include "base/stop.h"
#include "losing/training/model.h"

enum { LEAST_FIT_SAMPLES = 512 };

// The parts of a Loss that are reported. That of the uncertainties has no natural zero.
typedef struct FitLoss {
    double value;
    double policy;
} FitLoss;

typedef struct FitProgress {
    int epoch; // the last that was finished
    FitLoss training;
    FitLoss validation; // on blocks of games that are kept out of training
} FitProgress;

typedef struct FitRequest {
    const SampleList *samples; // of LOSING_SAMPLES
    const Network *parent;     // to start from; NULL for random weights
    const char *checkpoint;    // is read if it exists, and written every minute and at the end
    int epochs;
    int threads;
    uint64_t seed;
    const Stop *stop;
    void (*progress)(void *context, const FitProgress *progress); // after each epoch
    void *context;
} FitRequest;

// Succeeds also when it is stopped. A resumed run ends with the weights of an uninterrupted one.
bool fit_model(const FitRequest *request, Error *error);

// Writes the network that a checkpoint holds.
bool fit_export(const char *checkpoint, const char *network_path, Error *error);
