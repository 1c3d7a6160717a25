// Runs a target without libFuzzer: on its seeds, and then on the files that are named.
#include <stdio.h>

#include "fuzz/fuzz.h"

static GQueue seeds;

void fuzz_seed(Bytes seed) {
    g_queue_push_tail(&seeds, g_bytes_new(seed.data, seed.size));
}

int main(int argc, char **argv) {
    fuzz_prepare();
    REQUIRE(seeds.length > 0);
    for (int number = 1; seeds.length > 0; number++) {
        g_autoptr(GBytes) seed = g_queue_pop_head(&seeds);
        fprintf(stderr, "seed %d\n", number);
        REQUIRE(fuzz_read(bytes_of(seed)));
    }
    for (int i = 1; i < argc; i++) {
        g_autoptr(GBytes) input = fuzz_load(argv[i]);
        fprintf(stderr, "%s\n", argv[i]);
        fuzz_read(bytes_of(input));
    }
    return 0;
}
