// The passes through the model. The compiler picks the instructions, and sums have a
// fixed order, so both paths give the same bits.
#include <math.h>

#include "study/training/model.h"

enum { LANES = 8, RUN_VECTORS = 8, RUN = LANES * RUN_VECTORS, MAX_ACTIVE = 4 * 64 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

// So many units at a time stay in registers.
typedef struct Run {
    Lanes vectors[RUN_VECTORS];
} Run;

static const float RESULT_SHARE = 0.2F;
static const float MOMENTUM_KEPT = 0.9F;
static const float VARIANCE_KEPT = 0.995F;
static const float WEIGHT_DECAY = 0.02F;

typedef struct Pass {
    int active_count;
    int active[MAX_ACTIVE];
    float hidden[HIDDEN_SIZE];
    float inner[INNER_SIZE];
} Pass;

static float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

ALWAYS_INLINE float clip(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

ALWAYS_INLINE bool is_sloping(float activation) {
    return (activation > 0) & (activation < 1);
}

static void list_active(const Sample *sample, bool is_mirrored, Pass *pass) {
    LosingBoard board = sample_board(sample);
    Features features;
    features_of(&board, losing_find_attacks(&board, WHITE), losing_find_attacks(&board, BLACK),
                &features);
    int count = 0;
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        for (Bits64 squares = features.planes[plane]; squares;) {
            pass->active[count++] = 64 * plane + (bits64_pop(&squares) ^ (is_mirrored ? 7 : 0));
        }
    }
    pass->active_count = count;
}

ALWAYS_INLINE void add_scaled(float *sums, const float *values, float scale, int count) {
#pragma GCC unroll 16
    for (int i = 0; i < count; i += LANES) {
        *(Lanes *)(sums + i) += scale * *(const Lanes *)(values + i);
    }
}

ALWAYS_INLINE void run_load(Run *run, const float *values) {
#pragma GCC unroll 8
    for (int i = 0; i < RUN_VECTORS; i++) {
        run->vectors[i] = *(const Lanes *)(values + LANES * i);
    }
}

static void find_hidden(const Model *model, Pass *pass) {
    for (int first = 0; first < HIDDEN_SIZE; first += RUN) {
        Run sums;
        run_load(&sums, &model->hidden_biases[first]);
        for (int i = 0; i < pass->active_count; i++) {
            const Lanes *row = (const Lanes *)&model->hidden_weights[pass->active[i]][first];
#pragma GCC unroll 8
            for (int v = 0; v < RUN_VECTORS; v++) {
                sums.vectors[v] += row[v];
            }
        }
#pragma GCC unroll 8
        for (int v = 0; v < RUN_VECTORS; v++) {
            *(Lanes *)&pass->hidden[first + LANES * v] = sums.vectors[v];
        }
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        pass->hidden[i] = clip(pass->hidden[i]);
    }
}

static void add_to_active_rows(const Pass *pass, const float *slopes, Model *gradient) {
    for (int first = 0; first < HIDDEN_SIZE; first += RUN) {
        Run run;
        run_load(&run, slopes + first);
        for (int i = 0; i < pass->active_count; i++) {
            Lanes *row = (Lanes *)&gradient->hidden_weights[pass->active[i]][first];
#pragma GCC unroll 8
            for (int v = 0; v < RUN_VECTORS; v++) {
                row[v] += run.vectors[v];
            }
        }
    }
}

ALWAYS_INLINE float dot(const float *a, const float *b, int count) {
    Lanes sums = {0};
#pragma GCC unroll 16
    for (int i = 0; i < count; i += LANES) {
        sums += *(const Lanes *)(a + i) * *(const Lanes *)(b + i);
    }
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

// `slope` is that of the loss by the output.
static void propagate_back(const Model *model, const Pass *pass, float slope, Model *gradient) {
    float slopes[HIDDEN_SIZE] = {0};
    gradient->output_bias += slope;
    add_scaled(gradient->output_weights, pass->inner, slope, INNER_SIZE);
    for (int unit = 0; unit < INNER_SIZE; unit++) {
        if (is_sloping(pass->inner[unit])) {
            float inner_slope = slope * model->output_weights[unit];
            gradient->inner_biases[unit] += inner_slope;
            add_scaled(gradient->inner_weights[unit], pass->hidden, inner_slope, HIDDEN_SIZE);
            add_scaled(slopes, model->inner_weights[unit], inner_slope, HIDDEN_SIZE);
        }
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        slopes[i] = is_sloping(pass->hidden[i]) ? slopes[i] : 0;
    }
    add_scaled(gradient->hidden_biases, slopes, 1, HIDDEN_SIZE);
    add_to_active_rows(pass, slopes, gradient);
}

float SIMD_NAME(model_loss)(const Model *model, const Sample *sample, bool is_mirrored,
                            Model *gradient) {
    Pass pass;
    list_active(sample, is_mirrored, &pass);
    find_hidden(model, &pass);
    for (int unit = 0; unit < INNER_SIZE; unit++) {
        pass.inner[unit] = clip(model->inner_biases[unit] +
                                dot(model->inner_weights[unit], pass.hidden, HIDDEN_SIZE));
    }
    float predicted =
        sigmoid(model->output_bias + dot(model->output_weights, pass.inner, INNER_SIZE));
    int score = max_int(-MAX_NETWORK_SCORE, min_int(sample_score(sample), MAX_NETWORK_SCORE));
    float target = (1 - RESULT_SHARE) * sigmoid((float)score / CENTIPAWNS_PER_LOGIT) +
                   RESULT_SHARE * (float)(sample->result + 1) / 2;
    float miss = predicted - target;
    if (gradient) {
        propagate_back(model, &pass, 2 * miss * predicted * (1 - predicted), gradient);
    }
    return miss * miss;
}

void SIMD_NAME(model_step)(Optimiser *restrict optimiser, ModelValues *restrict gradient,
                           float rate) {
    // It also keeps the averages of unused weights from becoming denormal, which is slow.
    const float tiny = 1e-12F;
    for (int i = 0; i < MODEL_SIZE; i++) {
        float slope = gradient->values[i];
        float momentum = MOMENTUM_KEPT * optimiser->momentum.values[i] +
                         (1 - MOMENTUM_KEPT) * slope + tiny * tiny;
        float variance = VARIANCE_KEPT * optimiser->variance.values[i] +
                         (1 - VARIANCE_KEPT) * slope * slope + tiny;
        optimiser->momentum.values[i] = momentum;
        optimiser->variance.values[i] = variance;
        optimiser->weights.values[i] -=
            rate * (momentum / sqrtf(variance) + WEIGHT_DECAY * optimiser->weights.values[i]);
        gradient->values[i] = 0;
    }
}
