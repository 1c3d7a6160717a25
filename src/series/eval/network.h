// The weights of the series player's network, an NNUE (efficiently updatable neural network). It
// judges the end of a series for the side that played it, who is called the player here.
//
// Each king has a view of the pieces, and an accumulator sums the weights of what it sees. The
// main head reads both accumulators and the attack features of features.h through a hidden layer.
// The quick head reads the accumulators alone, so it is cheap enough for every move. A
// SeriesNetwork is also the file's layout: see docs/series-network.md.
#pragma once

#include "core/rules.h"

enum {
    VIEW_KINDS = 12,  // of piece: the six roles of the viewing king's side, and then the other's
    VIEW_CELLS = 256, // the places that a view tells apart
    VIEW_FEATURES = VIEW_KINDS * VIEW_CELLS,
    VIEW_WIDTH = 32,
    VIEW_UNITS = 2 * VIEW_WIDTH, // the player's king's, and then the opponent's
    ATTACK_FEATURES = 40,
    HEAD_INPUTS = VIEW_UNITS + ATTACK_FEATURES,
    HEAD_WIDTH = 32,
    SERIES_CENTIPAWNS_PER_LOGIT = 200,
};

// The logit of surviving the next series is this for each move by which the margin exceeds a half.
#define MARGIN_LOGITS 1.5F

typedef enum SeriesOutput {
    // The moves by which the opponent's shortest mate is expected to be too long for the next
    // series.
    OUTPUT_MARGIN,
    OUTPUT_VALUE, // the logit of the player's winning, if the next series does not mate
    SERIES_OUTPUTS,
} SeriesOutput;

// Sums are always taken in one order, so that floating point gives the same bits on every path.
typedef struct SeriesNetwork {
    _Alignas(32) float view_weights[VIEW_FEATURES][VIEW_WIDTH];
    float hidden_weights[HEAD_INPUTS][HEAD_WIDTH]; // the first attack feature is 1, for a bias
    float output_weights[SERIES_OUTPUTS][HEAD_WIDTH];
    float quick_weights[SERIES_OUTPUTS][VIEW_UNITS];
    float quick_biases[SERIES_OUTPUTS];
    int32_t board_size; // 8 for both progressive games, or 16
    int32_t padding[5];
} SeriesNetwork;

// Each returns a network for series_network_free, or NULL.

// With every weight 0. It judges by the plans of mate alone, and training starts from it.
SeriesNetwork *series_network_untrained(const Rules *rules, Error *error);

// The one that is built in for a variant.
SeriesNetwork *series_network_built_in(const Rules *rules, Error *error);

// For whichever board the file says.
SeriesNetwork *series_network_load(const char *path, Error *error);

// NULL is allowed.
void series_network_free(SeriesNetwork *network);

bool series_network_save(const SeriesNetwork *network, const char *path, Error *error);
