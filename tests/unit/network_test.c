#include <math.h>

#include "base/array.h"
#include "losing/nnue/evaluate.h"
#include "losing/training/minibatch.h"
#include "support/support.h"

typedef struct Outputs {
    Evaluation evaluation;
    int logits[MAX_LOSING_MOVES];
} Outputs;

static Outputs outputs_of(Evaluator *evaluator, const LosingBoard *board) {
    Activations activations;
    nnue_forward(evaluator, board, &activations);
    Outputs outputs = {nnue_value(&activations)};
    LosingMoves list;
    losing_list_moves(board, &list);
    nnue_policy(board, &activations, &list, outputs.logits);
    return outputs;
}

static Outputs outputs_afresh(const Network *network, const LosingBoard *board) {
    Evaluator evaluator;
    evaluator_start(&evaluator, network);
    evaluator.inference = &INFERENCE_portable;
    return outputs_of(&evaluator, board);
}

static int logit_of(const Network *network, const LosingBoard *board, LosingMove move) {
    LosingMoves list;
    losing_list_moves(board, &list);
    for (int i = 0; i < list.count; i++) {
        if (list.moves[i] == move) {
            return outputs_afresh(network, board).logits[i];
        }
    }
    abort();
}

static Network *required(Network *network) {
    if (!network) {
        abort();
    }
    return network;
}

static Network *built_in_network(void) {
    return required(network_load(NULL, &(Error){""}));
}

// One with a move, which is put in `move`.
static Position random_position(Random *random, Move *move) {
    for (;;) {
        Position position = random_setup(&LOSING_RULES, "PPPNBRQKpppnbrqk",
                                         2 + random_below(random, 30), 8, random);
        LosingBoard board = losing_board_of(&position);
        LosingMoves list;
        losing_list_moves(&board, &list);
        if (list.count > 0 && board.en_passant == NO_SQUARE) {
            *move = losing_move_unpack(list.moves[random_below(random, list.count)]);
            return position;
        }
    }
}

static Bitboard offers_in(const char *fen, int plane) {
    Position position = position_in(&LOSING_RULES, fen);
    LosingBoard board = losing_board_of(&position);
    Features features;
    features_of(&board, false, &features);
    return features.planes[plane];
}

TEST(an_offer_is_known_by_its_takers_and_its_guards) {
    enum { A4 = 24, B4 = 25, D4 = 27, E5 = 36 };
    assert_int_equal(offers_in("8/8/2n5/p7/8/8/1P6/8 w", OWN_OFFERS + OFFERS_WITH_CHOICE),
                     bb_of(B4));
    assert_int_equal(offers_in("8/8/2n5/p7/8/8/1P6/8 w", OWN_OFFERS + OFFERS_GUARDED), 0);
    assert_int_equal(offers_in("8/8/8/p7/8/3N4/1P6/8 w", OWN_OFFERS + OFFERS_GUARDED), bb_of(B4));
    assert_int_equal(offers_in("8/8/2n5/p7/8/1P6/8/8 w", ENEMY_OFFERS), bb_of(A4));
    assert_int_equal(offers_in("8/8/2n5/8/8/8/8/B7 w", OWN_OFFERS + 1), bb_of(D4) | bb_of(E5));
}

// Random bytes make every sum wrap and every layer clip.
static Network *network_of_noise(int slab_count, Random *random) {
    Network *network = required(network_new(slab_count, &(Error){""}));
    for (size_t i = offsetof(Network, origin_weights); i < network_size(network); i++) {
        ((uint8_t *)network)[i] = (uint8_t)random_next(random);
    }
    for (int slab = 0; slab < slab_count; slab++) {
        memset(network->slabs[slab].weights[NO_FEATURE], TRANSFORMER_ZERO, SLAB_NEURONS);
    }
    for (int i = 0; i < PHASES * HIDDEN_SIZE; i++) {
        network->value_heads[i % PHASES].hidden_shifts[i / PHASES] %= MAX_HIDDEN_SHIFT + 1;
    }
    return network;
}

