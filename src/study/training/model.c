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
        fill_randomly(model->hidden_weights[feature], HIDDEN_SIZE, 0, 0.05F, &random);
    }
    fill_randomly(model->hidden_biases, HIDDEN_SIZE, 0.3F, 0, &random);
    for (ModelHead *head = model->heads; head < model->heads + PHASES; head++) {
        for (int inner = 0; inner < INNER_SIZE; inner++) {
            fill_randomly(head->inner_weights[inner], UNIT_COUNT, 0, 0.15F, &random);
        }
        fill_randomly(head->inner_biases, INNER_SIZE, 0.4F, 0, &random);
        fill_randomly(head->output_weights, INNER_SIZE, 0, 1, &random);
    }
}

static int16_t quantise(float value, int one) {
    return (int16_t)lrintf(fmaxf(-INT16_MAX, fminf(value * (float)one, INT16_MAX)));
}

static int8_t quantise_to_byte(float value, int one) {
    return (int8_t)clamp_int(quantise(value, one), -INT8_MAX, INT8_MAX);
}

static void quantise_row(const float *values, int count, int one, int8_t *row) {
    for (int i = 0; i < count; i++) {
        row[i] = quantise_to_byte(values[i], one);
    }
}

static void quantise_policy(const Model *model, Network *network) {
    for (int i = 0; i < MOVE_ORIGINS; i++) {
        quantise_row(model->origin_weights[i], UNIT_COUNT, POLICY_WEIGHT_ONE,
                     network->origin_weights[i]);
    }
    for (int i = 0; i < MOVE_TARGETS; i++) {
        quantise_row(model->target_weights[i], UNIT_COUNT, POLICY_WEIGHT_ONE,
                     network->target_weights[i]);
    }
    for (int i = 0; i < MOVE_KINDS; i++) {
        network->kind_ratings[i] = quantise(model->kind_ratings[i], LOGIT_ONE);
    }
}

static void quantise_head(const ModelHead *exact, NetworkHead *head) {
    for (int inner = 0; inner < INNER_SIZE; inner++) {
        for (int unit = 0; unit < UNIT_COUNT; unit += UNITS_PER_GROUP) {
            quantise_row(&exact->inner_weights[inner][unit], UNITS_PER_GROUP, INNER_WEIGHT_ONE,
                         head->inner_weights[unit / UNITS_PER_GROUP][inner]);
        }
        head->inner_biases[inner] = quantise(exact->inner_biases[inner], INNER_ONE);
        head->output_weights[inner] = quantise(exact->output_weights[inner], OUTPUT_WEIGHT_ONE);
    }
    head->output_bias = quantise(exact->output_bias, OUTPUT_WEIGHT_ONE);
    for (Deviation swing = FALL; swing < DEVIATIONS; swing++) {
        quantise_row(exact->uncertainty_weights[swing], UNIT_COUNT, POLICY_WEIGHT_ONE,
                     head->uncertainty_weights[swing]);
        head->uncertainty_biases[swing] = quantise(exact->uncertainty_biases[swing], LOGIT_ONE);
    }
}

void model_quantise(const Model *model, Network *network) {
    memset(network, 0, sizeof *network); // the padding is saved too
    for (int i = 0; i < FEATURE_COUNT; i++) {
        quantise_row(model->hidden_weights[i], HIDDEN_SIZE, HIDDEN_ONE, network->hidden_weights[i]);
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        network->hidden_biases[i] = quantise(model->hidden_biases[i], HIDDEN_ONE);
    }
    for (int phase = 0; phase < PHASES; phase++) {
        quantise_head(&model->heads[phase], &network->heads[phase]);
    }
    quantise_policy(model, network);
}

static void restore_row(const int8_t *row, int count, int one, float *values) {
    for (int i = 0; i < count; i++) {
        values[i] = (float)row[i] / (float)one;
    }
}

static void restore_wide_row(const int16_t *row, int count, int one, float *values) {
    for (int i = 0; i < count; i++) {
        values[i] = (float)row[i] / (float)one;
    }
}

static void restore_head(const NetworkHead *head, ModelHead *exact) {
    for (int inner = 0; inner < INNER_SIZE; inner++) {
        for (int unit = 0; unit < UNIT_COUNT; unit += UNITS_PER_GROUP) {
            restore_row(head->inner_weights[unit / UNITS_PER_GROUP][inner], UNITS_PER_GROUP,
                        INNER_WEIGHT_ONE, &exact->inner_weights[inner][unit]);
        }
    }
    for (Deviation swing = FALL; swing < DEVIATIONS; swing++) {
        restore_row(head->uncertainty_weights[swing], UNIT_COUNT, POLICY_WEIGHT_ONE,
                    exact->uncertainty_weights[swing]);
    }
    restore_wide_row(head->uncertainty_biases, DEVIATIONS, LOGIT_ONE, exact->uncertainty_biases);
    restore_wide_row(head->inner_biases, INNER_SIZE, INNER_ONE, exact->inner_biases);
    restore_wide_row(head->output_weights, INNER_SIZE, OUTPUT_WEIGHT_ONE, exact->output_weights);
    restore_wide_row(&head->output_bias, 1, OUTPUT_WEIGHT_ONE, &exact->output_bias);
}

void model_restore(const Network *network, Model *model) {
    for (int i = 0; i < FEATURE_COUNT; i++) {
        restore_row(network->hidden_weights[i], HIDDEN_SIZE, HIDDEN_ONE, model->hidden_weights[i]);
    }
    for (int i = 0; i < MOVE_ORIGINS; i++) {
        restore_row(network->origin_weights[i], UNIT_COUNT, POLICY_WEIGHT_ONE,
                    model->origin_weights[i]);
    }
    for (int i = 0; i < MOVE_TARGETS; i++) {
        restore_row(network->target_weights[i], UNIT_COUNT, POLICY_WEIGHT_ONE,
                    model->target_weights[i]);
    }
    restore_wide_row(network->hidden_biases, HIDDEN_SIZE, HIDDEN_ONE, model->hidden_biases);
    restore_wide_row(network->kind_ratings, MOVE_KINDS, LOGIT_ONE, model->kind_ratings);
    for (int phase = 0; phase < PHASES; phase++) {
        restore_head(&network->heads[phase], &model->heads[phase]);
    }
}
