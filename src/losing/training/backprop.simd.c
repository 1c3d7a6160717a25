// The arithmetic of training: the forward pass to the loss, backpropagation to its gradient, and a
// step of the AdamW optimiser.
//
// The compiler picks the vector instructions, but every sum has a fixed order, so both SIMD paths
// give the same bits.
#include <math.h>

#include "base/lanes.h"
#include "losing/training/model.h"

// The accumulator is summed in tiles, each of as many floats as stay in registers.
enum { TILE_VECTORS = 8, TILE = LANE_COUNT * TILE_VECTORS };

// At or below this score no move is good, and the policy is not trained.
enum { LOST_SCORE = -1000 };

// The value's label is this much the TD(lambda) return, and for the rest the search's score. Labels
// that leaned more on the search's score lost 24 +- 16 Elo, and those that leaned less gained none.
static const float TD_RETURN_SHARE = 0.7F;

// In logits. Beyond DECIDED, changes of the score mean little and would drown the others.
static const float DECIDED = 4;
static const float MOST_UNCERTAINTY = 2.5F;
static const float MOST_LOGARITHM = 10; // keeps exp finite for any parent network

// Two chains of additions, to hide their latency.
ALWAYS_INLINE float dot(const float *a, const float *b, int count) {
    Lanes even = {0};
    Lanes odd = {0};
#pragma GCC unroll 8
    for (int i = 0; i < count; i += 2 * LANE_COUNT) {
        even += *(const Lanes *)(a + i) * *(const Lanes *)(b + i);
        odd += *(const Lanes *)(a + i + LANE_COUNT) * *(const Lanes *)(b + i + LANE_COUNT);
    }
    Lanes sums = even + odd;
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

// One sample's activations. A delta is the derivative of the loss by a neuron's value.
typedef struct TrainingPass {
    _Alignas(CACHE_LINE) float accumulator[ACCUMULATOR_SIZE];
    float units[UNIT_COUNT];
    float unit_deltas[UNIT_COUNT];
    const Model *model;
    Model *gradient; // may be NULL
    LosingBoard board;
    int phase;
    Features features;
    int active_count;
    int active[FEATURE_COUNT];
} TrainingPass;

static float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

ALWAYS_INLINE float clip(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

ALWAYS_INLINE bool is_unclipped(float activation) {
    return (activation > 0) & (activation < 1);
}

static void list_active(TrainingPass *pass) {
    features_of(&pass->board, &pass->features);
    int count = 0;
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): features_of fills every plane
        for (Bitboard squares = pass->features.planes[plane]; squares;) {
            pass->active[count++] = 64 * plane + bb_pop(&squares);
        }
    }
    pass->active_count = count;
}

ALWAYS_INLINE void copy_tile(Lanes *to, const Lanes *from) {
#pragma GCC unroll 8
    for (int v = 0; v < TILE_VECTORS; v++) {
        to[v] = from[v];
    }
}

ALWAYS_INLINE void add_tile(Lanes *sums, const Lanes *values) {
#pragma GCC unroll 8
    for (int v = 0; v < TILE_VECTORS; v++) {
        sums[v] += values[v];
    }
}

static void find_units(TrainingPass *pass) {
    for (int first = 0; first < ACCUMULATOR_SIZE; first += TILE) {
        Lanes sums[TILE_VECTORS];
        copy_tile(sums, (const Lanes *)&pass->model->transformer_biases[first]);
        for (int i = 0; i < pass->active_count; i++) {
            add_tile(sums,
                     (const Lanes *)&pass->model->transformer_weights[pass->active[i]][first]);
        }
        copy_tile((Lanes *)&pass->accumulator[first], sums);
    }
    for (int i = 0; i < ACCUMULATOR_SIZE; i++) {
        pass->accumulator[i] = clip(pass->accumulator[i]);
    }
    for (int i = 0; i < UNIT_COUNT; i++) {
        pass->units[i] = pass->accumulator[i] * pass->accumulator[UNIT_COUNT + i];
        pass->unit_deltas[i] = 0;
    }
}

static void backprop_transformer(const TrainingPass *pass) {
    float deltas[ACCUMULATOR_SIZE];
    for (int i = 0; i < UNIT_COUNT; i++) {
        deltas[i] = pass->unit_deltas[i] * pass->accumulator[UNIT_COUNT + i];
        deltas[UNIT_COUNT + i] = pass->unit_deltas[i] * pass->accumulator[i];
    }
    for (int i = 0; i < ACCUMULATOR_SIZE; i++) {
        deltas[i] = is_unclipped(pass->accumulator[i]) ? deltas[i] : 0;
    }
    Model *gradient = pass->gradient;
    row_add(gradient->transformer_biases, deltas, 1, ACCUMULATOR_SIZE);
    for (int first = 0; first < ACCUMULATOR_SIZE; first += TILE) {
        Lanes tile[TILE_VECTORS];
        copy_tile(tile, (const Lanes *)&deltas[first]);
        for (int i = 0; i < pass->active_count; i++) {
            add_tile((Lanes *)&gradient->transformer_weights[pass->active[i]][first], tile);
        }
    }
}