TEST(incremental_evaluation_is_the_same_as_afresh_on_every_path) {
    Random random = {30};
    Network *networks[] = {built_in_network(), network_of_noise(MAX_SLABS, &random)};
    for (size_t round = 0; round < COUNT_OF(networks); round++) {
        Evaluator evaluator;
        evaluator_start(&evaluator, networks[round]);
        const Inference *paths[] = {evaluator.inference, SIMD_CHOOSE(&INFERENCE)};
        for (int i = 0; i < 500; i++) {
            Move move;
            Position position = random_position(&random, &move);
            LosingBoard board = losing_board_of(&position);
            evaluator.inference = paths[i % 2];
            Outputs incremental = outputs_of(&evaluator, &board);
            Outputs fresh = outputs_afresh(networks[round], &board);
            assert_memory_equal(&incremental, &fresh, sizeof fresh);
        }
        network_free(networks[round]);
    }
}

TEST(a_sample_is_the_position_from_the_side_of_the_mover) {
    Random random = {31};
    Network *network = built_in_network();
    for (int i = 0; i < 300; i++) {
        Move move;
        Position position = random_position(&random, &move);
        int score = random_below(&random, 60000) - 30000;
        Sample sample = sample_of(&position, move, score);
        LosingBoard original = losing_board_of(&position);
        LosingBoard restored = sample_board(&sample, false);
        assert_int_equal(sample_score(&sample), score);
        assert_int_equal(outputs_afresh(network, &restored).evaluation.score,
                         outputs_afresh(network, &original).evaluation.score);
        assert_int_equal(logit_of(network, &restored, sample_move(&sample, false)),
                         logit_of(network, &original, losing_move_pack(move)));
    }
    network_free(network);
}

static Model model;

static Network *quantised_model(void) {
    Network *network = required(network_new(model.slab_count, &(Error){""}));
    model_quantise(&model, network);
    return network;
}

static void start_model(const Network *parent, int slab_count) {
    memset(&model, 0, sizeof model);
    model_start(&model, parent, slab_count, 1);
}

// The reference: the network as its documentation describes it, without any rounding.
typedef struct ExactOutputs {
    double logit;
    double uncertainty[DEVIATIONS]; // in logits
    double move_loss;               // the cross-entropy of one move
} ExactOutputs;

static double clipped(double value) {
    return fmin(fmax(value, 0), 1);
}

static void find_exact_units(const Features *features, double units[MAX_SLABS * SLAB_UNITS]) {
    double sums[MAX_SLABS * SLAB_NEURONS] = {0};
    for (int feature = 0; feature <= FEATURE_COUNT; feature++) {
        bool is_bias = feature == FEATURE_COUNT;
        if (is_bias || features->planes[feature / 64] >> feature % 64 & 1) {
            for (int i = 0; i < model.slab_count * SLAB_NEURONS; i++) {
                const ModelStrip *strip = &model.strips[i / STRIP_NEURONS];
                sums[i] += (is_bias ? strip->biases
                                    : strip->rows[feature])[ADAM_WEIGHT][i % STRIP_NEURONS];
            }
        }
    }
    for (int i = 0; i < MAX_SLABS * SLAB_UNITS; i++) {
        const double *factors = sums + i + i / SLAB_UNITS * SLAB_UNITS;
        units[i] = clipped(factors[0]) * clipped(factors[SLAB_UNITS]);
    }
}

static double exact_move_loss(const LosingBoard *board, const Features *features,
                              const double *units, LosingMove move) {
    const ModelHeads *heads = &model.parts[ADAM_WEIGHT].heads;
    LosingMoves list;
    losing_list_moves(board, &list);
    double total = 0;
    double chosen = 0;
    for (int i = 0; i < list.count; i++) {
        MoveFeatures inputs = features_of_move(board, features, list.moves[i]);
        double logit = heads->kind_logits[inputs.kind];
        for (int unit = 0; unit < SLAB_UNITS; unit++) {
            logit += units[unit] * ((double)heads->origin_weights[inputs.origin][unit] +
                                    heads->target_weights[inputs.target][unit]);
        }
        total += exp(logit);
        chosen = list.moves[i] == move ? logit : chosen;
    }
    return log(total) - chosen;
}

