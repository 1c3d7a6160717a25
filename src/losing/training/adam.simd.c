// The AdamW optimiser, and the gradient of the transformer's weights, which it needs only a row at
// a time.
#include <math.h>

#include "base/lanes.h"
#include "losing/training/minibatch.h"

static const float BETA1 = 0.9F;
static const float BETA2 = 0.995F;
static const float WEIGHT_DECAY = 0.02F;
// Of the learning rate, for the weights that read all units, whose changes add up.
static const float READOUT_RATE = 0.35F;

ALWAYS_INLINE void adam_update(float *restrict weights, float *restrict momenta,
                               float *restrict variances, const float *restrict gradient, int count,
                               float rate) {
    // Adam's epsilon. It also keeps the averages of unused weights from becoming slow denormals.
    const float tiny = 1e-12F;
    for (int i = 0; i < count; i++) {
        momenta[i] = BETA1 * momenta[i] + (1 - BETA1) * gradient[i] + tiny * tiny;
        variances[i] = BETA2 * variances[i] + (1 - BETA2) * gradient[i] * gradient[i] + tiny;
        weights[i] -= rate * (momenta[i] / sqrtf(variances[i]) + WEIGHT_DECAY * weights[i]);
    }
}

// Weights that are quantised to bytes must stay within a byte's range.
ALWAYS_INLINE void clip_weights(float *weights, int count, int one) {
    float limit = (float)INT8_MAX / (float)one;
    for (int i = 0; i < count; i++) {
        float weight = weights[i] < limit ? weights[i] : limit;
        weights[i] = weight > -limit ? weight : -limit;
    }
}

typedef int16_t DeltaLanes __attribute__((vector_size(32), may_alias));

// Adds up a feature's deltas in one shard, as many at a time as cannot overflow 16 bits.
ALWAYS_INLINE void add_deltas(const Shard *shard, int strip, int feature,
                              int32_t *restrict totals) {
    enum {
        AT_ONCE = INT16_MAX / MAX_DELTA,
        VECTORS = STRIP_NEURONS * sizeof(int16_t) / sizeof(DeltaLanes)
    };
    const uint16_t *samples = shard->samples_with[feature];
    int count = shard->sample_counts[feature];
    for (int next = 0; next < count;) {
        DeltaLanes sums[VECTORS] = {0};
        for (int end = min_int(next + AT_ONCE, count); next < end; next++) {
            const DeltaLanes *deltas = (const DeltaLanes *)shard->deltas[strip][samples[next]];
#pragma GCC unroll 4
            for (int i = 0; i < VECTORS; i++) {
                sums[i] += deltas[i];
            }
        }
        int16_t values[STRIP_NEURONS];
        memcpy(values, sums, sizeof values);
        for (int i = 0; i < STRIP_NEURONS; i++) {
            totals[i] += values[i];
        }
    }
}

// Returns the number of samples in which the feature is active.
ALWAYS_INLINE int sum_deltas(const Minibatch *batch, int strip, int feature, float *gradient) {
    int32_t totals[STRIP_NEURONS] = {0};
    int count = 0;
    for (const Shard *shard = batch->shards; shard < batch->shards + batch->shard_count; shard++) {
        __builtin_prefetch(shard->samples_with[min_int(feature + 2, FEATURE_COUNT)]);
        add_deltas(shard, strip, feature, totals);
        count += shard->sample_counts[feature];
    }
    for (int i = 0; i < STRIP_NEURONS; i++) {
        gradient[i] = (float)totals[i] / DELTA_ONE;
    }
    return count;
}

