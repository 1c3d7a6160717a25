// The training loop: minibatch gradient descent with AdamW, over shuffled epochs.
//
// The shuffle depends only on the seed, and the shards' gradients are summed in a fixed order. So a
// run is repeatable for a given number of threads, and a checkpoint needs only the optimiser's
// state and the count of samples.
#include "losing/training/fit.h"

#include <math.h>

#include "base/file.h"
#include "base/pages.h"
#include "base/random.h"
#include "base/threads.h"
#include "losing/nnue/network_v1.h"
#include "losing/training/minibatch.h"

enum {
    USUAL_SLABS = 2,
    LEAST_SHARDS = 4,
    MAX_SHARDS = 16,
    MINIBATCH_SIZE = LEAST_SHARDS * MAX_SHARD_SAMPLES,
    WARM_UP_BATCHES = 100,
};

#define CHECKPOINT_PERIOD (60 * SECOND)

// Learning rates. A parent is fine-tuned gently, so that it keeps what it learnt from earlier data.
static const double PEAK_RATE = 0.005;
static const double PEAK_RATE_WITH_PARENT = 0.0025;

typedef struct FitRun {
    const FitRequest *request;
    FitCheckpoint *state;
    SampleStream stream;
    SampleList held_out;
    Minibatch batch;
    SampleList samples; // that the threads are working on
    bool learns;        // from them
    Loss losses[MAX_SHARDS];
    atomic_int next_task;
} FitRun;

static void run_shards(void *context, int thread) {
    (void)thread;
    FitRun *fit = context;
    const Minibatch *batch = &fit->batch;
    for (int shard; (shard = fit->next_task++) < batch->shard_count;) {
        size_t first = fit->samples.count * (size_t)shard / (size_t)batch->shard_count;
        size_t end = fit->samples.count * (size_t)(shard + 1) / (size_t)batch->shard_count;
        fit->losses[shard] = SIMD_CHOOSE(backprop_samples)(
            batch, (const Sample *)fit->samples.items + first, (int)(end - first),
            fit->learns ? &batch->shards[shard] : NULL);
    }
}

static void run_steps(void *context, int thread) {
    (void)thread;
    FitRun *fit = context;
    for (int task; (task = fit->next_task++) <= fit->batch.model->slab_count * SLAB_STRIPS;) {
        if (task == 0) {
            SIMD_CHOOSE(adam_step_heads)(&fit->batch);
        } else {
            SIMD_CHOOSE(adam_step_strip)(&fit->batch, task - 1);
        }
    }
}

static void run_tasks(FitRun *fit, void (*work)(void *context, int thread)) {
    fit->next_task = 0;
    threads_run(min_int(fit->request->threads, fit->batch.shard_count), work, fit);
}

static void add_losses(FitRun *fit, SampleList samples, bool learns, FitLoss *sum) {
    fit->samples = samples;
    fit->learns = learns;
    run_tasks(fit, run_shards);
    for (int shard = 0; shard < fit->batch.shard_count; shard++) {
        sum->value += fit->losses[shard].value;
        sum->policy += fit->losses[shard].policy;
    }
}

static FitLoss mean_of(FitLoss sum, size_t count) {
    return (FitLoss){sum.value / (double)count, sum.policy / (double)count};
}

static void end_epoch(FitRun *fit) {
    size_t per_epoch = fit->stream.training_count;
    FitLoss validation = {0};
    add_losses(fit, fit->held_out, false, &validation);
    FitProgress progress = {(int)(fit->state->samples_done / per_epoch),
                            mean_of(fit->state->loss_sum, per_epoch),
                            mean_of(validation, fit->held_out.count)};
    fit->state->loss_sum = (FitLoss){0};
    fit->request->progress(fit->request->context, &progress);
}

// The learning rate warms up, and then decays linearly to zero.
static bool train_minibatch(FitRun *fit, uint64_t total, Error *error) {
    FitCheckpoint *state = fit->state;
    SampleList samples;
    if (!sample_stream_take(&fit->stream, state->samples_done, MINIBATCH_SIZE, &samples, error)) {
        return false;
    }
    double done = (double)state->samples_done;
    double warmth = fmin(1, (1 + done / (double)samples.count) / WARM_UP_BATCHES);
    double peak = fit->request->parent ? PEAK_RATE_WITH_PARENT : PEAK_RATE;
    fit->batch.rate = (float)(peak * warmth * (1 - done / (double)total));
    add_losses(fit, samples, true, &state->loss_sum);
    run_tasks(fit, run_steps);
    state->samples_done += samples.count;
    if (state->samples_done % fit->stream.training_count == 0) {
        end_epoch(fit);
    }
    return true;
}

