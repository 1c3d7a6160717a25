// Backpropagation and AdamW for the series network, on one thread, since a fit takes a small part
// of the time that its games do.
//
// The margin's label is the length of a mate, or only a bound where none was found. Its loss is the
// cross-entropy of a logistic distribution around the output. The value's is the usual one.
//
// Most features of a view are rare, so while training each also shares two factors with its like:
// rows that are added to its own, and are folded into it for the network.
#include "series/training/fit.h"

#include <math.h>
#include <string.h>

#include "base/lanes.h"
#include "base/pages.h"
#include "series/eval/eval.h"

enum {
    BATCH = 256,
    RUN_SAMPLES = 128, // that are held out together, since those of one game are alike
    HELD_OUT_ONE_IN = 24,
    FACTORS = 2,
    WARM_UP_STEPS = 100,
    HEAD_WEIGHTS = (offsetof(SeriesNetwork, board_size) - offsetof(SeriesNetwork, hidden_weights)) /
                   sizeof(float),
    VIEW_WEIGHTS = VIEW_FEATURES * VIEW_WIDTH,
    // A kind has 128 cells for the finer factor, and then 16 for the coarser.
    FINE_CELLS = 128,
    FACTOR_CELLS = FINE_CELLS + 16,
    FACTOR_WEIGHTS = VIEW_KINDS * FACTOR_CELLS * VIEW_WIDTH,
};

// Learning rates, and weight decays as multiples of them. The views' own rows decay fastest, so
// that a rare feature stays near its factors.
static const float HEAD_RATE = 0.007F;
static const float VIEW_RATE = 0.001F;
static const float FACTOR_RATE = 0.003F;
static const float HEAD_DECAY = 0.1F;
static const float VIEW_DECAY = 2;
static const float FACTOR_DECAY = 0.2F;

// Of the losses, where the main head's for the margin counts once.
static const float VALUE_WEIGHT = 3;
static const float QUICK_WEIGHT = 0.3F;

// Weights with their gradient, and Adam's running means of that and of its square.
#define OPTIMISED(count)                                                                           \
    struct {                                                                                       \
        float weights[count], gradient[count], momentum[count], variance[count];                   \
    }

typedef struct SeriesExample {
    float plan_margin;
    float features[ATTACK_FEATURES];
} SeriesExample;

typedef struct SeriesTrainer {
    const SeriesFitRequest *request;
    const SeriesSample *samples;
    SeriesExample *examples;
    uint32_t *order; // of the samples that are not held out
    size_t count;    // of those
    Random random;
    SeriesNetwork *network; // with the factors folded in
    SeriesNetwork gradient;
    OPTIMISED(HEAD_WEIGHTS) head;
    OPTIMISED(VIEW_WEIGHTS) views;
    OPTIMISED(FACTOR_WEIGHTS) factors;
    int factor_rows[VIEW_FEATURES][FACTORS];
    double losses[SERIES_OUTPUTS];
    double labels[SERIES_OUTPUTS]; // how many of each those are the sum of
} SeriesTrainer;

static float *head_of(SeriesNetwork *network) {
    return (float *)((char *)network + offsetof(SeriesNetwork, hidden_weights));
}

// On 16x16 a cell shares with its mirror image, and with its ring around the king. On 8x8 it shares
// with its square at every distance, and with its distance on every square.
static void find_factors(SeriesTrainer *trainer) {
    for (int feature = 0; feature < VIEW_FEATURES; feature++) {
        int cell = feature % VIEW_CELLS;
        int across = min_int(abs(cell % 16 - VIEW_BESIDE), VIEW_BESIDE);
        bool is_large = trainer->network->board_size == 16;
        int first = feature / VIEW_CELLS * FACTOR_CELLS;
        trainer->factor_rows[feature][0] = first + (is_large ? cell / 16 * 8 + across : cell % 64);
        trainer->factor_rows[feature][1] =
            first + FINE_CELLS +
            (is_large ? max_int(across, abs(cell / 16 - VIEW_BELOW)) : cell / 64);
    }
}

