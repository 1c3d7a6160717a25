// The losses of samples, and their backpropagation through the heads to the transformer's sums.
//
// The compiler picks the vector instructions, but every sum has a fixed order, so both SIMD paths
// give the same bits.
#include <math.h>

#include "base/lanes.h"
#include "base/random.h"
#include "losing/nnue/evaluate.h"
#include "losing/training/minibatch.h"

enum {
    LOST_SCORE = -1000, // at or below it no move is good, and the policy is not trained
    POLICY_DRAWS = 4,
    TILE_VECTORS = 8, // as many as stay in registers
    TILE = LANE_COUNT * TILE_VECTORS,
};

// The value's label is this much the TD(lambda) return, and for the rest the search's score. Labels
// that leaned more on the search's score lost 24 +- 16 Elo, and those that leaned less gained none.
static const float TD_RETURN_SHARE = 0.7F;

// In logits. Beyond DECIDED, changes of the score mean little and would drown the others.
static const float DECIDED = 4;
static const float MOST_UNCERTAINTY = 2.5F;
static const float MOST_LOGARITHM = 10; // keeps exp finite for any parent network

// One sample's way through the network.
typedef struct TrainingPass {
    Evaluator evaluator;
    Activations activations;
    _Alignas(CACHE_LINE) float units[MAX_SLABS][SLAB_UNITS];
    float unit_deltas[MAX_SLABS][SLAB_UNITS];
    float readout_deltas[READOUT_SIZE];
    const ModelHeads *heads;
    ModelHeads *gradient; // may be NULL
    int slab_count;
    LosingBoard board;
    Loss loss;
} TrainingPass;

static float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

ALWAYS_INLINE float clip(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

ALWAYS_INLINE float limit(float value, float most) {
    value = value > -most ? value : -most;
    return value < most ? value : most;
}

ALWAYS_INLINE bool is_unclipped(float activation) {
    return (activation > 0) & (activation < 1);
}

// The value head's activations.
typedef struct ValuePass {
    float sums[HIDDEN_SIZE];
    float hidden[2 * HIDDEN_SIZE];
    float second[SECOND_SIZE];
} ValuePass;

static float find_logit(const TrainingPass *pass, const ReadoutSums *sums, ValuePass *value) {
    const Activations *activations = &pass->activations;
    const ModelValueHead *head = &pass->heads->value_heads[activations->phase];
    const uint16_t *shifts = activations->network->value_heads[activations->phase].hidden_shifts;
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        float sum =
            head->readout_biases[i] + (float)sums->hidden[i] / (float)(HIDDEN_ONE << shifts[i]);
        value->sums[i] = sum;
        value->hidden[i] = clip(sum);
        value->hidden[HIDDEN_SIZE + i] = clip(sum * sum);
    }
    memcpy(value->second, head->second_biases, sizeof value->second);
    for (int i = 0; i < 2 * HIDDEN_SIZE; i++) {
        row_add(value->second, head->second_weights[i], value->hidden[i], SECOND_SIZE);
    }
    for (int i = 0; i < SECOND_SIZE; i++) {
        value->second[i] = clip(value->second[i]);
    }
    return head->output_bias + row_dot(head->output_weights, value->hidden, HIDDEN_SIZE) +
           row_dot(head->second_outputs, value->second, SECOND_SIZE);
}

static void backprop_logit(TrainingPass *pass, const ValuePass *value, float delta) {
    const ModelValueHead *head = &pass->heads->value_heads[pass->activations.phase];
    ModelValueHead *gradient = &pass->gradient->value_heads[pass->activations.phase];
    gradient->output_bias += delta;
    row_add(gradient->output_weights, value->hidden, delta, HIDDEN_SIZE);
    row_add(gradient->second_outputs, value->second, delta, SECOND_SIZE);
    float second_deltas[SECOND_SIZE];
    for (int i = 0; i < SECOND_SIZE; i++) {
        second_deltas[i] = is_unclipped(value->second[i]) ? delta * head->second_outputs[i] : 0;
        gradient->second_biases[i] += second_deltas[i];
    }
    for (int i = 0; i < 2 * HIDDEN_SIZE; i++) {
        row_add(gradient->second_weights[i], second_deltas, value->hidden[i], SECOND_SIZE);
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        float plain = delta * head->output_weights[i] +
                      row_dot(head->second_weights[i], second_deltas, SECOND_SIZE);
        float squared = 2 * value->sums[i] *
                        row_dot(head->second_weights[HIDDEN_SIZE + i], second_deltas, SECOND_SIZE);
        pass->readout_deltas[i] = (is_unclipped(value->hidden[i]) ? plain : 0) +
                                  (is_unclipped(value->hidden[HIDDEN_SIZE + i]) ? squared : 0);
    }
}

