// The solver's network, which has learnt what a proof costs: see docs/losing-network.md.
#pragma once

#include "losing/nnue/network.h"

// From a file or, for a NULL path, the one that is built in. Returns it for network_free, or NULL.
Network *solver_network_load(const char *path, Error *error);
