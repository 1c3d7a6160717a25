// A network is too large to mutate whole, so an input is a list of changes to the built-in one.
// Whatever its weights, both SIMD paths must give the same score, within the range.
#include "fuzz/blocks.h"
#include "losing/nnue/evaluate.h"
#include "notation/fen.h"

static const SealedKind NETWORK = {"TRM-NNUE", 1, "network"};

// Repeats two bytes. It counts from the end, where the small layers are.
typedef struct Change {
    uint32_t from_end;
    uint32_t length;
    uint8_t bytes[2];
} Change;

static Network *built_in;

void fuzz_prepare(void) {
    REQUIRE_SUCCESS(built_in = network_load(NULL, &error));
    static const Change SEEDS[][2] = {
        {{0, sizeof(Network), {127, 127}}, {60, 68, {0, 128}}},
        {{0, sizeof(Network), {128, 128}}, {92, 36, {255, 127}}},
        {{58, 2, {1, 0}}, {128, 2304, {127, 128}}},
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
    uint8_t *data = g_memdup2(built_in, sizeof *built_in);
    for (size_t i = 0; i < MIN(input.size / sizeof(Change), MAX_CHANGES); i++) {
        Change change;
        memcpy(&change, input.data + i * sizeof change, sizeof change);
        size_t end = sizeof(Network) - change.from_end % sizeof(Network);
        size_t length = MIN(change.length, end);
        uint8_t *start = data + end - length;
        memcpy(start, change.bytes, MIN(length, sizeof change.bytes));
        for (size_t done = sizeof change.bytes; done < length; done *= 2) {
            memcpy(start + done, start, MIN(done, length - done));
        }
    }
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_bytes_new_take(data, sizeof(Network)));
    return blocks_seal(&NETWORK, blocks);
}

static void require_sound_score(const Network *network, const char *fen) {
    Position position;
    REQUIRE_SUCCESS(fen_read(NULL, fen, &position, &error));
    LosingBoard board = losing_board_of(&position);
    Evaluator evaluator;
    Activations fast;
    Activations portable;
    evaluator_start(&evaluator, network);
    SIMD_CHOOSE(nnue_forward)(&evaluator, &board, &fast);
    evaluator_start(&evaluator, network);
    nnue_forward_portable(&evaluator, &board, &portable);
    Evaluation evaluations[] = {SIMD_CHOOSE(nnue_value)(&fast), nnue_value_portable(&portable)};
    REQUIRE(abs(evaluations[0].score) <= MAX_NETWORK_SCORE);
    REQUIRE(memcmp(&evaluations[0], &evaluations[1], sizeof *evaluations) == 0);
    LosingMoves moves;
    int logits[2][MAX_LOSING_MOVES];
    losing_list_moves(&board, &moves);
    SIMD_CHOOSE(nnue_policy)(network, &board, &fast, &moves, logits[0]);
    nnue_policy_portable(network, &board, &portable, &moves, logits[1]);
    REQUIRE(memcmp(logits[0], logits[1], (size_t)moves.count * sizeof **logits) == 0);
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