// `seen` is how far the search's score lies from the network's, in this direction. It is treated as
// a constant (a stop-gradient), so that the score is not trained to suit its uncertainty.
static void add_uncertainty_loss(TrainingPass *pass, const ReadoutSums *sums, int direction,
                                 float seen) {
    const ModelValueHead *head = &pass->heads->value_heads[pass->activations.phase];
    float size = MOST_UNCERTAINTY * clip(seen / MOST_UNCERTAINTY);
    float logarithm = (float)M_LN2 * (head->readout_biases[HIDDEN_SIZE + direction] +
                                      (float)sums->uncertainty[direction] / LOGIT_ONE);
    float expected = expf(limit(logarithm, MOST_LOGARITHM));
    pass->readout_deltas[HIDDEN_SIZE + direction] =
        UNCERTAINTY_SHARE * (float)M_LN2 * (expected - size);
    pass->loss.uncertainty += expected - size * logarithm;
}

static void add_value_losses(TrainingPass *pass, const Sample *sample) {
    ReadoutSums sums;
    nnue_readout(&pass->activations, &sums);
    ValuePass value;
    float logit = find_logit(pass, &sums, &value);
    float predicted = sigmoid(logit);
    int score = clamp_int(sample_score(sample), -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
    float searched = (float)score / CENTIPAWNS_PER_LOGIT;
    float target = (1 - TD_RETURN_SHARE) * sigmoid(searched) +
                   TD_RETURN_SHARE * ((float)sample->td_return / TD_RETURN_WIN + 1) / 2;
    float difference = predicted - target;
    if (pass->gradient) {
        backprop_logit(pass, &value, VALUE_SHARE * difference);
    }
    pass->loss.value += difference * difference;
    float rise = limit(searched, DECIDED) - limit(logit, DECIDED);
    add_uncertainty_loss(pass, &sums, FALL, -rise);
    add_uncertainty_loss(pass, &sums, RISE, rise);
}

// Sets the units' deltas from the neurons that read them, leaving out those that are clipped.
static void backprop_readout(TrainingPass *pass) {
    const ModelValueHead *head = &pass->heads->value_heads[pass->activations.phase];
    ModelValueHead *gradient = &pass->gradient->value_heads[pass->activations.phase];
    int live[READOUT_SIZE];
    int count = 0;
    for (int i = 0; i < READOUT_SIZE; i++) {
        gradient->readout_biases[i] += pass->readout_deltas[i];
        live[count] = i;
        count += pass->readout_deltas[i] != 0;
    }
    for (int slab = 0; slab < pass->slab_count; slab++) {
        for (int i = 0; i < SLAB_UNITS; i++) {
            pass->units[slab][i] = (float)pass->activations.units[slab][i] / TRANSFORMER_ONE;
        }
        for (int first = 0; first < SLAB_UNITS; first += TILE) {
            Lanes sums[TILE_VECTORS] = {0};
            for (int i = 0; i < count; i++) {
                float delta = pass->readout_deltas[live[i]];
                const float *weights = &head->readout_weights[slab][live[i]][first];
                FOR_EACH_LANES(lane, TILE) {
                    sums[lane / LANE_COUNT] += LANES_OF(weights + lane) * delta;
                }
                row_add(&gradient->readout_weights[slab][live[i]][first], &pass->units[slab][first],
                        delta, TILE);
            }
            FOR_EACH_LANES(lane, TILE) {
                LANES_AT(&pass->unit_deltas[slab][first + lane]) = sums[lane / LANE_COUNT];
            }
        }
    }
}

static void backprop_move(TrainingPass *pass, LosingMove move, float delta) {
    MoveFeatures features = features_of_move(&pass->board, &pass->activations.features, move);
    const ModelHeads *heads = pass->heads;
    ModelHeads *gradient = pass->gradient;
    gradient->kind_logits[features.kind] += delta;
    row_add(gradient->origin_weights[features.origin], pass->units[0], delta, SLAB_UNITS);
    row_add(gradient->target_weights[features.target], pass->units[0], delta, SLAB_UNITS);
    row_add(pass->unit_deltas[0], heads->origin_weights[features.origin], delta, SLAB_UNITS);
    row_add(pass->unit_deltas[0], heads->target_weights[features.target], delta, SLAB_UNITS);
}

// The softmax's gradient lowers each move by its chance. A few evenly spaced draws from the moves
// (systematic sampling) give that on average, at a fraction of the cost. `start` is from 0 to 1.
static void add_policy_loss(TrainingPass *pass, LosingMove chosen, float start) {
    const float most_logit = 40; // keeps the odds finite
    LosingMoves list;
    int logits[MAX_LOSING_MOVES];
    float odds[MAX_LOSING_MOVES];
    losing_list_moves(&pass->board, &list);
    nnue_policy(&pass->board, &pass->activations, &list, logits);
    float total = 0;
    float chosen_odds = 0;
    for (int i = 0; i < list.count; i++) {
        odds[i] = expf(limit((float)logits[i] / LOGIT_ONE, most_logit));
        total += odds[i];
        chosen_odds = list.moves[i] == chosen ? odds[i] : chosen_odds;
    }
    if (chosen_odds == 0) {
        return;
    }
    pass->loss.policy += logf(total) - logf(chosen_odds);
    float reached = start;
    for (int i = 0; pass->gradient && i < list.count; i++) {
        int before = (int)reached;
        reached += odds[i] * (POLICY_DRAWS / total);
        int draws = (int)reached - before - (list.moves[i] == chosen ? POLICY_DRAWS : 0);
        if (draws != 0) {
            backprop_move(pass, list.moves[i], POLICY_SHARE * (float)draws / POLICY_DRAWS);
        }
    }
}

// The delta of one factor of a unit, which is 0 where it is clipped.
ALWAYS_INLINE float factor_delta(float unit_delta, int16_t sum, int16_t other) {
    int factor = ((sum > 0) & (sum < INT8_MAX)) ? clamp_int(other, 0, INT8_MAX) : 0;
    return unit_delta * (float)factor * (1.0F / TRANSFORMER_ONE);
}

static void backprop_slab(const TrainingPass *pass, int slab, Shard *shard, int index) {
    const SlabSums *pairs = &pass->evaluator.by_side[WHITE].slabs[slab];
    int16_t sums[SLAB_NEURONS];
    for (int i = 0; i < SUM_PAIRS; i++) {
        sums[2 * i] = pairs->even[i];
        sums[2 * i + 1] = pairs->odd[i];
    }
    float deltas[SLAB_NEURONS];
    for (int i = 0; i < SLAB_UNITS; i++) {
        float delta = pass->unit_deltas[slab][i];
        deltas[i] = factor_delta(delta, sums[i], sums[SLAB_UNITS + i]);
        deltas[SLAB_UNITS + i] = factor_delta(delta, sums[SLAB_UNITS + i], sums[i]);
    }
    for (int strip = 0; strip < SLAB_STRIPS; strip++) {
        int16_t *rounded = shard->deltas[SLAB_STRIPS * slab + strip][index];
        for (int i = 0; i < STRIP_NEURONS; i++) {
            rounded[i] =
                (int16_t)round_within(deltas[STRIP_NEURONS * strip + i] * DELTA_ONE, MAX_DELTA);
        }
    }
}

static void note_features(const Features *features, Shard *shard, int index) {
    shard->samples_with[BIAS_FEATURE][shard->sample_counts[BIAS_FEATURE]++] = (uint16_t)index;
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        for (Bitboard squares = features->planes[plane]; squares;) {
            int feature = 64 * plane + bb_pop(&squares);
            shard->samples_with[feature][shard->sample_counts[feature]++] = (uint16_t)index;
        }
    }
}