static bool train_epochs(FitRun *fit, Error *error) {
    const FitRequest *request = fit->request;
    uint64_t total = fit->stream.training_count * (uint64_t)request->epochs;
    Microseconds saved = clock_now();
    while (fit->state->samples_done < total && !stop_is_due(request->stop)) {
        if (!train_minibatch(fit, total, error)) {
            return false;
        }
        if (clock_now() - saved > CHECKPOINT_PERIOD) {
            saved = clock_now();
            if (!fit_checkpoint_save(fit->state, request->checkpoint, error)) {
                return false;
            }
        }
    }
    return fit_checkpoint_save(fit->state, request->checkpoint, error);
}

static bool start_or_resume(FitRun *fit, Error *error) {
    const FitRequest *request = fit->request;
    const Network *parent = request->parent;
    FitCheckpoint *state = fit->state;
    uint64_t parent_hash = parent ? XXH3_64bits(parent, network_size(parent)) : 0;
    int slab_count = request->slab_count ? request->slab_count
                     : parent            ? parent->slab_count
                                         : USUAL_SLABS;
    if (parent && parent->slab_count > slab_count) {
        return FAIL(error, "the parent has a width of %d, which can only grow",
                    parent->slab_count * SLAB_NEURONS);
    }
    if (!file_exists(request->checkpoint)) {
        model_start(&state->model, parent, slab_count, request->seed);
        state->run = fit->stream.set->hash + parent_hash;
        // Finds a path that cannot be written before any work is lost.
        return fit_checkpoint_save(state, request->checkpoint, error);
    }
    if (!fit_checkpoint_load(request->checkpoint, state, error) ||
        (parent && state->has_v1_run && !network_v1_checksum(parent, &parent_hash, error))) {
        return false;
    }
    bool has_width = !request->slab_count || slab_count == state->model.slab_count;
    return (has_width && state->run == fit->stream.set->hash + parent_hash) ||
           FAIL(error,
                "%s: it is from a run with other data, start, width, epochs or seed; remove it to "
                "start "
                "afresh",
                request->checkpoint);
}

static bool train(FitRun *fit, Error *error) {
    Minibatch *batch = &fit->batch;
    batch->model = &fit->state->model;
    batch->shard_count = clamp_int(fit->request->threads, LEAST_SHARDS, MAX_SHARDS);
    size_t shard_bytes = (size_t)batch->shard_count * sizeof *batch->shards;
    batch->shards = pages_new_huge(shard_bytes);
    batch->network = network_new(batch->model->slab_count, error);
    bool is_done = (batch->shards && batch->network) || FAIL_MEMORY(error);
    if (is_done) {
        model_quantise(batch->model, batch->network);
        is_done = train_epochs(fit, error);
    }
    network_free(batch->network);
    pages_free_huge(batch->shards, shard_bytes);
    return is_done;
}

static bool fit_to_set(const FitRequest *request, const SampleSet *set, Error *error) {
    if (set->count < LEAST_FIT_SAMPLES) {
        return FAIL(error, "training takes at least %d positions, not %zu", LEAST_FIT_SAMPLES,
                    set->count);
    }
    FitRun fit = {request, fit_checkpoint_new(error)};
    bool is_done = sample_stream_open(&fit.stream, set, request->seed, error) && fit.state &&
                   sample_stream_load_held_out(&fit.stream, &fit.held_out, error) &&
                   start_or_resume(&fit, error) && train(&fit, error);
    free(fit.held_out.items);
    sample_stream_close(&fit.stream);
    fit_checkpoint_free(fit.state);
    return is_done;
}

bool fit_model(const FitRequest *request, Error *error) {
    SampleSet set;
    uint64_t settings = random_mix(request->seed) + (uint64_t)request->epochs;
    bool is_for_solver = sealed_is_named(request->data_paths[0], &SOLVER_SAMPLES.kind);
    const SampleFormat *format = is_for_solver ? &SOLVER_SAMPLES : &LOSING_SAMPLES;
    bool is_done = sample_set_open(&set, request->data_paths, format, settings, error) &&
                   fit_to_set(request, &set, error);
    free(set.blocks);
    return is_done;
}
