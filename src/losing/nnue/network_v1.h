// Migrates networks of format version 1, which have one slab and one hidden layer.
#pragma once

#include "losing/nnue/network.h"

size_t network_v1_size(void);

// The result judges every position and move as the original did.
Network *network_from_v1(const void *bytes, Error *error);

// The checksum of the version 1 file that a network came from, if it did. A checkpoint of that
// version knows its parent by it.
bool network_v1_checksum(const Network *network, uint64_t *checksum, Error *error);
