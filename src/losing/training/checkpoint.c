#include "losing/training/checkpoint.h"

#include "base/pages.h"
#include "base/sealed.h"
#include "losing/nnue/network_v1.h"

static const SealedKind CHECKPOINT_FILE = {"TRM-CKPT", 2, "checkpoint", .older_versions = 1};

typedef struct ModelValueHeadV1 {
    float readout_weights[HIDDEN_SIZE + DEVIATIONS][SLAB_UNITS];
    float hidden_biases[HIDDEN_SIZE];
    float output_weights[HIDDEN_SIZE];
    float uncertainty_biases[DEVIATIONS];
    float output_bias;
    float padding[13];
} ModelValueHeadV1;

typedef struct ModelV1 {
    float transformer_weights[FEATURE_COUNT][SLAB_STRIPS][STRIP_NEURONS];
    float transformer_biases[SLAB_STRIPS][STRIP_NEURONS];
    float origin_weights[MOVE_ORIGINS][SLAB_UNITS];
    float target_weights[MOVE_TARGETS][SLAB_UNITS];
    float kind_logits[MOVE_KINDS];
    ModelValueHeadV1 value_heads[PHASES];
} ModelV1;

typedef struct CheckpointV1 {
    ModelV1 parts[ADAM_PARTS];
    uint64_t run;
    uint64_t batches_done;
    FitLoss loss_sum;
} CheckpointV1;

enum { V1_MINIBATCH_SIZE = 4096 };

#define CARRY(old, new) memcpy(&(new), &(old), sizeof(old))

static void upgrade_part(const ModelV1 *old, Model *model, int part) {
    for (int strip = 0; strip < SLAB_STRIPS; strip++) {
        CARRY(old->transformer_biases[strip], model->strips[strip].biases[part]);
        for (int feature = 0; feature < FEATURE_COUNT; feature++) {
            CARRY(old->transformer_weights[feature][strip],
                  model->strips[strip].rows[feature][part]);
        }
    }
    ModelHeads *heads = &model->parts[part].heads;
    CARRY(old->origin_weights, heads->origin_weights);
    CARRY(old->target_weights, heads->target_weights);
    CARRY(old->kind_logits, heads->kind_logits);
    for (int phase = 0; phase < PHASES; phase++) {
        const ModelValueHeadV1 *old_head = &old->value_heads[phase];
        ModelValueHead *head = &heads->value_heads[phase];
        CARRY(old_head->readout_weights, head->readout_weights);
        CARRY(old_head->hidden_biases, head->readout_biases);
        CARRY(old_head->uncertainty_biases, head->readout_biases[HIDDEN_SIZE]);
        CARRY(old_head->output_weights, head->output_weights);
        head->output_bias = old_head->output_bias;
    }
}

// The checkpoint holds the bytes of a version 1 file.
static bool upgrade(FitCheckpoint *checkpoint, Error *error) {
    CheckpointV1 *old = malloc(sizeof *old);
    if (!old) {
        return FAIL_MEMORY(error);
    }
    memcpy(old, checkpoint, sizeof *old);
    memset(checkpoint, 0, sizeof *old);
    checkpoint->run = old->run;
    checkpoint->samples_done = old->batches_done * V1_MINIBATCH_SIZE;
    checkpoint->loss_sum = old->loss_sum;
    checkpoint->has_v1_run = true;
    checkpoint->model.slab_count = 1;
    for (int part = 0; part < ADAM_PARTS; part++) {
        upgrade_part(&old->parts[part], &checkpoint->model, part);
    }
    free(old);
    return true;
}

FitCheckpoint *fit_checkpoint_new(Error *error) {
    FitCheckpoint *checkpoint = pages_new_huge(sizeof *checkpoint);
    if (!checkpoint) {
        (void)FAIL_MEMORY(error);
    }
    return checkpoint;
}

void fit_checkpoint_free(FitCheckpoint *checkpoint) {
    pages_free_huge(checkpoint, sizeof *checkpoint);
}

static size_t size_of(const FitCheckpoint *checkpoint) {
    return offsetof(FitCheckpoint, model.strips) +
           (size_t)checkpoint->model.slab_count * SLAB_STRIPS * sizeof(ModelStrip);
}

bool fit_checkpoint_load(const char *path, FitCheckpoint *checkpoint, Error *error) {
    size_t size;
    bool is_read = sealed_read_only_block(file_open(path), &CHECKPOINT_FILE, checkpoint,
                                          sizeof *checkpoint, &size, error);
    if (is_read && size == sizeof(CheckpointV1)) {
        is_read = upgrade(checkpoint, error);
    } else if (is_read && (checkpoint->model.slab_count < 1 || size != size_of(checkpoint))) {
        is_read = sealed_refuse_size(&CHECKPOINT_FILE, error);
    }
    return is_read || FAIL_AT(error, "%s", path);
}

bool fit_checkpoint_save(const FitCheckpoint *checkpoint, const char *path, Error *error) {
    return sealed_save(path, &CHECKPOINT_FILE, checkpoint, size_of(checkpoint), error);
}

bool fit_checkpoint_export(const char *path, const char *network_path, Error *error) {
    FitCheckpoint *checkpoint = fit_checkpoint_new(error);
    Network *network = checkpoint && fit_checkpoint_load(path, checkpoint, error)
                           ? network_new(checkpoint->model.slab_count, error)
                           : NULL;
    if (network) {
        model_quantise(&checkpoint->model, network);
    }
    bool is_done = network && network_save(network, network_path, error);
    network_free(network);
    fit_checkpoint_free(checkpoint);
    return is_done;
}
