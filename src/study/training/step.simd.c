// The optimiser.
#include <math.h>

#include "study/training/model.h"

static const float MOMENTUM_KEPT = 0.9F;
static const float VARIANCE_KEPT = 0.995F;
static const float WEIGHT_DECAY = 0.02F;

// Weights that become bytes must stay within a byte's range.
ALWAYS_INLINE void confine(float *weights, size_t size, int one) {
    float limit = (float)INT8_MAX / (float)one;
    for (size_t i = 0; i < size / sizeof *weights; i++) {
        float weight = weights[i] < limit ? weights[i] : limit;
        weights[i] = weight > -limit ? weight : -limit;
    }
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
    Model *model = &optimiser->weights.model;
    confine((float *)&model->hidden_weights, sizeof model->hidden_weights, HIDDEN_ONE);
    confine((float *)&model->origin_weights, sizeof model->origin_weights, POLICY_WEIGHT_ONE);
    confine((float *)&model->target_weights, sizeof model->target_weights, POLICY_WEIGHT_ONE);
    for (ModelHead *head = model->heads; head < model->heads + PHASES; head++) {
        confine((float *)&head->inner_weights, sizeof head->inner_weights, INNER_WEIGHT_ONE);
        confine((float *)&head->uncertainty_weights, sizeof head->uncertainty_weights,
                POLICY_WEIGHT_ONE);
    }
}