// Backpropagates through one neuron that reads the units.
ALWAYS_INLINE void backprop_neuron(TrainingPass *pass, const float *weights, float *gradient,
                                   float delta) {
    row_add(gradient, pass->units, delta, UNIT_COUNT);
    row_add(pass->unit_deltas, weights, delta, UNIT_COUNT);
}

static void backprop_value(TrainingPass *pass, const float *hidden, float delta) {
    const ModelValueHead *head = &pass->model->value_heads[pass->phase];
    ModelValueHead *gradient = &pass->gradient->value_heads[pass->phase];
    gradient->output_bias += delta;
    row_add(gradient->output_weights, hidden, delta, HIDDEN_SIZE);
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        if (is_unclipped(hidden[i])) {
            float hidden_delta = delta * head->output_weights[i];
            gradient->hidden_biases[i] += hidden_delta;
            backprop_neuron(pass, head->hidden_weights[i], gradient->hidden_weights[i],
                            hidden_delta);
        }
    }
}

// `seen` is how far the search's score lies from the network's, in this direction. It is treated as
// a constant (a stop-gradient), so that the score is not trained to suit its uncertainty.
static float uncertainty_loss(TrainingPass *pass, Deviation direction, float seen) {
    const ModelValueHead *head = &pass->model->value_heads[pass->phase];
    float size = MOST_UNCERTAINTY * clip(seen / MOST_UNCERTAINTY);
    float logarithm =
        (float)M_LN2 * (head->uncertainty_biases[direction] +
                        dot(head->uncertainty_weights[direction], pass->units, UNIT_COUNT));
    float expected = expf(fminf(logarithm, MOST_LOGARITHM));
    if (pass->gradient) {
        ModelValueHead *gradient = &pass->gradient->value_heads[pass->phase];
        float delta = UNCERTAINTY_SHARE * (float)M_LN2 * (expected - size);
        gradient->uncertainty_biases[direction] += delta;
        backprop_neuron(pass, head->uncertainty_weights[direction],
                        gradient->uncertainty_weights[direction], delta);
    }
    return expected - size * logarithm;
}

static void add_head_losses(TrainingPass *pass, const Sample *sample, Loss *loss) {
    const ModelValueHead *head = &pass->model->value_heads[pass->phase];
    float hidden[HIDDEN_SIZE];
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        hidden[i] =
            clip(head->hidden_biases[i] + dot(head->hidden_weights[i], pass->units, UNIT_COUNT));
    }
    float logit = head->output_bias + dot(head->output_weights, hidden, HIDDEN_SIZE);
    float predicted = sigmoid(logit);
    int score = clamp_int(sample_score(sample), -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
    float searched = (float)score / CENTIPAWNS_PER_LOGIT;
    float target = (1 - TD_RETURN_SHARE) * sigmoid(searched) +
                   TD_RETURN_SHARE * ((float)sample->td_return / TD_RETURN_WIN + 1) / 2;
    float difference = predicted - target;
    if (pass->gradient) {
        backprop_value(pass, hidden, 2 * difference * predicted * (1 - predicted));
    }
    loss->value += difference * difference;
    float rise = fmaxf(-DECIDED, fminf(searched, DECIDED)) - fmaxf(-DECIDED, fminf(logit, DECIDED));
    loss->uncertainty += uncertainty_loss(pass, FALL, -rise) + uncertainty_loss(pass, RISE, rise);
}

// The softmax over a position's moves. Moves from one square are mostly listed together, and share
// their origin's term.
typedef struct PolicySoftmax {
    LosingMoves list;
    MoveFeatures moves[MAX_LOSING_MOVES];
    float odds[MAX_LOSING_MOVES];
    float total;
    int chosen;
} PolicySoftmax;

static void find_softmax(const TrainingPass *pass, LosingMove chosen, PolicySoftmax *softmax) {
    const float most_logit = 40; // keeps the odds finite
    const Model *model = pass->model;
    float origin_logit = 0;
    losing_list_moves(&pass->board, &softmax->list);
    softmax->total = 0;
    softmax->chosen = -1;
    for (int i = 0; i < softmax->list.count; i++) {
        MoveFeatures move = features_of_move(&pass->board, &pass->features, softmax->list.moves[i]);
        if (i == 0 || move.origin != softmax->moves[i - 1].origin) {
            origin_logit = dot(model->origin_weights[move.origin], pass->units, UNIT_COUNT);
        }
        float logit = origin_logit + model->kind_logits[move.kind] +
                      dot(model->target_weights[move.target], pass->units, UNIT_COUNT);
        softmax->moves[i] = move;
        softmax->odds[i] = expf(logit > most_logit    ? most_logit
                                : logit < -most_logit ? -most_logit
                                                      : logit);
        softmax->total += softmax->odds[i];
        softmax->chosen = softmax->list.moves[i] == chosen ? i : softmax->chosen;
    }
}