Loss SIMD_NAME(backprop_samples)(const Minibatch *batch, const Sample *samples, int count,
                                 Shard *shard) {
    TrainingPass pass = {.heads = &batch->model->parts[ADAM_WEIGHT].heads,
                         .gradient = shard ? &shard->gradient.heads : NULL,
                         .slab_count = batch->model->slab_count};
    evaluator_start(&pass.evaluator, batch->network);
    if (shard) {
        memset(shard->sample_counts, 0, sizeof shard->sample_counts);
    }
    for (int i = 0; i < count; i++) {
        const Sample *sample = &samples[i];
        pass.board = sample_board(sample, i % 2);
        // Samples have White to move, so Black's accumulator stays empty.
        pass.evaluator.by_side[WHITE] = pass.evaluator.by_side[BLACK];
        nnue_forward_as(&pass.evaluator, &pass.board, sample_defends(sample), &pass.activations);
        add_value_losses(&pass, sample);
        if (shard) {
            backprop_readout(&pass);
        }
        if (sample_score(sample) > LOST_SCORE) {
            uint64_t bits = random_mix(sample_occupied(sample) + (uint64_t)i);
            add_policy_loss(&pass, sample_move(sample, i % 2), (float)(bits & 1023) / 1024);
        }
        for (int slab = 0; shard && slab < pass.slab_count; slab++) {
            backprop_slab(&pass, slab, shard, i);
        }
        if (shard) {
            note_features(&pass.activations.features, shard, i);
        }
    }
    return pass.loss;
}
