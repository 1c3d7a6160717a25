#include "losing/solver/network.h"

#include "base/embed.h"

EMBED_FILE(solver_network, SOLVER_NETWORK);

Network *solver_network_load(const char *path, Error *error) {
    return network_load_or(path, EMBEDDED(solver_network), error);
}
