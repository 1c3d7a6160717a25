// An input is the blocks of a file of series training data. All that is loaded must be a position
// that the network can judge.
#include <math.h>

#include "fuzz/blocks.h"
#include "notation/fen.h"
#include "rules/series/rules.h"
#include "series/eval/eval.h"
#include "series/training/samples.h"

static SeriesNetwork *network;

static void seed_with(const Rules *rules) {
    Position start = fen_start_position(rules);
    SeriesBoard board = series_board_of(&start);
    SeriesSample sample = series_sample_of(&board);
    fuzz_seed((Bytes){(const uint8_t *)&sample, sizeof sample});
}

void fuzz_prepare(void) {
    REQUIRE_SUCCESS(network = series_network_built_in(&ITALIAN_RULES, &error));
    seed_with(&TREMENDOUS_RULES);
    seed_with(&ITALIAN_RULES);
}

bool fuzz_read(Bytes input) {
    bool is_large = input.size > offsetof(SeriesSample, variant) &&
                    input.data[offsetof(SeriesSample, variant)] == 0;
    const SampleFormat *format = is_large ? &TREMENDOUS_SAMPLES : &PROGRESSIVE_SAMPLES;
    const SealedKind *kind = &format->kind;
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    g_autoptr(GBytes) sealed = blocks_seal(kind, blocks);
    g_autofree char *path =
        fuzz_file("input.data", input_is_sealed(kind, input) ? input : bytes_of(sealed));
    SampleList samples = {0};
    Error error = {""};
    bool is_loaded = samples_load((char *[]){path, NULL}, format, &samples, &error);
    for (size_t i = 0; is_loaded && i < samples.count; i++) {
        SeriesBoard board = series_sample_board((SeriesSample *)samples.items + i);
        SeriesEvaluator evaluator = {network, weights_for(board.rules)};
        SeriesEvaluation evaluation =
            SIMD_CHOOSE(eval_series)(evaluator, &board, &(Budget){.is_spent = true});
        REQUIRE(isfinite(evaluation.judgement.outputs[OUTPUT_MARGIN]));
    }
    free(samples.items);
    return fuzz_verdict(is_loaded, &error);
}
