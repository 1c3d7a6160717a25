// An input is the blocks of a file of training data. The trainer must cope with all that is loaded.
#include <math.h>

#include "fuzz/blocks.h"
#include "losing/training/minibatch.h"
#include "notation/fen.h"

static const SealedKind DATA = {"TRM-DATA", 1, "training data"};

static Model model;
static Network *network;

static void seed_with(const char *fen) {
    Position position;
    MoveList moves;
    REQUIRE_SUCCESS(fen_read(NULL, fen, &position, &error) &&
                    position_moves(&position, NO_SQUARE, &moves, &error));
    Sample sample = sample_of(&position, moves.moves[0], 50);
    fuzz_seed((Bytes){(const uint8_t *)&sample, sizeof sample});
}

void fuzz_prepare(void) {
    model_start(&model, NULL, 1, 1);
    REQUIRE_SUCCESS(network = network_new(1, &error));
    model_quantise(&model, network);
    seed_with("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w");
    seed_with("8/8/8/3k4/8/8/1p6/7R b");
}

static bool load(Bytes input, SampleList *samples, Error *error) {
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    g_autoptr(GBytes) sealed = blocks_seal(&DATA, blocks);
    g_autofree char *path =
        fuzz_file("input.data", input_is_sealed(&DATA, input) ? input : bytes_of(sealed));
    return samples_load((char *[]){path, NULL}, &LOSING_SAMPLES, samples, error);
}

bool fuzz_read(Bytes input) {
    static Shard shard;
    SampleList samples = {0};
    Error error = {""};
    bool is_loaded = load(input, &samples, &error);
    for (size_t i = 0; is_loaded && i < samples.count; i++) {
        Sample both_ways[] = {((Sample *)samples.items)[i], ((Sample *)samples.items)[i]};
        Loss loss =
            SIMD_CHOOSE(backprop_samples)(&(Minibatch){&model, network}, both_ways, 2, &shard);
        REQUIRE(isfinite(loss.value) && isfinite(loss.policy));
    }
    free(samples.items);
    return fuzz_verdict(is_loaded, &error);
}
