#include <math.h>

#include "losing/nnue/evaluate.h"
#include "losing/training/model.h"
#include "support/support.h"

typedef struct Outputs {
    Evaluation evaluation;
    int logits[MAX_LOSING_MOVES];
} Outputs;

static Outputs outputs_afresh(const Network *network, const LosingBoard *board) {
    Evaluator evaluator;
    evaluator_start(&evaluator, network);
    Activations activations;
    nnue_forward_portable(&evaluator, board, &activations);
    Outputs outputs = {nnue_value_portable(&activations)};
    LosingMoves list;
    losing_list_moves(board, &list);
    nnue_policy_portable(network, board, &activations, &list, outputs.logits);
    return outputs;
}

static Outputs outputs_of(Evaluator *evaluator, const LosingBoard *board) {
    Activations activations;
    SIMD_CHOOSE(nnue_forward)(evaluator, board, &activations);
    Outputs outputs = {SIMD_CHOOSE(nnue_value)(&activations)};
    LosingMoves list;
    losing_list_moves(board, &list);
    SIMD_CHOOSE(nnue_policy)(evaluator->network, board, &activations, &list, outputs.logits);
    return outputs;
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

static Network *built_in_network(void) {
    Network *network = network_load(NULL, &(Error){""});
    if (!network) {
        abort();
    }
    return network;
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
    features_of(&board, &features);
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
TEST(incremental_evaluation_is_the_same_as_afresh_on_every_path) {
    Random random = {30};
    Network *network = built_in_network();
    for (int round = 0; round < 2; round++) {
        Evaluator evaluator;
        evaluator_start(&evaluator, network);
        for (int i = 0; i < 500; i++) {
            Move move;
            Position position = random_position(&random, &move);
            LosingBoard board = losing_board_of(&position);
            Outputs incremental = outputs_of(&evaluator, &board);
            Outputs fresh = outputs_afresh(network, &board);
            assert_memory_equal(&incremental, &fresh, sizeof fresh);
        }
        for (size_t i = 0; i < sizeof *network; i++) {
            ((uint8_t *)network)[i] = (uint8_t)random_next(&random);
        }
    }
    network_free(network);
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

static ModelValues weights;
static ModelValues gradient;

static Loss loss_of(const Sample *sample, bool is_mirrored, Model *slopes) {
    Loss loss = {0};
    SIMD_CHOOSE(model_loss)(&weights.model, sample, is_mirrored, &loss, slopes);
    return loss;
}

static double whole_loss(const Sample *sample, bool is_mirrored) {
    Loss loss = loss_of(sample, is_mirrored, NULL);
    return loss.value + POLICY_SHARE * loss.policy + UNCERTAINTY_SHARE * loss.uncertainty;
}

static double measure_slope(const Sample *sample, bool is_mirrored, int index) {
    const float step = 1.0F / 1024;
    float kept = weights.values[index];
    weights.values[index] = kept + step;
    double higher = whole_loss(sample, is_mirrored);
    weights.values[index] = kept - step;
    double lower = whole_loss(sample, is_mirrored);
    weights.values[index] = kept;
    return (higher - lower) / (2 * step);
}

// A step may cross the kink of an activation, so a few slopes are allowed to differ. Few of the
// weights that the gradient calls idle are tried, as most weights are. The labels lie so far off
// that the uncertainties' targets do not move with the score.
TEST(the_gradient_is_the_slope_of_the_loss) {
    Random random = {32};
    int steep = 0;
    int wrong = 0;
    for (int i = 0; i < 4; i++) {
        model_randomise(&weights.model, (uint64_t)i);
        for (int index = 0; index < MODEL_SIZE; index++) {
            weights.values[index] += (float)(random_below(&random, 3) - 1) / 32;
            gradient.values[index] = 0;
        }
        Move move;
        Position position = random_position(&random, &move);
        LosingBoard board = losing_board_of(&position);
        ModelValueHead *head = &weights.model.value_heads[network_phase(&board)];
        for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
            head->output_weights[hidden] /= 2;
        }
        Sample sample = sample_of(&position, move, i % 2 ? 900 : -900);
        loss_of(&sample, i % 3 == 0, &gradient.model);
        for (int index = 0; index < MODEL_SIZE; index++) {
            if (random_below(&random, gradient.values[index] == 0 ? 1000 : 4) == 0) {
                double slope = measure_slope(&sample, i % 3 == 0, index);
                steep += fabs(slope) > 1e-4;
                wrong += fabs(slope - gradient.values[index]) > 3e-5 + 0.02 * fabs(slope);
            }
        }
        int last = (int)(&head->output_bias - weights.values);
        assert_float_equal(measure_slope(&sample, i % 3 == 0, last), gradient.values[last], 1e-3);
    }
    assert_true(steep > 3000);
    assert_true(wrong < steep / 100);
}

static double cross_entropy(const Network *network, const LosingBoard *board, LosingMove move) {
    Outputs outputs = outputs_afresh(network, board);
    double total = 0;
    for (int i = 0; i < losing_count_moves(board); i++) {
        total += exp((double)outputs.logits[i] / LOGIT_ONE);
    }
    return log(total) - (double)logit_of(network, board, move) / LOGIT_ONE;
}

// Against a level label, the value's loss is the square of how far the prediction is from a half.
TEST(quantising_keeps_the_score_and_the_policy) {
    static Network network;
    Random random = {33};
    model_randomise(&weights.model, 7);
    for (size_t index = offsetof(Model, origin_weights) / sizeof(float);
         index < offsetof(Model, value_heads) / sizeof(float); index++) {
        weights.values[index] = (float)(random_below(&random, 21) - 10) / 32;
    }
    model_quantise(&weights.model, &network);
    for (int i = 0; i < 200; i++) {
        Move move;
        Position position = random_position(&random, &move);
        LosingBoard board = losing_board_of(&position);
        Sample sample = sample_of(&position, move, 0);
        Loss loss = loss_of(&sample, false, NULL);
        double logit =
            outputs_afresh(&network, &board).evaluation.score / (double)CENTIPAWNS_PER_LOGIT;
        assert_float_equal(sqrt(loss.value), fabs(1 / (1 + exp(-logit)) - 0.5), 0.03);
        assert_float_equal(loss.policy, cross_entropy(&network, &board, losing_move_pack(move)),
                           0.2);
    }
}

// Against the worst label only the fall is seen, and in full; against the best, only the rise. So
// the two losses differ by the logarithm of the uncertainties' ratio.
TEST(the_built_in_uncertainties_are_those_that_training_sees) {
    const double most_uncertainty = 2.5;
    Network *network = built_in_network();
    model_dequantise(network, &weights.model);
    Random random = {34};
    for (int compared = 0; compared < 100;) {
        Move move;
        Position position = random_position(&random, &move);
        LosingBoard board = losing_board_of(&position);
        Evaluation evaluation = outputs_afresh(network, &board).evaluation;
        double fall = evaluation.uncertainty[FALL];
        double rise = evaluation.uncertainty[RISE];
        if (abs(evaluation.score) < 250 && fmin(fall, rise) > 20 && fmax(fall, rise) < UINT8_MAX) {
            Sample worst = sample_of(&position, move, -MAX_NETWORK_SCORE);
            Sample best = sample_of(&position, move, MAX_NETWORK_SCORE);
            double gap =
                loss_of(&worst, false, NULL).uncertainty - loss_of(&best, false, NULL).uncertainty;
            assert_float_equal(gap / most_uncertainty, log(rise / fall), 0.2);
            compared++;
        }
    }
    network_free(network);
}

TEST(a_dequantised_network_quantises_to_itself) {
    static Network again;
    Network *network = built_in_network();
    model_dequantise(network, &weights.model);
    model_quantise(&weights.model, &again);
    assert_memory_equal(&again, network, sizeof again);
    network_free(network);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_evaluation_is_the_same_as_afresh_on_every_path),
        cmocka_unit_test(a_sample_is_the_position_from_the_side_of_the_mover),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
        cmocka_unit_test(quantising_keeps_the_score_and_the_policy),
        cmocka_unit_test(the_built_in_uncertainties_are_those_that_training_sees),
        cmocka_unit_test(a_dequantised_network_quantises_to_itself),
        cmocka_unit_test(an_offer_is_known_by_its_takers_and_its_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
