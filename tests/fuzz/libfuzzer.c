// Runs a target under libFuzzer. The seeds join the corpus, if the first argument names one.
#include "fuzz/fuzz.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *corpus;

void fuzz_seed(Bytes seed) {
    static int count;
    if (corpus) {
        g_autofree char *path = g_strdup_printf("%s/seed-%d", corpus, ++count);
        REQUIRE(g_file_set_contents(path, (const char *)seed.data, (gssize)seed.size, NULL));
    }
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    corpus = *argc > 1 && g_file_test((*argv)[1], G_FILE_TEST_IS_DIR) ? (*argv)[1] : NULL;
    fuzz_prepare();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_read((Bytes){data, size});
    return 0;
}