static void fold_weights(SeriesTrainer *trainer) {
    SeriesNetwork *network = trainer->network;
    memcpy(head_of(network), trainer->head.weights, sizeof trainer->head.weights);
    memcpy(network->view_weights, trainer->views.weights, sizeof network->view_weights);
    for (int feature = 0; feature < VIEW_FEATURES; feature++) {
        for (int i = 0; i < FACTORS; i++) {
            row_add(network->view_weights[feature],
                    &trainer->factors.weights[trainer->factor_rows[feature][i] * VIEW_WIDTH], 1,
                    VIEW_WIDTH);
        }
    }
}

static void randomise(Random *random, float *weights, int count, float limit) {
    enum { STEPS = 1000 };
    for (int i = 0; i < count; i++) {
        weights[i] = limit * (float)(random_below(random, 2 * STEPS + 1) - STEPS) / STEPS;
    }
}

static void start_weights(SeriesTrainer *trainer) {
    SeriesNetwork *network = trainer->network;
    if (trainer->request->parent) {
        *network = *trainer->request->parent;
    } else {
        randomise(&trainer->random, head_of(network), HEAD_WEIGHTS, 0.1F);
        memset(network->view_weights, 0, sizeof network->view_weights);
        randomise(&trainer->random, trainer->factors.weights, FACTOR_WEIGHTS,
                  network->board_size == 8 ? 0.03F : 0.005F);
    }
    memcpy(trainer->head.weights, head_of(network), sizeof trainer->head.weights);
    memcpy(trainer->views.weights, network->view_weights, sizeof network->view_weights);
    fold_weights(trainer);
}

static float logistic(float logit) {
    return 1 / (1 + expf(-logit));
}

// Writes each loss, and returns its derivative by the output.
static SeriesJudgement find_slopes(const SeriesSample *sample, SeriesJudgement judgement,
                                   float losses[SERIES_OUTPUTS]) {
    const float tiny = 1e-7F;
    int bound = sample->mate_moves ? sample->mate_moves : sample->horizon + 1;
    float lead = (float)(bound - sample->series) - judgement.outputs[OUTPUT_MARGIN];
    float shorter = logistic(MARGIN_LOGITS * (lead - 0.5F));
    float within = sample->mate_moves ? logistic(MARGIN_LOGITS * (lead + 0.5F)) : 1;
    losses[OUTPUT_MARGIN] = -logf(within - shorter + tiny);
    losses[OUTPUT_VALUE] = 0;
    SeriesJudgement slopes = {{1 - within - shorter}};
    if (sample->value != NO_SAMPLE_VALUE) {
        float chance = logistic(judgement.outputs[OUTPUT_VALUE]);
        float label = (float)sample->value / SERIES_SAMPLE_WIN;
        losses[OUTPUT_VALUE] = -label * logf(chance + tiny) - (1 - label) * logf(1 - chance + tiny);
        slopes.outputs[OUTPUT_VALUE] = VALUE_WEIGHT * (chance - label);
    }
    return slopes;
}

// Adds to the gradients of the main head's weights, and of the views' units.
static void back_through_head(SeriesTrainer *trainer, const HeadLayers *layers,
                              SeriesJudgement slopes, float *unit_slopes) {
    const SeriesNetwork *network = trainer->network;
    float hidden_slopes[HEAD_WIDTH] = {0};
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        float slope = slopes.outputs[output];
        row_add(trainer->gradient.output_weights[output], layers->hidden, slope, HEAD_WIDTH);
        row_add(hidden_slopes, network->output_weights[output], slope, HEAD_WIDTH);
    }
    FOR_EACH_LANES(i, HEAD_WIDTH) {
        LANES_AT(hidden_slopes + i) =
            LANES_WHERE_POSITIVE(LANES_OF(hidden_slopes + i), LANES_OF(layers->hidden + i));
    }
    for (int i = 0; i < HEAD_INPUTS; i++) {
        row_add(trainer->gradient.hidden_weights[i], hidden_slopes, layers->inputs[i], HEAD_WIDTH);
    }
    for (int i = 0; i < VIEW_UNITS; i++) {
        unit_slopes[i] += row_dot(network->hidden_weights[i], hidden_slopes, HEAD_WIDTH);
    }
}

