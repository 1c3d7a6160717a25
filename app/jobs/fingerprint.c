#include "jobs/fingerprint.h"

#include <glib.h>
#include <xxhash.h>

// A wrong value would have every peer refused, so a lack of memory ends the program, as in GLib.
static void *hash_built_in(void *fingerprint) {
    Error error;
    g_autofree Network *network = network_load(NULL, &error);
    if (!network) {
        g_error("the built-in network: %s", error.message);
    }
    *(uint64_t *)fingerprint = network_fingerprint(network);
    return fingerprint;
}

uint64_t network_fingerprint(const Network *network) {
    static GOnce once = G_ONCE_INIT;
    static uint64_t built_in;
    return network ? XXH3_64bits(network, sizeof *network)
                   : *(uint64_t *)g_once(&once, hash_built_in, &built_in);
}