static void backprop_policy(TrainingPass *pass, const PolicySoftmax *softmax) {
    const Model *model = pass->model;
    Model *gradient = pass->gradient;
    float origin_delta = 0;
    for (int i = 0; i < softmax->list.count; i++) {
        MoveFeatures move = softmax->moves[i];
        float delta =
            POLICY_SHARE * (softmax->odds[i] / softmax->total - (float)(i == softmax->chosen));
        gradient->kind_logits[move.kind] += delta;
        backprop_neuron(pass, model->target_weights[move.target],
                        gradient->target_weights[move.target], delta);
        origin_delta += delta;
        if (i + 1 == softmax->list.count || softmax->moves[i + 1].origin != move.origin) {
            backprop_neuron(pass, model->origin_weights[move.origin],
                            gradient->origin_weights[move.origin], origin_delta);
            origin_delta = 0;
        }
    }
}

static float policy_loss(TrainingPass *pass, LosingMove chosen) {
    PolicySoftmax softmax;
    find_softmax(pass, chosen, &softmax);
    if (softmax.chosen < 0) {
        return 0;
    }
    if (pass->gradient) {
        backprop_policy(pass, &softmax);
    }
    return -logf(softmax.odds[softmax.chosen] / softmax.total);
}

void SIMD_NAME(model_loss)(const Model *model, const Sample *sample, bool is_mirrored, Loss *loss,
                           Model *gradient) {
    TrainingPass pass;
    pass.model = model;
    pass.gradient = gradient;
    pass.board = sample_board(sample, is_mirrored);
    pass.phase = network_phase(&pass.board);
    list_active(&pass);
    find_units(&pass);
    add_head_losses(&pass, sample, loss);
    if (sample_score(sample) > LOST_SCORE) {
        loss->policy += policy_loss(&pass, sample_move(sample, is_mirrored));
    }
    if (gradient) {
        backprop_transformer(&pass);
    }
}

static const float BETA1 = 0.9F;
static const float BETA2 = 0.995F;
static const float WEIGHT_DECAY = 0.02F;

// Weight clipping: those that are quantised to bytes must stay within a byte's range.
ALWAYS_INLINE void clip_weights(float *weights, size_t size, int one) {
    float limit = (float)INT8_MAX / (float)one;
    for (size_t i = 0; i < size / sizeof *weights; i++) {
        float weight = weights[i] < limit ? weights[i] : limit;
        weights[i] = weight > -limit ? weight : -limit;
    }
}

void SIMD_NAME(model_step)(Optimiser *restrict optimiser, ModelValues *restrict gradient,
                           float rate) {
    // Adam's epsilon. It also keeps the averages of unused weights from becoming slow denormals.
    const float tiny = 1e-12F;
    for (int i = 0; i < MODEL_SIZE; i++) {
        float derivative = gradient->values[i];
        float momentum =
            BETA1 * optimiser->momentum.values[i] + (1 - BETA1) * derivative + tiny * tiny;
        float variance =
            BETA2 * optimiser->variance.values[i] + (1 - BETA2) * derivative * derivative + tiny;
        optimiser->momentum.values[i] = momentum;
        optimiser->variance.values[i] = variance;
        optimiser->weights.values[i] -=
            rate * (momentum / sqrtf(variance) + WEIGHT_DECAY * optimiser->weights.values[i]);
        gradient->values[i] = 0;
    }
    Model *model = &optimiser->weights.model;
    clip_weights((float *)&model->transformer_weights, sizeof model->transformer_weights,
                 TRANSFORMER_ONE);
    clip_weights((float *)&model->origin_weights, sizeof model->origin_weights, POLICY_WEIGHT_ONE);
    clip_weights((float *)&model->target_weights, sizeof model->target_weights, POLICY_WEIGHT_ONE);
    for (ModelValueHead *head = model->value_heads; head < model->value_heads + PHASES; head++) {
        clip_weights((float *)&head->hidden_weights, sizeof head->hidden_weights,
                     HIDDEN_WEIGHT_ONE);
        clip_weights((float *)&head->uncertainty_weights, sizeof head->uncertainty_weights,
                     POLICY_WEIGHT_ONE);
    }
}