// The step is taken as if the inputs were centred on their means, and the biases make up for it.
// Otherwise the weights of all features would move a neuron the same way at once, and throw it out
// of the range in which it learns.
void SIMD_NAME(adam_step_strip)(const Minibatch *batch, int strip) {
    float bias_gradient[STRIP_NEURONS];
    int samples = sum_deltas(batch, strip, BIAS_FEATURE, bias_gradient);
    float shift[STRIP_NEURONS] = {0};
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        float(*row)[STRIP_NEURONS] = batch->model->strips[strip].rows[feature];
        uint8_t *rounded = strip_weights_in(batch->network, strip, feature);
        __builtin_prefetch(rounded, 1);
        for (size_t line = 0; line < ADAM_PARTS * sizeof *row; line += CACHE_LINE) {
            __builtin_prefetch((char *)row + line, 1);
        }
        float gradient[STRIP_NEURONS];
        float mean = (float)sum_deltas(batch, strip, feature, gradient) / (float)samples;
        row_add(gradient, bias_gradient, -mean, STRIP_NEURONS);
        float before[STRIP_NEURONS];
        memcpy(before, row[ADAM_WEIGHT], sizeof before);
        adam_update(row[ADAM_WEIGHT], row[ADAM_MOMENTUM], row[ADAM_VARIANCE], gradient,
                    STRIP_NEURONS, batch->rate);
        clip_weights(row[ADAM_WEIGHT], STRIP_NEURONS, TRANSFORMER_ONE);
        for (int i = 0; i < STRIP_NEURONS; i++) {
            shift[i] += mean * (row[ADAM_WEIGHT][i] - before[i]);
        }
        quantise_strip_row(row[ADAM_WEIGHT], rounded);
    }
    float(*biases)[STRIP_NEURONS] = batch->model->strips[strip].biases;
    adam_update(biases[ADAM_WEIGHT], biases[ADAM_MOMENTUM], biases[ADAM_VARIANCE], bias_gradient,
                STRIP_NEURONS, batch->rate);
    row_add(biases[ADAM_WEIGHT], shift, -1, STRIP_NEURONS);
    quantise_strip_biases(biases[ADAM_WEIGHT], strip_biases_in(batch->network, strip));
}

// For the heads' parameters from the byte `first` up to `end`.
ALWAYS_INLINE void update_heads(const Minibatch *batch, size_t first, size_t end, float rate) {
    HeadValues *parts = batch->model->parts;
    size_t index = first / sizeof(float);
    adam_update(parts[ADAM_WEIGHT].values + index, parts[ADAM_MOMENTUM].values + index,
                parts[ADAM_VARIANCE].values + index, batch->shards->gradient.values + index,
                (int)((end - first) / sizeof(float)), rate);
}

void SIMD_NAME(adam_step_heads)(const Minibatch *batch) {
    float *gradient = batch->shards->gradient.values;
    for (Shard *shard = batch->shards + 1; shard < batch->shards + batch->shard_count; shard++) {
        for (int i = 0; i < HEAD_PARAMETERS; i++) {
            gradient[i] += shard->gradient.values[i];
            shard->gradient.values[i] = 0;
        }
    }
    ModelHeads *heads = &batch->model->parts[ADAM_WEIGHT].heads;
    size_t first = offsetof(ModelHeads, value_heads);
    update_heads(batch, 0, first, batch->rate);
    clip_weights((float *)&heads->origin_weights, MOVE_ORIGINS * SLAB_UNITS, POLICY_WEIGHT_ONE);
    clip_weights((float *)&heads->target_weights, MOVE_TARGETS * SLAB_UNITS, POLICY_WEIGHT_ONE);
    for (int phase = 0; phase < PHASES; phase++, first += sizeof(ModelValueHead)) {
        size_t rest = first + offsetof(ModelValueHead, second_weights);
        update_heads(batch, first, rest, READOUT_RATE * batch->rate);
        update_heads(batch, rest, first + sizeof(ModelValueHead), batch->rate);
        clip_weights((float *)&heads->value_heads[phase].readout_weights,
                     MAX_SLABS * READOUT_SIZE * SLAB_UNITS, POLICY_WEIGHT_ONE);
    }
    memset(gradient, 0, sizeof(HeadValues));
    model_quantise_heads(batch->model, batch->network);
}
