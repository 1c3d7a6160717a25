#include "losing/nnue/network.h"

#include "base/embed.h"
#include "base/pages.h"
#include "base/sealed.h"
#include "losing/nnue/network_v1.h"

static const SealedKind NETWORK_FILE = {"TRM-NNUE", 2, "network", .older_versions = 1};

EMBED_FILE(built_in, BUILT_IN_NETWORK);

Network *network_new(int slab_count, Error *error) {
    Network *network = pages_new_huge(network_size_for(slab_count));
    if (!network) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    network->slab_count = slab_count;
    for (NetworkSlab *slab = network->slabs; slab < network->slabs + slab_count; slab++) {
        memset(slab->weights, TRANSFORMER_ZERO, sizeof slab->weights);
    }
    return network;
}

void network_free(Network *network) {
    pages_free_huge(network, network ? network_size(network) : 0);
}

// Any weights will do, but for these.
static bool is_well_formed(const Network *network) {
    bool is_valid = true;
    for (int phase = 0; phase < PHASES; phase++) {
        for (int i = 0; i < HIDDEN_SIZE; i++) {
            is_valid &= network->value_heads[phase].hidden_shifts[i] <= MAX_HIDDEN_SHIFT;
        }
    }
    for (int slab = 0; slab < network->slab_count; slab++) {
        for (int i = 0; i < SLAB_NEURONS; i++) {
            is_valid &= network->slabs[slab].weights[NO_FEATURE][i] == TRANSFORMER_ZERO;
        }
    }
    return is_valid;
}

Network *network_of_bytes(const void *bytes, size_t size, Error *error) {
    if (size == network_v1_size()) {
        return network_from_v1(bytes, error);
    }
    int32_t slab_count = 0;
    memcpy(&slab_count, bytes, size < sizeof slab_count ? 0 : sizeof slab_count);
    if (slab_count < 1 || slab_count > MAX_SLABS || size != network_size_for(slab_count)) {
        sealed_refuse_size(&NETWORK_FILE, error);
        return NULL;
    }
    Network *network = network_new(slab_count, error);
    if (network && !is_well_formed(memcpy(network, bytes, size))) {
        network_free(network);
        (void)FAIL(error, "the network is damaged: a value is out of range");
        return NULL;
    }
    return network;
}

Network *network_load_or(const char *path, MappedFile built_in, Error *error) {
    size_t capacity = network_size_for(MAX_SLABS);
    void *bytes = pages_new_huge(capacity);
    size_t size;
    bool is_read =
        (bytes || FAIL_MEMORY(error)) &&
        (path
             ? sealed_read_only_block(file_open(path), &NETWORK_FILE, bytes, capacity, &size, error)
             : sealed_read_bytes(built_in, &NETWORK_FILE, bytes, capacity, &size, error));
    Network *network = is_read ? network_of_bytes(bytes, size, error) : NULL;
    pages_free_huge(bytes, capacity);
    if (!network && path) {
        error_locate(error, "%s", path);
    }
    return network;
}

Network *network_load(const char *path, Error *error) {
    return network_load_or(path, EMBEDDED(built_in), error);
}

// In each layer, one neuron carries the mover's count of safe moves and one the opponent's.
Network *network_untrained(Error *error) {
    enum { PER_MOVE = 4, LOGITS_FOR_FULL_UNIT = 3 };
    Network *network = network_new(1, error);
    if (!network) {
        return NULL;
    }
    NetworkSlab *slab = network->slabs;
    for (int unit = 0; unit < 2; unit++) {
        for (int count = 0; count < SAFE_MOVE_RANGE; count++) {
            slab->weights[64 * MOVE_COUNTS + SAFE_MOVE_RANGE * unit + count][unit] +=
                (uint8_t)(PER_MOVE * count);
        }
        slab->biases[SLAB_UNITS + unit] = TRANSFORMER_ONE;
        for (int phase = 0; phase < PHASES; phase++) {
            ValueHead *head = &network->value_heads[phase];
            slab->readouts[phase].hidden_weights[0][unit][unit] = (int8_t)hidden_weight_one(0);
            head->output_weights[unit] =
                (int16_t)((1 - 2 * unit) * LOGITS_FOR_FULL_UNIT * OUTPUT_WEIGHT_ONE);
            head->uncertainty_biases[unit] = -2 * LOGIT_ONE;
        }
    }
    return network;
}

bool network_save(const Network *network, const char *path, Error *error) {
    return sealed_save(path, &NETWORK_FILE, network, network_size(network), error);
}
