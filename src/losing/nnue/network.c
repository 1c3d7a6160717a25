#include "losing/nnue/network.h"

#include "base/embed.h"
#include "base/pages.h"
#include "base/sealed.h"

static const SealedKind NETWORK_FILE = {"TRM-NNUE", 1, "network"};

EMBED_FILE(built_in, BUILT_IN_NETWORK);

Network *network_new(Error *error) {
    Network *network = pages_new_huge(sizeof *network);
    if (!network) {
        (void)FAIL_MEMORY(error);
    }
    return network;
}

void network_free(Network *network) {
    pages_free_huge(network, sizeof *network);
}

static bool read_built_in(Network *network, Error *error) {
    FILE *file =
        fmemopen((void *)built_in_start, (uintptr_t)built_in_end - (uintptr_t)built_in_start, "rb");
    return sealed_read_whole(file, &NETWORK_FILE, network, sizeof *network, error);
}

Network *network_load(const char *path, Error *error) {
    Network *network = network_new(error);
    if (network && !(path ? sealed_load(path, &NETWORK_FILE, network, sizeof *network, error)
                          : read_built_in(network, error))) {
        network_free(network);
        return NULL;
    }
    return network;
}

// In each layer, one neuron carries the mover's count of safe moves and one the opponent's.
Network *network_untrained(Error *error) {
    enum { PER_MOVE = 4, LOGITS_FOR_FULL_UNIT = 3 };
    Network *network = network_new(error);
    if (!network) {
        return NULL;
    }
    for (int unit = 0; unit < 2; unit++) {
        for (int count = 0; count < SAFE_MOVE_RANGE; count++) {
            network->transformer_weights[64 * MOVE_COUNTS + SAFE_MOVE_RANGE * unit + count][unit] =
                (int8_t)(PER_MOVE * count);
        }
        network->transformer_biases[UNIT_COUNT + unit] = TRANSFORMER_ONE;
        for (ValueHead *head = network->value_heads; head < network->value_heads + PHASES; head++) {
            head->hidden_weights[0][unit][unit] = HIDDEN_WEIGHT_ONE;
            head->output_weights[unit] =
                (int16_t)((1 - 2 * unit) * LOGITS_FOR_FULL_UNIT * OUTPUT_WEIGHT_ONE);
            head->uncertainty_biases[unit] = -2 * LOGIT_ONE;
        }
    }
    return network;
}

bool network_save(const Network *network, const char *path, Error *error) {
    return sealed_save(path, &NETWORK_FILE, network, sizeof *network, error);
}
