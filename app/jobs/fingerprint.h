#pragma once

#include "losing/nnue/network.h"

// A hash that tells networks apart. NULL stands for the one that is built in.
uint64_t network_fingerprint(const Network *network);
