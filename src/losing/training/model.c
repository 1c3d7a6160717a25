// Initialisation and quantisation of a Model.
#include "losing/training/model.h"

#include <math.h>

#include "base/random.h"

static void fill_randomly(float *values, int count, float middle, float spread, Random *random) {
    enum { STEPS = 1 << 16 };
    for (int i = 0; i < count; i++) {
        values[i] = middle + spread * (2.0F * (float)random_below(random, STEPS) / STEPS - 1);
    }
}

// The biases start each neuron inside the range in which it is not clipped, and so has a gradient.
void model_randomise(Model *model, uint64_t seed) {
    Random random = {seed};
    memset(model, 0, sizeof *model);
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        fill_randomly(model->transformer_weights[feature], ACCUMULATOR_SIZE, 0, 0.05F, &random);
    }
    fill_randomly(model->transformer_biases, ACCUMULATOR_SIZE, 0.3F, 0, &random);
    for (ModelValueHead *head = model->value_heads; head < model->value_heads + PHASES; head++) {
        for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
            fill_randomly(head->hidden_weights[hidden], UNIT_COUNT, 0, 0.15F, &random);
        }
        fill_randomly(head->hidden_biases, HIDDEN_SIZE, 0.4F, 0, &random);
        fill_randomly(head->output_weights, HIDDEN_SIZE, 0, 1, &random);
    }
}

static int16_t quantise(float value, int one) {
    return (int16_t)lrintf(fmaxf(-INT16_MAX, fminf(value * (float)one, INT16_MAX)));
}

// These two convert an array, in which `one` stands for 1.0, in either direction.
static void convert_int8(float *exact, int8_t *rounded, int count, int one, bool quantises) {
    for (int i = 0; i < count; i++) {
        if (quantises) {
            rounded[i] = (int8_t)clamp_int(quantise(exact[i], one), -INT8_MAX, INT8_MAX);
        } else {
            exact[i] = (float)rounded[i] / (float)one;
        }
    }
}

static void convert_int16(float *exact, int16_t *rounded, int count, int one, bool quantises) {
    for (int i = 0; i < count; i++) {
        if (quantises) {
            rounded[i] = quantise(exact[i], one);
        } else {
            exact[i] = (float)rounded[i] / (float)one;
        }
    }
}

static void convert_head(ModelValueHead *exact, ValueHead *head, bool quantises) {
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        for (int unit = 0; unit < UNIT_COUNT; unit += UNITS_PER_GROUP) {
            convert_int8(&exact->hidden_weights[i][unit],
                         head->hidden_weights[unit / UNITS_PER_GROUP][i], UNITS_PER_GROUP,
                         HIDDEN_WEIGHT_ONE, quantises);
        }
    }
    convert_int16(exact->hidden_biases, head->hidden_biases, HIDDEN_SIZE, HIDDEN_ONE, quantises);
    convert_int16(exact->output_weights, head->output_weights, HIDDEN_SIZE, OUTPUT_WEIGHT_ONE,
                  quantises);
    convert_int16(&exact->output_bias, &head->output_bias, 1, OUTPUT_WEIGHT_ONE, quantises);
    convert_int8((float *)&exact->uncertainty_weights, (int8_t *)&head->uncertainty_weights,
                 DEVIATIONS * UNIT_COUNT, POLICY_WEIGHT_ONE, quantises);
    convert_int16(exact->uncertainty_biases, head->uncertainty_biases, DEVIATIONS, LOGIT_ONE,
                  quantises);
}

// Pairs each layer with its quantisation, for both directions. The source is only read.
static void convert(Model *model, Network *network, bool quantises) {
    convert_int8((float *)&model->transformer_weights, (int8_t *)&network->transformer_weights,
                 FEATURE_COUNT * ACCUMULATOR_SIZE, TRANSFORMER_ONE, quantises);
    convert_int16(model->transformer_biases, network->transformer_biases, ACCUMULATOR_SIZE,
                  TRANSFORMER_ONE, quantises);
    convert_int8((float *)&model->origin_weights, (int8_t *)&network->origin_weights,
                 MOVE_ORIGINS * UNIT_COUNT, POLICY_WEIGHT_ONE, quantises);
    convert_int8((float *)&model->target_weights, (int8_t *)&network->target_weights,
                 MOVE_TARGETS * UNIT_COUNT, POLICY_WEIGHT_ONE, quantises);
    convert_int16(model->kind_logits, network->kind_logits, MOVE_KINDS, LOGIT_ONE, quantises);
    for (int phase = 0; phase < PHASES; phase++) {
        convert_head(&model->value_heads[phase], &network->value_heads[phase], quantises);
    }
}

void model_quantise(const Model *model, Network *network) {
    memset(network, 0, sizeof *network); // the padding is saved too
    convert((Model *)model, network, true);
}

void model_dequantise(const Network *network, Model *model) {
    convert(model, (Network *)network, false);
}