static void back_through_quick_head(SeriesTrainer *trainer, const float *units,
                                    SeriesJudgement slopes, float *unit_slopes) {
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        float slope = QUICK_WEIGHT * slopes.outputs[output];
        row_add(trainer->gradient.quick_weights[output], units, slope, VIEW_UNITS);
        trainer->gradient.quick_biases[output] += slope;
        row_add(unit_slopes, trainer->network->quick_weights[output], slope, VIEW_UNITS);
    }
}

static void back_through_views(SeriesTrainer *trainer, const SeriesAccumulator *accumulator,
                               float *unit_slopes) {
    FOR_EACH_LANES(i, VIEW_UNITS) {
        LANES_AT(unit_slopes + i) =
            LANES_WHERE_POSITIVE(LANES_OF(unit_slopes + i), LANES_OF(accumulator->sums.units + i));
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            FOR_EACH_SQUARE(square, series_men_of(accumulator->board, color, role)) {
                for (int view = 0; view < 2; view++) {
                    int feature =
                        view_feature(&accumulator->views[view], piece_of(color, role), square);
                    row_add(&trainer->views.gradient[feature * VIEW_WIDTH],
                            unit_slopes + view * VIEW_WIDTH, 1, VIEW_WIDTH);
                }
            }
        }
    }
}

// Counts a sample's losses and, if it is to be learnt, adds their gradient.
static void study(SeriesTrainer *trainer, size_t index, bool learns) {
    const SeriesSample *sample = &trainer->samples[index];
    SeriesBoard board = series_sample_board(sample);
    SeriesAccumulator accumulator;
    series_accumulate(&accumulator, trainer->network, &board, opponent_of(board.side));
    Attack attack;
    attack.plan_margin = trainer->examples[index].plan_margin;
    memcpy(attack.features, trainer->examples[index].features, sizeof attack.features);
    HeadLayers layers;
    float losses[SERIES_OUTPUTS];
    SeriesJudgement slopes = find_slopes(
        sample, head_judge(trainer->network, &accumulator.sums, &attack, &layers), losses);
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        trainer->losses[output] += losses[output];
        trainer->labels[output] += output == OUTPUT_MARGIN || sample->value != NO_SAMPLE_VALUE;
    }
    if (learns) {
        float unit_slopes[VIEW_UNITS] = {0};
        back_through_head(trainer, &layers, slopes, unit_slopes);
        SeriesJudgement quick = quick_judge(trainer->network, &accumulator.sums, sample->series);
        back_through_quick_head(trainer, layers.inputs, find_slopes(sample, quick, losses),
                                unit_slopes);
        back_through_views(trainer, &accumulator, unit_slopes);
    }
}

// `weights` is the first array of an OPTIMISED. The gradient is cleared.
static void adam_step(float *restrict weights, int count, float rate, float decay) {
    float *gradient = weights + count;
    float *momentum = gradient + count;
    float *variance = momentum + count;
    const float tiny = 1e-12F; // keeps unused weights' means from becoming denormal, and slow
    for (int i = 0; i < count; i++) {
        momentum[i] += 0.1F * (gradient[i] + tiny - momentum[i]);
        variance[i] += 0.005F * (gradient[i] * gradient[i] + tiny - variance[i]);
        weights[i] -= rate * (momentum[i] / (sqrtf(variance[i]) + 0.01F) + decay * weights[i]);
        gradient[i] = 0;
    }
}

