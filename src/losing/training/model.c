// Initialisation and quantisation of a Model.
#include "losing/training/model.h"

#include <math.h>

#include "base/lanes.h"
#include "base/random.h"

static void fill_randomly(float *values, int count, float middle, float spread, Random *random) {
    enum { STEPS = 1 << 16 };
    for (int i = 0; i < count; i++) {
        values[i] = middle + spread * (2.0F * (float)random_below(random, STEPS) / STEPS - 1);
    }
}

// These two convert an array, in which `one` stands for 1.0, in either direction.
static void convert_int8(float *restrict exact, int8_t *restrict rounded, int count, int one,
                         bool quantises) {
    for (int i = 0; i < count; i++) {
        if (quantises) {
            rounded[i] = (int8_t)round_within(exact[i] * (float)one, INT8_MAX);
        } else {
            exact[i] = (float)rounded[i] / (float)one;
        }
    }
}

static void convert_int16(float *exact, int16_t *rounded, int count, int one, bool quantises) {
    for (int i = 0; i < count; i++) {
        if (quantises) {
            rounded[i] = (int16_t)round_within(exact[i] * (float)one, INT16_MAX);
        } else {
            exact[i] = (float)rounded[i] / (float)one;
        }
    }
}

static void convert_readout(float exact[READOUT_SIZE][SLAB_UNITS], SlabReadout *readout,
                            const ValueHead *head, bool quantises) {
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        for (int unit = 0; unit < SLAB_UNITS; unit += UNITS_PER_GROUP) {
            convert_int8(&exact[i][unit], readout->hidden_weights[unit / UNITS_PER_GROUP][i],
                         UNITS_PER_GROUP, hidden_weight_one(head->hidden_shifts[i]), quantises);
        }
    }
    for (int i = 0; i < DEVIATIONS; i++) {
        convert_int8(exact[HIDDEN_SIZE + i], readout->uncertainty_weights[i], SLAB_UNITS,
                     POLICY_WEIGHT_ONE, quantises);
    }
}

static void convert_value_head(ModelValueHead *exact, ValueHead *head, bool quantises) {
    convert_int16(exact->readout_biases, head->hidden_biases, HIDDEN_SIZE, HIDDEN_ONE, quantises);
    convert_int16(exact->readout_biases + HIDDEN_SIZE, head->uncertainty_biases, DEVIATIONS,
                  LOGIT_ONE, quantises);
    for (int input = 0; input < 2 * HIDDEN_SIZE; input++) {
        for (int i = 0; i < SECOND_SIZE; i++) {
            convert_int16(&exact->second_weights[input][i],
                          &head->second_weights[input % HIDDEN_SIZE][i][input / HIDDEN_SIZE], 1,
                          HIDDEN_ONE, quantises);
        }
    }
    convert_int16(exact->second_biases, head->second_biases, SECOND_SIZE, HIDDEN_ONE, quantises);
    convert_int16(exact->second_outputs, head->second_outputs, SECOND_SIZE, OUTPUT_WEIGHT_ONE,
                  quantises);
    convert_int16(exact->output_weights, head->output_weights, HIDDEN_SIZE, OUTPUT_WEIGHT_ONE,
                  quantises);
    convert_int16(&exact->output_bias, &head->output_bias, 1, OUTPUT_WEIGHT_ONE, quantises);
}

// Pairs each layer with its quantisation, for both directions. The source is only read.
static void convert_heads(ModelHeads *heads, Network *network, bool quantises) {
    convert_int8((float *)&heads->origin_weights, (int8_t *)&network->origin_weights,
                 MOVE_ORIGINS * SLAB_UNITS, POLICY_WEIGHT_ONE, quantises);
    convert_int8((float *)&heads->target_weights, (int8_t *)&network->target_weights,
                 MOVE_TARGETS * SLAB_UNITS, POLICY_WEIGHT_ONE, quantises);
    convert_int16(heads->kind_logits, network->kind_logits, MOVE_KINDS, LOGIT_ONE, quantises);
    for (int phase = 0; phase < PHASES; phase++) {
        convert_value_head(&heads->value_heads[phase], &network->value_heads[phase], quantises);
    }
    for (int slab = 0; slab < network->slab_count; slab++) {
        for (int phase = 0; phase < PHASES; phase++) {
            convert_readout(heads->value_heads[phase].readout_weights[slab],
                            &network->slabs[slab].readouts[phase], &network->value_heads[phase],
                            quantises);
        }
    }
}

