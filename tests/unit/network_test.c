#include <math.h>

#include "losing/nnue/evaluate.h"
#include "study/training/model.h"
#include "support/support.h"

static Features features_in(const LosingBoard *board) {
    Color enemy = opponent_of(board->side);
    Features features;
    features_of(board, losing_find_attacks(board, board->side), losing_find_attacks(board, enemy),
                &features);
    return features;
}

static int evaluate_afresh(const Network *network, const LosingBoard *board) {
    Evaluator evaluator;
    evaluator_start(&evaluator, network);
    Features features = features_in(board);
    return evaluate_features_portable(&evaluator, board->side, &features);
}

static Network *built_in_network(void) {
    Network *network = network_load(NULL, &(Error){""});
    if (!network) {
        abort();
    }
    return network;
}

static Position random_position(Random *random) {
    return random_setup(&LOSING_RULES, "PPPNBRQKpppnbrqk", 2 + random_below(random, 30), 8, random);
}

// Random bytes make every sum wrap and every layer clip.
TEST(incremental_evaluation_is_the_same_as_afresh_on_every_path) {
    Random random = {30};
    Network *network = built_in_network();
    for (int round = 0; round < 2; round++) {
        Evaluator evaluator;
        evaluator_start(&evaluator, network);
        for (int i = 0; i < 500; i++) {
            Position position = random_position(&random);
            LosingBoard board = losing_board_of(&position);
            Features features = features_in(&board);
            assert_int_equal(SIMD_CHOOSE(evaluate_features)(&evaluator, board.side, &features),
                             evaluate_afresh(network, &board));
        }
        for (size_t i = 0; i < sizeof *network; i++) {
            ((uint8_t *)network)[i] = (uint8_t)random_next(&random);
        }
    }
    free(network);
}

TEST(a_sample_is_the_position_from_the_side_of_the_mover) {
    Random random = {31};
    Network *network = built_in_network();
    for (int i = 0; i < 300; i++) {
        Position position = random_position(&random);
        int score = random_below(&random, 60000) - 30000;
        Sample sample = sample_of(&position, score);
        LosingBoard original = losing_board_of(&position);
        LosingBoard restored = sample_board(&sample);
        assert_int_equal(sample_score(&sample), score);
        assert_int_equal(evaluate_afresh(network, &restored), evaluate_afresh(network, &original));
    }
    free(network);
}

static ModelValues weights;
static ModelValues gradient;

static float loss_of(const Sample *sample, bool is_mirrored) {
    return SIMD_CHOOSE(model_loss)(&weights.model, sample, is_mirrored, NULL);
}

static double measure_slope(const Sample *sample, bool is_mirrored, int index) {
    const float step = 1.0F / 1024;
    float kept = weights.values[index];
    weights.values[index] = kept + step;
    double higher = loss_of(sample, is_mirrored);
    weights.values[index] = kept - step;
    double lower = loss_of(sample, is_mirrored);
    weights.values[index] = kept;
    return (higher - lower) / (2 * step);
}

// A step may cross the kink of an activation, so a few slopes are allowed to differ.
TEST(the_gradient_is_the_slope_of_the_loss) {
    Random random = {32};
    int first_dense = FEATURE_COUNT * HIDDEN_SIZE;
    int steep = 0;
    int wrong = 0;
    for (int i = 0; i < 6; i++) {
        model_randomise(&weights.model, (uint64_t)i);
        memset(&gradient, 0, sizeof gradient);
        Position position = random_position(&random);
        Sample sample = sample_of(&position, i % 2 ? 700 : -700);
        SIMD_CHOOSE(model_loss)(&weights.model, &sample, i % 3 == 0, &gradient.model);
        for (int index = 0; index < MODEL_SIZE; index += index < first_dense - 61 ? 61 : 1) {
            double slope = measure_slope(&sample, i % 3 == 0, index);
            steep += fabs(slope) > 1e-3;
            wrong += fabs(slope - gradient.values[index]) > 1e-4 + 0.02 * fabs(slope);
        }
        int last = (int)(&weights.model.output_bias - weights.values);
        assert_float_equal(measure_slope(&sample, i % 3 == 0, last), gradient.values[last], 1e-3);
    }
    assert_true(steep > 3000);
    assert_true(wrong < steep / 100);
}

// Against a level label, the loss is the square of how far the prediction is from a half.
TEST(quantising_keeps_the_evaluation) {
    static Network network;
    Random random = {33};
    model_randomise(&weights.model, 7);
    model_quantise(&weights.model, &network);
    for (int i = 0; i < 200; i++) {
        Position position = random_position(&random);
        LosingBoard board = losing_board_of(&position);
        Sample sample = sample_of(&position, 0);
        double quantised =
            1 / (1 + exp(-evaluate_afresh(&network, &board) / (double)CENTIPAWNS_PER_LOGIT));
        assert_float_equal(sqrtf(loss_of(&sample, false)), fabs(quantised - 0.5), 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_evaluation_is_the_same_as_afresh_on_every_path),
        cmocka_unit_test(a_sample_is_the_position_from_the_side_of_the_mover),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
        cmocka_unit_test(quantising_keeps_the_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