static void take_step(SeriesTrainer *trainer, float pace) {
    memcpy(trainer->head.gradient, head_of(&trainer->gradient), sizeof trainer->head.gradient);
    memset(head_of(&trainer->gradient), 0, sizeof trainer->head.gradient);
    for (int feature = 0; feature < VIEW_FEATURES; feature++) {
        for (int i = 0; i < FACTORS; i++) {
            row_add(&trainer->factors.gradient[trainer->factor_rows[feature][i] * VIEW_WIDTH],
                    &trainer->views.gradient[feature * VIEW_WIDTH], 1, VIEW_WIDTH);
        }
    }
    // The more pieces a view sums, the further one step moves the sum.
    float crowding = trainer->network->board_size == 8 ? 1 : 0.18F;
    adam_step((float *)&trainer->head, HEAD_WEIGHTS, pace * HEAD_RATE, HEAD_DECAY);
    adam_step((float *)&trainer->views, VIEW_WEIGHTS, pace * crowding * VIEW_RATE, VIEW_DECAY);
    adam_step((float *)&trainer->factors, FACTOR_WEIGHTS, pace * crowding * FACTOR_RATE,
              FACTOR_DECAY);
    fold_weights(trainer);
}

static SeriesLoss take_loss(SeriesTrainer *trainer) {
    SeriesLoss loss;
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        loss.outputs[output] = trainer->losses[output] / fmax(trainer->labels[output], 1);
        trainer->losses[output] = trainer->labels[output] = 0;
    }
    return loss;
}

static bool is_held_out(size_t index) {
    return index / RUN_SAMPLES % HELD_OUT_ONE_IN == 1;
}

static void run_epoch(SeriesTrainer *trainer, int epoch) {
    const SeriesFitRequest *request = trainer->request;
    for (size_t i = trainer->count - 1; i > 0; i--) {
        size_t other = random_next(&trainer->random) % (i + 1);
        uint32_t index = trainer->order[i];
        trainer->order[i] = trainer->order[other];
        trainer->order[other] = index;
    }
    size_t steps = (trainer->count + BATCH - 1) / BATCH;
    for (size_t step = 0; step < steps && !stop_is_due(request->stop); step++) {
        for (size_t i = step * BATCH; i < (step + 1) * BATCH && i < trainer->count; i++) {
            study(trainer, trainer->order[i], true);
        }
        float done = (float)((size_t)epoch * steps + step);
        take_step(trainer, fminf((done + 1) / WARM_UP_STEPS, 1) *
                               (1 - done / (float)steps / (float)request->epochs));
    }
    SeriesFitProgress progress = {epoch + 1, take_loss(trainer)};
    for (size_t i = 0; i < request->samples->count; i++) {
        if (is_held_out(i)) {
            study(trainer, i, false);
        }
    }
    progress.validation = take_loss(trainer);
    if (!stop_is_due(request->stop)) {
        request->progress(request->context, &progress);
    }
}

// The attack features are slow, and do not depend on the weights, so they are found once.
static void describe_samples(SeriesTrainer *trainer) {
    const SeriesFitRequest *request = trainer->request;
    for (size_t i = 0; i < request->samples->count && !stop_is_due(request->stop); i++) {
        SeriesBoard board = series_sample_board(&trainer->samples[i]);
        Attack attack;
        Planner planner;
        attack_describe(&attack, &board, opponent_of(board.side), NULL, &planner);
        trainer->examples[i].plan_margin = attack.plan_margin;
        memcpy(trainer->examples[i].features, attack.features, sizeof attack.features);
        if (!is_held_out(i)) {
            trainer->order[trainer->count++] = (uint32_t)i;
        }
    }
}

bool SIMD_NAME(series_fit)(const SeriesFitRequest *request, SeriesNetwork *network, Error *error) {
    SeriesTrainer *trainer = aligned_new(sizeof *trainer);
    SeriesExample *examples = calloc(request->samples->count, sizeof *examples);
    uint32_t *order = calloc(request->samples->count, sizeof *order);
    bool is_done = (trainer && examples && order) || FAIL_MEMORY(error);
    if (is_done) {
        memset(trainer, 0, sizeof *trainer);
        trainer->request = request;
        trainer->samples = request->samples->items;
        trainer->examples = examples;
        trainer->order = order;
        trainer->random.state = random_mix(request->seed);
        trainer->network = network;
        find_factors(trainer);
        start_weights(trainer);
        describe_samples(trainer);
    }
    for (int epoch = 0; is_done && epoch < request->epochs && !stop_is_due(request->stop);
         epoch++) {
        run_epoch(trainer, epoch);
    }
    free(order);
    free(examples);
    aligned_free(trainer);
    return is_done;
}
