// A checkpoint of training is too large to mutate whole, so an input replaces its first bytes,
// which hold all but weights. Whatever is loaded must export to a network that loads.
#include "fuzz/blocks.h"
#include "losing/training/checkpoint.h"

static const SealedKind CHECKPOINT = {"TRM-CKPT", 2, "checkpoint"};

static GBytes *sound;

void fuzz_prepare(void) {
    FitCheckpoint *checkpoint;
    REQUIRE_SUCCESS(checkpoint = fit_checkpoint_new(&error));
    model_start(&checkpoint->model, NULL, 1, 1);
    fuzz_seed((Bytes){(const uint8_t *)checkpoint, offsetof(FitCheckpoint, model.parts) + 64});
    sound = g_bytes_new(checkpoint,
                        offsetof(FitCheckpoint, model.strips) + SLAB_STRIPS * sizeof(ModelStrip));
    fit_checkpoint_free(checkpoint);
}

bool fuzz_read(Bytes input) {
    Bytes whole = bytes_of(sound);
    uint8_t *data = g_memdup2(whole.data, whole.size);
    for (size_t i = 0; i < MIN(input.size, whole.size); i++) {
        data[i] = input.data[i];
    }
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_bytes_new_take(data, whole.size));
    g_autoptr(GBytes) sealed = blocks_seal(&CHECKPOINT, blocks);
    g_autofree char *path = fuzz_file(
        "input.checkpoint", input_is_sealed(&CHECKPOINT, input) ? input : bytes_of(sealed));
    g_autofree char *exported = g_build_filename(fuzz_folder(), "exported.nnue", NULL);
    Error error = {""};
    bool is_read = fit_checkpoint_export(path, exported, &error);
    Network *network = is_read ? network_load(exported, &error) : NULL;
    REQUIRE(network || !is_read);
    network_free(network);
    return fuzz_verdict(is_read, &error);
}
