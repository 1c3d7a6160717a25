#include "study/training/model.h"

#include <math.h>

#include "base/random.h"

static void fill_randomly(float *values, int count, float middle, float spread, Random *random) {
    enum { STEPS = 1 << 16 };
    for (int i = 0; i < count; i++) {
        values[i] = middle + spread * (2.0F * (float)random_below(random, STEPS) / STEPS - 1);
    }
}

// The biases start each unit inside the range in which it learns.
void model_randomise(Model *model, uint64_t seed) {
    Random random = {seed};
    memset(model, 0, sizeof *model);
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        fill_randomly(model->hidden_weights[feature], HIDDEN_SIZE, 0, 0.04F, &random);
    }
    fill_randomly(model->hidden_biases, HIDDEN_SIZE, 0.2F, 0, &random);
    for (int unit = 0; unit < INNER_SIZE; unit++) {
        fill_randomly(model->inner_weights[unit], HIDDEN_SIZE, 0, 0.1F, &random);
    }
    fill_randomly(model->inner_biases, INNER_SIZE, 0.4F, 0, &random);
    fill_randomly(model->output_weights, INNER_SIZE, 0, 1, &random);
}

static int16_t quantise(float value, int one) {
    return (int16_t)lrintf(fmaxf(-INT16_MAX, fminf(value * (float)one, INT16_MAX)));
}

void model_quantise(const Model *model, Network *network) {
    for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
        for (int feature = 0; feature < FEATURE_COUNT; feature++) {
            network->hidden_weights[feature][hidden] =
                quantise(model->hidden_weights[feature][hidden], HIDDEN_ONE);
        }
        network->hidden_biases[hidden] = quantise(model->hidden_biases[hidden], HIDDEN_ONE);
        for (int unit = 0; unit < INNER_SIZE; unit++) {
            network->inner_weights[hidden / 2][unit][hidden % 2] =
                quantise(model->inner_weights[unit][hidden], INNER_WEIGHT_ONE);
        }
    }
    for (int unit = 0; unit < INNER_SIZE; unit++) {
        network->inner_biases[unit] = quantise(model->inner_biases[unit], INNER_WEIGHT_ONE);
        network->output_weights[unit] = quantise(model->output_weights[unit], OUTPUT_WEIGHT_ONE);
    }
    network->output_bias = quantise(model->output_bias, OUTPUT_WEIGHT_ONE);
}