static ExactOutputs exact_outputs(const Sample *sample, bool is_mirrored) {
    LosingBoard board = sample_board(sample, is_mirrored);
    const ModelValueHead *head = &model.parts[ADAM_WEIGHT].heads.value_heads[network_phase(&board)];
    Features features;
    features_of(&board, false, &features);
    double units[MAX_SLABS * SLAB_UNITS];
    find_exact_units(&features, units);
    double sums[READOUT_SIZE];
    for (int i = 0; i < READOUT_SIZE; i++) {
        sums[i] = head->readout_biases[i];
        for (int unit = 0; unit < model.slab_count * SLAB_UNITS; unit++) {
            sums[i] += units[unit] * head->readout_weights[unit / SLAB_UNITS][i][unit % SLAB_UNITS];
        }
    }
    ExactOutputs outputs = {
        head->output_bias,
        {exp2(sums[HIDDEN_SIZE]), exp2(sums[HIDDEN_SIZE + 1])},
        exact_move_loss(&board, &features, units, sample_move(sample, is_mirrored))};
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        outputs.logit += clipped(sums[i]) * head->output_weights[i];
    }
    for (int second = 0; second < SECOND_SIZE; second++) {
        double sum = head->second_biases[second];
        for (int i = 0; i < HIDDEN_SIZE; i++) {
            sum += clipped(sums[i]) * head->second_weights[i][second] +
                   clipped(sums[i] * sums[i]) * head->second_weights[HIDDEN_SIZE + i][second];
        }
        outputs.logit += clipped(sum) * head->second_outputs[second];
    }
    return outputs;
}

static double cross_entropy(const Network *network, const LosingBoard *board, LosingMove move) {
    Outputs outputs = outputs_afresh(network, board);
    double total = 0;
    for (int i = 0; i < losing_count_moves(board); i++) {
        total += exp((double)outputs.logits[i] / LOGIT_ONE);
    }
    return log(total) - (double)logit_of(network, board, move) / LOGIT_ONE;
}

TEST(the_integers_give_what_exact_arithmetic_does) {
    Random random = {33};
    Network *network = built_in_network();
    start_model(network, network->slab_count);
    for (int i = 0; i < 200; i++) {
        Move move;
        Position position = random_position(&random, &move);
        LosingBoard board = losing_board_of(&position);
        Sample sample = sample_of(&position, move, 0);
        ExactOutputs exact = exact_outputs(&sample, false);
        Evaluation evaluation = outputs_afresh(network, &board).evaluation;
        double score = exact.logit * CENTIPAWNS_PER_LOGIT;
        assert_float_equal(evaluation.score, score, 25 + 0.01 * fabs(score));
        assert_float_equal(cross_entropy(network, &board, losing_move_pack(move)), exact.move_loss,
                           0.2);
        for (int direction = 0; direction < DEVIATIONS; direction++) {
            double expected = fmin(exact.uncertainty[direction] * CENTIPAWNS_PER_LOGIT, UINT8_MAX);
            assert_float_equal(evaluation.uncertainty[direction], expected, 1 + 0.12 * expected);
        }
    }
    network_free(network);
}

// Of a sample that is labelled a certain win, and of its mirror image.
static double exact_loss(const Sample *sample) {
    const double most_rise = 2.5;
    double loss = 0;
    for (int image = 0; image < 2; image++) {
        ExactOutputs exact = exact_outputs(sample, image);
        loss += VALUE_SHARE * log(1 + exp(-exact.logit)) + POLICY_SHARE * exact.move_loss +
                UNCERTAINTY_SHARE * (exact.uncertainty[FALL] + exact.uncertainty[RISE] -
                                     most_rise * log(exact.uncertainty[RISE]));
    }
    return loss / 2;
}

// The policy's gradient is right only on average, so a sample is repeated.
enum { REPEATS = 512 };

static Sample samples[REPEATS];
static Shard shard;

// Counts the weights whose slope or gradient is not flat, and those of them where the two differ.
typedef struct SlopeCheck {
    int steep;
    int wrong;
} SlopeCheck;

static void check_slope(SlopeCheck *check, float *weight, double gradient) {
    const float step = 1.0F / 1024;
    float kept = *weight;
    *weight = kept + step;
    double higher = exact_loss(samples);
    *weight = kept - step;
    double slope = (higher - exact_loss(samples)) / (2 * step);
    *weight = kept;
    bool is_steep = fmax(fabs(slope), fabs(gradient)) > 2e-4;
    check->steep += is_steep;
    check->wrong += is_steep && fabs(slope - gradient) > 1e-4 + 0.2 * fabs(slope);
}

