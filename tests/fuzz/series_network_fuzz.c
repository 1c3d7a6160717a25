// A network is too large to mutate whole, so an input is a pattern that is repeated over the
// weights of the built-in one. Whatever is loaded, both SIMD paths must give the same finite
// judgement.
#include <math.h>

#include "fuzz/blocks.h"
#include "notation/fen.h"
#include "rules/series/rules.h"
#include "series/eval/eval.h"

static const SealedKind NETWORK = {"TRM-SNET", 1, "series network"};

static SeriesNetwork *built_in;

void fuzz_prepare(void) {
    REQUIRE_SUCCESS(built_in = series_network_built_in(&TREMENDOUS_RULES, &error));
    static const float SEEDS[][2] = {{1000, 1000}, {1000, -1000}, {0.5F, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(SEEDS); i++) {
        fuzz_seed((Bytes){(const uint8_t *)SEEDS[i], sizeof SEEDS[i]});
    }
}

static GBytes *file_of_input(Bytes input) {
    if (input_is_sealed(&NETWORK, input)) {
        return g_bytes_new(input.data, input.size);
    }
    uint8_t *data = g_memdup2(built_in, sizeof *built_in);
    for (size_t i = 0; input.size > 0 && i < offsetof(SeriesNetwork, board_size); i++) {
        data[i] = input.data[i % input.size];
    }
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_bytes_new_take(data, sizeof *built_in));
    return blocks_seal(&NETWORK, blocks);
}

static void require_sound_judgement(const SeriesNetwork *network) {
    Position start = fen_start_position(&TREMENDOUS_RULES);
    SeriesBoard board = series_board_of(&start);
    SeriesEvaluator evaluator = {network, weights_for(start.rules)};
    Budget spent = {.is_spent = true};
    SeriesEvaluation fast = SIMD_CHOOSE(eval_series)(evaluator, &board, &spent);
    SeriesEvaluation portable = eval_series_portable(evaluator, &board, &spent);
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        REQUIRE(isfinite(fast.judgement.outputs[output]));
        REQUIRE(fast.judgement.outputs[output] == portable.judgement.outputs[output]);
    }
    REQUIRE(!score_is_decisive(fast.value - fast.danger));
}

bool fuzz_read(Bytes input) {
    g_autoptr(GBytes) file = file_of_input(input);
    g_autofree char *path = fuzz_file("input.nnue", bytes_of(file));
    Error error = {""};
    SeriesNetwork *network = series_network_load(path, &error);
    bool is_read = network != NULL;
    if (is_read) {
        require_sound_judgement(network);
    }
    series_network_free(network);
    return fuzz_verdict(is_read, &error);
}
