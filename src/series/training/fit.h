// Trains the series network on samples.
#pragma once

#include "base/stop.h"
#include "series/eval/network.h"
#include "series/training/samples.h"

// Mean cross-entropies.
typedef struct SeriesLoss {
    double outputs[SERIES_OUTPUTS];
} SeriesLoss;

typedef struct SeriesFitProgress {
    int epoch; // the last that was finished
    SeriesLoss training;
    SeriesLoss validation; // on runs of games that are kept out of training
} SeriesFitProgress;

typedef struct SeriesFitRequest {
    const SampleList *samples;   // of SeriesSamples
    const SeriesNetwork *parent; // to start from; NULL for random weights
    int epochs;
    uint64_t seed;
    const Stop *stop;
    void (*progress)(void *context, const SeriesFitProgress *progress); // after each epoch
    void *context;
} SeriesFitRequest;

// Writes the weights into a network, whose board must be that of the samples. It succeeds also when
// it is stopped, and the network is then of no use. The same request gives the same weights.
SIMD_DECLARE(bool, series_fit, const SeriesFitRequest *request, SeriesNetwork *network,
             Error *error);