// `first` and `end` count bytes. Few idle weights are tried, as most weights are idle.
static void check_head_slopes(SlopeCheck *check, size_t first, size_t end, Random *random) {
    const float *gradient = shard.gradient.values;
    int active = 0;
    for (size_t i = first / sizeof(float); i < end / sizeof(float); i++) {
        active += gradient[i] != 0;
    }
    for (size_t i = first / sizeof(float); i < end / sizeof(float); i++) {
        if (random_below(random, gradient[i] != 0 ? active : (int)((end - first) / sizeof(float))) <
            8) {
            check_slope(check, &model.parts[ADAM_WEIGHT].values[i], gradient[i] / REPEATS);
        }
    }
}

static void check_transformer_slopes(SlopeCheck *check, Random *random) {
    for (int checked = 0; checked < 32;) {
        int feature = checked % 2 ? BIAS_FEATURE : random_below(random, FEATURE_COUNT);
        int strip = random_below(random, model.slab_count * SLAB_STRIPS);
        int neuron = random_below(random, STRIP_NEURONS);
        double sum = 0;
        for (int i = 0; i < shard.sample_counts[feature]; i++) {
            sum += shard.deltas[strip][shard.samples_with[feature][i]][neuron];
        }
        if (shard.sample_counts[feature] > 0) {
            ModelStrip *weights = &model.strips[strip];
            check_slope(
                check,
                &(checked++ % 2 ? weights->biases : weights->rows[feature])[ADAM_WEIGHT][neuron],
                sum / DELTA_ONE / REPEATS);
        }
    }
}

// Rounding may put an activation on the other side of its kink, so a few slopes may differ.
TEST(the_gradient_is_the_slope_of_the_loss) {
    const size_t layers[] = {
        0, offsetof(ModelValueHead, second_weights), offsetof(ModelValueHead, second_biases),
        offsetof(ModelValueHead, readout_biases), offsetof(ModelValueHead, padding)};
    SlopeCheck checks[COUNT_OF(layers) + 1] = {0};
    Random random = {32};
    Network *network = built_in_network();
    start_model(network, network->slab_count);
    for (int round = 0; round < 10;) {
        Move move;
        Position position = random_position(&random, &move);
        Sample sample = sample_of(&position, move, MAX_NETWORK_SCORE);
        sample.td_return = TD_RETURN_WIN;
        // The rise is then the most that training counts.
        if (fmax(exact_outputs(&sample, false).logit, exact_outputs(&sample, true).logit) > 1) {
            continue;
        }
        for (int i = 0; i < REPEATS; i++) {
            samples[i] = sample;
        }
        memset(&shard.gradient, 0, sizeof shard.gradient);
        SIMD_CHOOSE(backprop_samples)(&(Minibatch){&model, network}, samples, REPEATS, &shard);
        LosingBoard board = losing_board_of(&position);
        size_t head =
            offsetof(ModelHeads, value_heads) + network_phase(&board) * sizeof(ModelValueHead);
        check_transformer_slopes(&checks[COUNT_OF(layers)], &random);
        check_head_slopes(&checks[0], 0, offsetof(ModelHeads, value_heads), &random);
        for (size_t i = 1; i < COUNT_OF(layers); i++) {
            check_head_slopes(&checks[i], head + layers[i - 1], head + layers[i], &random);
        }
        round++;
    }
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        assert_true(3 * checks[i].wrong < checks[i].steep);
    }
    network_free(network);
}

TEST(a_model_starts_out_judging_as_its_parent_even_if_wider) {
    Random random = {34};
    Network *parents[] = {built_in_network(), required(network_untrained(&(Error){""}))};
    for (size_t round = 0; round < COUNT_OF(parents); round++) {
        start_model(parents[round], MAX_SLABS);
        Network *child = quantised_model();
        for (int i = 0; i < 100; i++) {
            Move move;
            Position position = random_position(&random, &move);
            LosingBoard board = losing_board_of(&position);
            Outputs expected = outputs_afresh(parents[round], &board);
            Outputs found = outputs_afresh(child, &board);
            assert_memory_equal(&found, &expected, sizeof found);
        }
        network_free(child);
        network_free(parents[round]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_evaluation_is_the_same_as_afresh_on_every_path),
        cmocka_unit_test(a_sample_is_the_position_from_the_side_of_the_mover),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
        cmocka_unit_test(the_integers_give_what_exact_arithmetic_does),
        cmocka_unit_test(a_model_starts_out_judging_as_its_parent_even_if_wider),
        cmocka_unit_test(an_offer_is_known_by_its_takers_and_its_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
