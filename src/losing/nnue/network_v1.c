#include "losing/nnue/network_v1.h"

enum { V1_HIDDEN_SHIFT = 3 };

typedef struct ValueHeadV1 {
    int8_t hidden_weights[SLAB_UNITS / UNITS_PER_GROUP][HIDDEN_SIZE][UNITS_PER_GROUP];
    int8_t uncertainty_weights[DEVIATIONS][SLAB_UNITS];
    int16_t uncertainty_biases[DEVIATIONS];
    int16_t hidden_biases[HIDDEN_SIZE];
    int16_t output_weights[HIDDEN_SIZE];
    int16_t output_bias;
    int16_t padding[29];
} ValueHeadV1;

typedef struct NetworkV1 {
    uint8_t weights[FEATURE_COUNT][SLAB_NEURONS]; // signed, in two's complement
    int16_t biases[SLAB_NEURONS];
    int8_t origin_weights[MOVE_ORIGINS][SLAB_UNITS];
    int8_t target_weights[MOVE_TARGETS][SLAB_UNITS];
    int16_t kind_logits[MOVE_KINDS];
    ValueHeadV1 value_heads[PHASES];
} NetworkV1;

size_t network_v1_size(void) {
    return sizeof(NetworkV1);
}

// Copies a field of the old layout to its successor, or back.
#define CARRY(old, new)                                                                            \
    memcpy(upgrades ? &(new) : (void *)&(old), upgrades ? (void *)&(old) : &(new), sizeof(old))

static void carry_head(ValueHeadV1 *old, ValueHead *head, SlabReadout *readout, bool upgrades) {
    CARRY(old->hidden_weights, readout->hidden_weights);
    CARRY(old->uncertainty_weights, readout->uncertainty_weights);
    CARRY(old->uncertainty_biases, head->uncertainty_biases);
    CARRY(old->hidden_biases, head->hidden_biases);
    CARRY(old->output_weights, head->output_weights);
    CARRY(old->output_bias, head->output_bias);
}

// The source is only read.
static void carry_network(NetworkV1 *old, Network *network, bool upgrades) {
    NetworkSlab *slab = network->slabs;
    CARRY(old->weights, slab->weights);
    uint8_t *weights = upgrades ? (uint8_t *)&slab->weights : (uint8_t *)&old->weights;
    for (size_t i = 0; i < sizeof old->weights; i++) {
        weights[i] ^= TRANSFORMER_ZERO;
    }
    CARRY(old->biases, slab->biases);
    CARRY(old->origin_weights, network->origin_weights);
    CARRY(old->target_weights, network->target_weights);
    CARRY(old->kind_logits, network->kind_logits);
    for (int phase = 0; phase < PHASES; phase++) {
        carry_head(&old->value_heads[phase], &network->value_heads[phase], &slab->readouts[phase],
                   upgrades);
    }
}

Network *network_from_v1(const void *bytes, Error *error) {
    Network *network = network_new(1, error);
    if (network) {
        carry_network((NetworkV1 *)bytes, network, true);
        for (int phase = 0; phase < PHASES; phase++) {
            for (int i = 0; i < HIDDEN_SIZE; i++) {
                network->value_heads[phase].hidden_shifts[i] = V1_HIDDEN_SHIFT;
            }
        }
    }
    return network;
}

bool network_v1_checksum(const Network *network, uint64_t *checksum, Error *error) {
    NetworkV1 *old = calloc(1, sizeof *old);
    if (!old) {
        return FAIL_MEMORY(error);
    }
    carry_network(old, (Network *)network, false);
    *checksum = XXH3_64bits(old, sizeof *old);
    free(old);
    return true;
}
