// A network is too large to mutate whole, so an input is a list of changes to the built-in one.
// Whatever its weights, all SIMD paths must give the same score, within the range.
#include "fuzz/blocks.h"
#include "losing/nnue/evaluate.h"
#include "notation/fen.h"

static const SealedKind NETWORK = {"TRM-NNUE", 2, "network"};

// Repeats two bytes.
typedef struct Change {
    uint32_t first;
    uint32_t length;
    uint8_t bytes[2];
} Change;

static Network *built_in;

void fuzz_prepare(void) {
    REQUIRE_SUCCESS(built_in = network_load(NULL, &error));
    enum {
        HEAD = offsetof(Network, value_heads),
        SHIFTS = offsetof(ValueHead, hidden_shifts),
        SLAB = offsetof(Network, slabs),
        WEIGHTS = FEATURE_COUNT * SLAB_NEURONS,
    };
    static const Change SEEDS[][2] = {
        {{SLAB, WEIGHTS, {255, 255}}, {HEAD, SHIFTS, {255, 127}}},
        {{SLAB, WEIGHTS, {0, 0}}, {HEAD, SHIFTS, {0, 128}}},
        {{HEAD + SHIFTS, 2, {0, 0}}, {SLAB + offsetof(NetworkSlab, biases), 4096, {127, 128}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SEEDS); i++) {
        fuzz_seed((Bytes){(const uint8_t *)SEEDS[i], sizeof SEEDS[i]});
    }
}

static GBytes *file_of_input(Bytes input) {
    enum { MAX_CHANGES = 16 };
    if (input_is_sealed(&NETWORK, input)) {
        return g_bytes_new(input.data, input.size);
    }
    size_t size = network_size(built_in);
    uint8_t *data = g_memdup2(built_in, size);
    for (size_t i = 0; i < MIN(input.size / sizeof(Change), MAX_CHANGES); i++) {
        Change change;
        memcpy(&change, input.data + i * sizeof change, sizeof change);
        size_t length = MIN(change.length, size - change.first % size);
        uint8_t *start = data + change.first % size;
        memcpy(start, change.bytes, MIN(length, sizeof change.bytes));
        for (size_t done = sizeof change.bytes; done < length; done *= 2) {
            memcpy(start + done, start, MIN(done, length - done));
        }
    }
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_bytes_new_take(data, size));
    return blocks_seal(&NETWORK, blocks);
}

static void require_sound_score(const Network *network, const char *fen) {
    Position position;
    REQUIRE_SUCCESS(fen_read(NULL, fen, &position, &error));
    LosingBoard board = losing_board_of(&position);
    LosingMoves moves;
    losing_list_moves(&board, &moves);
    const Inference *paths[] = {&INFERENCE_portable, SIMD_CHOOSE(&INFERENCE),
                                SIMD_CHOOSE_WIDEST(&INFERENCE)};
    Evaluation evaluations[G_N_ELEMENTS(paths)];
    int logits[G_N_ELEMENTS(paths)][MAX_LOSING_MOVES];
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        Evaluator evaluator;
        Activations activations;
        evaluator_start(&evaluator, network);
        evaluator.inference = paths[i];
        nnue_forward(&evaluator, &board, &activations);
        evaluations[i] = nnue_value(&activations);
        nnue_policy(&board, &activations, &moves, logits[i]);
        REQUIRE(abs(evaluations[i].score) <= MAX_NETWORK_SCORE);
        REQUIRE(memcmp(&evaluations[0], &evaluations[i], sizeof *evaluations) == 0);
        REQUIRE(memcmp(logits[0], logits[i], (size_t)moves.count * sizeof **logits) == 0);
    }
}

bool fuzz_read(Bytes input) {
    g_autoptr(GBytes) file = file_of_input(input);
    g_autofree char *path = fuzz_file("input.nnue", bytes_of(file));
    Error error = {""};
    Network *network = network_load(path, &error);
    if (network) {
        require_sound_score(network, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w");
        require_sound_score(network, "8/8/8/3k4/8/8/1p6/7R b");
    }
    bool is_read = network != NULL;
    network_free(network);
    return fuzz_verdict(is_read, &error);
}
