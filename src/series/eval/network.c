#include "series/eval/network.h"

#include <math.h>
#include <string.h>

#include "base/embed.h"
#include "base/sealed.h"

static const SealedKind NETWORK_FILE = {"TRM-SNET", 1, "series network"};

EMBED_FILE(tremendous, TREMENDOUS_NETWORK);
EMBED_FILE(progressive, PROGRESSIVE_NETWORK);

static SeriesNetwork *allocate(Error *error) {
    SeriesNetwork *network = aligned_new(sizeof *network);
    if (!network) {
        (void)FAIL_MEMORY(error);
    }
    return network;
}

void series_network_free(SeriesNetwork *network) {
    aligned_free(network);
}

SeriesNetwork *series_network_untrained(const Rules *rules, Error *error) {
    SeriesNetwork *network = allocate(error);
    if (network) {
        memset(network, 0, sizeof *network);
        network->board_size = rules->size;
    }
    return network;
}

SeriesNetwork *series_network_built_in(const Rules *rules, Error *error) {
    MappedFile file = rules->size == 16 ? EMBEDDED(tremendous) : EMBEDDED(progressive);
    SeriesNetwork *network = allocate(error);
    size_t tail;
    if (network && !sealed_read_head(file.bytes, file.size, &NETWORK_FILE, network, sizeof *network,
                                     &tail, error)) {
        series_network_free(network);
        return NULL;
    }
    return network;
}

// Within this limit no sum overflows, so every score is a number.
static bool is_sound(const SeriesNetwork *network) {
    enum { MAX_WEIGHT = 1000 };
    bool is_within = network->board_size == 8 || network->board_size == 16;
    for (size_t at = 0; at < offsetof(SeriesNetwork, board_size); at += sizeof(float)) {
        float weight;
        memcpy(&weight, (const char *)network + at, sizeof weight);
        is_within &= fabsf(weight) <= MAX_WEIGHT;
    }
    return is_within;
}

SeriesNetwork *series_network_load(const char *path, Error *error) {
    SeriesNetwork *network = allocate(error);
    if (network &&
        !(sealed_load(path, &NETWORK_FILE, network, sizeof *network, error) &&
          (is_sound(network) || FAIL(error, "%s: a weight or the board is out of range", path)))) {
        series_network_free(network);
        return NULL;
    }
    return network;
}

bool series_network_save(const SeriesNetwork *network, const char *path, Error *error) {
    return sealed_save(path, &NETWORK_FILE, network, sizeof *network, error);
}