// The finest scale at which a hidden neuron's weights fit in bytes.
static uint16_t hidden_shift_for(const ModelValueHead *head, int neuron, int slab_count) {
    float largest = 0;
    for (int slab = 0; slab < slab_count; slab++) {
        for (int unit = 0; unit < SLAB_UNITS; unit++) {
            float size = fabsf(head->readout_weights[slab][neuron][unit]);
            largest = size > largest ? size : largest;
        }
    }
    uint16_t shift = MAX_HIDDEN_SHIFT;
    while (shift > 0 && largest * (float)hidden_weight_one(shift) > INT8_MAX) {
        shift--;
    }
    return shift;
}

void model_quantise_heads(const Model *model, Network *network) {
    for (int phase = 0; phase < PHASES; phase++) {
        const ModelValueHead *head = &model->parts[ADAM_WEIGHT].heads.value_heads[phase];
        for (int i = 0; i < HIDDEN_SIZE; i++) {
            network->value_heads[phase].hidden_shifts[i] =
                hidden_shift_for(head, i, model->slab_count);
        }
    }
    convert_heads((ModelHeads *)&model->parts[ADAM_WEIGHT].heads, network, true);
}

void model_quantise(const Model *model, Network *network) {
    model_quantise_heads(model, network);
    for (int strip = 0; strip < model->slab_count * SLAB_STRIPS; strip++) {
        for (int feature = 0; feature < FEATURE_COUNT; feature++) {
            quantise_strip_row(model->strips[strip].rows[feature][ADAM_WEIGHT],
                               strip_weights_in(network, strip, feature));
        }
        quantise_strip_biases(model->strips[strip].biases[ADAM_WEIGHT],
                              strip_biases_in(network, strip));
    }
}

static void dequantise(const Network *network, Model *model) {
    convert_heads(&model->parts[ADAM_WEIGHT].heads, (Network *)network, false);
    for (int strip = 0; strip < network->slab_count * SLAB_STRIPS; strip++) {
        for (int feature = 0; feature < FEATURE_COUNT; feature++) {
            const uint8_t *rounded = strip_weights_in((Network *)network, strip, feature);
            for (int i = 0; i < STRIP_NEURONS; i++) {
                model->strips[strip].rows[feature][ADAM_WEIGHT][i] =
                    (float)(rounded[i] - TRANSFORMER_ZERO) / TRANSFORMER_ONE;
            }
        }
        convert_int16(model->strips[strip].biases[ADAM_WEIGHT],
                      strip_biases_in((Network *)network, strip), STRIP_NEURONS, TRANSFORMER_ONE,
                      false);
    }
}

// The biases start each neuron inside the range in which it is not clipped, and so has a gradient.
static void randomise_strip(ModelStrip *strip, Random *random) {
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        fill_randomly(strip->rows[feature][ADAM_WEIGHT], STRIP_NEURONS, 0, 0.05F, random);
    }
    fill_randomly(strip->biases[ADAM_WEIGHT], STRIP_NEURONS, 0.3F, 0, random);
}

// A parent's second layer is replaced only if nothing reads it.
static void randomise_value_head(ModelValueHead *head, int slab_count, bool has_parent,
                                 Random random) {
    if (row_dot(head->second_outputs, head->second_outputs, SECOND_SIZE) == 0) {
        fill_randomly((float *)&head->second_weights, 2 * HIDDEN_SIZE * SECOND_SIZE, 0, 0.6F,
                      &random);
        fill_randomly(head->second_biases, SECOND_SIZE, 0.4F, 0, &random);
    }
    if (!has_parent) {
        for (int slab = 0; slab < slab_count; slab++) {
            fill_randomly((float *)&head->readout_weights[slab], HIDDEN_SIZE * SLAB_UNITS, 0, 0.1F,
                          &random);
        }
        fill_randomly(head->readout_biases, HIDDEN_SIZE, 0.1F, 0, &random);
        fill_randomly(head->output_weights, HIDDEN_SIZE, 0, 1, &random);
        fill_randomly(head->second_outputs, SECOND_SIZE, 0, 0.3F, &random);
    }
}

// All phases start alike, so that they ask the same of the transformer.
void model_start(Model *model, const Network *parent, int slab_count, uint64_t seed) {
    Random random = {seed};
    model->slab_count = slab_count;
    if (parent) {
        dequantise(parent, model);
    }
    for (int strip = parent ? parent->slab_count * SLAB_STRIPS : 0;
         strip < slab_count * SLAB_STRIPS; strip++) {
        randomise_strip(&model->strips[strip], &random);
    }
    for (int phase = 0; phase < PHASES; phase++) {
        randomise_value_head(&model->parts[ADAM_WEIGHT].heads.value_heads[phase], slab_count,
                             parent != NULL, random);
    }
}
