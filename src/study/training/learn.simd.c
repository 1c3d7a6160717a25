// The passes through the model, forwards to the loss and back to its gradient.
#include <math.h>

#include "study/training/lanes.h"
#include "study/training/model.h"

// So many sums at a time stay in registers.
enum { RUN_VECTORS = 8, RUN = LANES * RUN_VECTORS, LOST_SCORE = -1000 };

static const float OUTLOOK_SHARE = 0.7F;

// In logits. Beyond the first the game is decided, and its swings would drown the others.
static const float DECIDED = 4;
static const float MOST_SWING = 2.5F;
static const float MOST_LOGARITHM = 10; // keeps a swing finite, whatever the parent network

typedef struct Pass {
    _Alignas(CACHE_LINE) float hidden[HIDDEN_SIZE];
    float units[UNIT_COUNT];
    float unit_slopes[UNIT_COUNT]; // of the loss
    const Model *model;
    Model *gradient; // may be NULL
    LosingBoard board;
    int phase;
    Features features;
    int active_count;
    int active[FEATURE_COUNT];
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

static void list_active(Pass *pass) {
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

ALWAYS_INLINE void copy_run(Lanes *to, const Lanes *from) {
#pragma GCC unroll 8
    for (int v = 0; v < RUN_VECTORS; v++) {
        to[v] = from[v];
    }
}

ALWAYS_INLINE void add_run(Lanes *sums, const Lanes *values) {
#pragma GCC unroll 8
    for (int v = 0; v < RUN_VECTORS; v++) {
        sums[v] += values[v];
    }
}

static void find_units(Pass *pass) {
    for (int first = 0; first < HIDDEN_SIZE; first += RUN) {
        Lanes sums[RUN_VECTORS];
        copy_run(sums, (const Lanes *)&pass->model->hidden_biases[first]);
        for (int i = 0; i < pass->active_count; i++) {
            add_run(sums, (const Lanes *)&pass->model->hidden_weights[pass->active[i]][first]);
        }
        copy_run((Lanes *)&pass->hidden[first], sums);
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        pass->hidden[i] = clip(pass->hidden[i]);
    }
    for (int i = 0; i < UNIT_COUNT; i++) {
        pass->units[i] = pass->hidden[i] * pass->hidden[UNIT_COUNT + i];
        pass->unit_slopes[i] = 0;
    }
}

static void learn_hidden(const Pass *pass) {
    float slopes[HIDDEN_SIZE];
    for (int i = 0; i < UNIT_COUNT; i++) {
        slopes[i] = pass->unit_slopes[i] * pass->hidden[UNIT_COUNT + i];
        slopes[UNIT_COUNT + i] = pass->unit_slopes[i] * pass->hidden[i];
    }
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        slopes[i] = is_sloping(pass->hidden[i]) ? slopes[i] : 0;
    }
    Model *gradient = pass->gradient;
    add_scaled(gradient->hidden_biases, slopes, 1, HIDDEN_SIZE);
    for (int first = 0; first < HIDDEN_SIZE; first += RUN) {
        Lanes run[RUN_VECTORS];
        copy_run(run, (const Lanes *)&slopes[first]);
        for (int i = 0; i < pass->active_count; i++) {
            add_run((Lanes *)&gradient->hidden_weights[pass->active[i]][first], run);
        }
    }
}

// `slope` is that of the loss by the sum that the row of weights makes of the units.
ALWAYS_INLINE void learn_row(Pass *pass, const float *weights, float *gradient, float slope) {
    add_scaled(gradient, pass->units, slope, UNIT_COUNT);
    add_scaled(pass->unit_slopes, weights, slope, UNIT_COUNT);
}

static void learn_value(Pass *pass, const float *inner, float slope) {
    const ModelHead *head = &pass->model->heads[pass->phase];
    ModelHead *gradient = &pass->gradient->heads[pass->phase];
    gradient->output_bias += slope;
    add_scaled(gradient->output_weights, inner, slope, INNER_SIZE);
    for (int i = 0; i < INNER_SIZE; i++) {
        if (is_sloping(inner[i])) {
            float inner_slope = slope * head->output_weights[i];
            gradient->inner_biases[i] += inner_slope;
            learn_row(pass, head->inner_weights[i], gradient->inner_weights[i], inner_slope);
        }
    }
}

// `seen` is how far the search went in the swing's direction. The swing learns from the score's
// mistakes, and is not to change them, so no slope leads back through it.
static float swing_loss(Pass *pass, Deviation swing, float seen) {
    const ModelHead *head = &pass->model->heads[pass->phase];
    float size = MOST_SWING * clip(seen / MOST_SWING);
    float logarithm =
        (float)M_LN2 * (head->uncertainty_biases[swing] +
                        dot(head->uncertainty_weights[swing], pass->units, UNIT_COUNT));
    float expected = expf(fminf(logarithm, MOST_LOGARITHM));
    if (pass->gradient) {
        ModelHead *gradient = &pass->gradient->heads[pass->phase];
        float slope = SWING_SHARE * (float)M_LN2 * (expected - size);
        gradient->uncertainty_biases[swing] += slope;
        learn_row(pass, head->uncertainty_weights[swing], gradient->uncertainty_weights[swing],
                  slope);
    }
    return expected - size * logarithm;
}

static void add_head_losses(Pass *pass, const Sample *sample, Loss *loss) {
    const ModelHead *head = &pass->model->heads[pass->phase];
    float inner[INNER_SIZE];
    for (int i = 0; i < INNER_SIZE; i++) {
        inner[i] =
            clip(head->inner_biases[i] + dot(head->inner_weights[i], pass->units, UNIT_COUNT));
    }
    float logit = head->output_bias + dot(head->output_weights, inner, INNER_SIZE);
    float predicted = sigmoid(logit);
    int score = clamp_int(sample_score(sample), -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
    float searched = (float)score / CENTIPAWNS_PER_LOGIT;
    float target = (1 - OUTLOOK_SHARE) * sigmoid(searched) +
                   OUTLOOK_SHARE * ((float)sample->outlook / SURE_OUTLOOK + 1) / 2;
    float miss = predicted - target;
    if (pass->gradient) {
        learn_value(pass, inner, 2 * miss * predicted * (1 - predicted));
    }
    loss->value += miss * miss;
    float rise = fmaxf(-DECIDED, fminf(searched, DECIDED)) - fmaxf(-DECIDED, fminf(logit, DECIDED));
    loss->swing += swing_loss(pass, FALL, -rise) + swing_loss(pass, RISE, rise);
}

// A position's moves, of which those from one square are mostly together and share that work.
typedef struct Choices {
    LosingMoves list;
    MoveFeatures moves[MAX_LOSING_MOVES];
    float odds[MAX_LOSING_MOVES];
    float total;
    int chosen;
} Choices;

static void find_odds(const Pass *pass, LosingMove chosen, Choices *choices) {
    const float most_rating = 40; // keeps the odds finite
    const Model *model = pass->model;
    float origin_rating = 0;
    losing_list_moves(&pass->board, &choices->list);
    choices->total = 0;
    choices->chosen = -1;
    for (int i = 0; i < choices->list.count; i++) {
        MoveFeatures move = features_of_move(&pass->board, &pass->features, choices->list.moves[i]);
        if (i == 0 || move.origin != choices->moves[i - 1].origin) {
            origin_rating = dot(model->origin_weights[move.origin], pass->units, UNIT_COUNT);
        }
        float rating = origin_rating + model->kind_ratings[move.kind] +
                       dot(model->target_weights[move.target], pass->units, UNIT_COUNT);
        choices->moves[i] = move;
        choices->odds[i] = expf(rating > most_rating    ? most_rating
                                : rating < -most_rating ? -most_rating
                                                        : rating);
        choices->total += choices->odds[i];
        choices->chosen = choices->list.moves[i] == chosen ? i : choices->chosen;
    }
}

static void learn_policy(Pass *pass, const Choices *choices) {
    const Model *model = pass->model;
    Model *gradient = pass->gradient;
    float origin_slope = 0;
    for (int i = 0; i < choices->list.count; i++) {
        MoveFeatures move = choices->moves[i];
        float slope =
            POLICY_SHARE * (choices->odds[i] / choices->total - (float)(i == choices->chosen));
        gradient->kind_ratings[move.kind] += slope;
        learn_row(pass, model->target_weights[move.target], gradient->target_weights[move.target],
                  slope);
        origin_slope += slope;
        if (i + 1 == choices->list.count || choices->moves[i + 1].origin != move.origin) {
            learn_row(pass, model->origin_weights[move.origin],
                      gradient->origin_weights[move.origin], origin_slope);
            origin_slope = 0;
        }
    }
}

static float policy_loss(Pass *pass, LosingMove chosen) {
    Choices choices;
    find_odds(pass, chosen, &choices);
    if (choices.chosen < 0) {
        return 0;
    }
    if (pass->gradient) {
        learn_policy(pass, &choices);
    }
    return -logf(choices.odds[choices.chosen] / choices.total);
}

void SIMD_NAME(model_loss)(const Model *model, const Sample *sample, bool is_mirrored, Loss *loss,
                           Model *gradient) {
    Pass pass;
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
        learn_hidden(&pass);
    }
}
