// The training loop: minibatch gradient descent with AdamW, over shuffled epochs.
//
// A minibatch is cut into one shard for each thread, and their gradients are summed in a fixed
// order. The shuffle depends only on the seed and the epoch. So a run is repeatable for a given
// number of threads, and a checkpoint needs only the optimiser's state and the count of
// minibatches.
#include "losing/training/fit.h"

#include <math.h>
#include <unistd.h>

#include "base/pages.h"
#include "base/random.h"
#include "base/threads.h"

enum {
    MINIBATCH_SIZE = 4096,
    MAX_FIT_THREADS = 32,
    WARM_UP_BATCHES = 100,
    // One run of samples in so many is kept for validation. Runs keep a game's positions together.
    RUN_LENGTH = LEAST_FIT_SAMPLES / 2,
    VALIDATION_PERIOD = 64,
    PREFETCH_DISTANCE = 8,
};

#define CHECKPOINT_PERIOD (60 * SECOND)

// Learning rates. A parent is fine-tuned gently, so that it keeps what it learnt from earlier data.
static const double PEAK_RATE = 0.003;
static const double PEAK_RATE_WITH_PARENT = 0.001;

static const SealedKind CHECKPOINT_FILE = {"TRM-CKPT", 1, "checkpoint"};

typedef struct Checkpoint {
    Optimiser optimiser;
    uint64_t run; // a hash of the samples and settings
    int64_t batches_done;
    FitLoss loss_sum; // of the epoch so far
} Checkpoint;

typedef struct FitRun {
    _Alignas(CACHE_LINE) Checkpoint state;
    const FitRequest *request;
    int threads;
    ModelValues *gradients; // one for each shard
    Loss losses[MAX_FIT_THREADS];
    atomic_int next_shard;
    uint32_t *order; // of the training samples, in this epoch
    size_t training_count;
    size_t first; // of the batch, within `order`
    size_t end;
    float rate; // the learning rate
} FitRun;

static bool is_for_validation(size_t index) {
    return index / RUN_LENGTH % VALIDATION_PERIOD == 1;
}

static void shuffle(FitRun *fit, int64_t epoch) {
    Random random = {random_mix(fit->request->seed) + (uint64_t)epoch};
    fit->training_count = 0;
    for (size_t index = 0; index < fit->request->samples->count; index++) {
        if (!is_for_validation(index)) {
            size_t place = random_next(&random) % (fit->training_count + 1);
            fit->order[fit->training_count++] = fit->order[place];
            fit->order[place] = (uint32_t)index;
        }
    }
}

static void train_shards(void *context, int thread) {
    (void)thread;
    FitRun *fit = context;
    const Sample *samples = fit->request->samples->items;
    for (int shard; (shard = fit->next_shard++) < fit->threads;) {
        size_t size = fit->end - fit->first;
        size_t end = fit->first + size * (size_t)(shard + 1) / (size_t)fit->threads;
        Loss loss = {0};
        for (size_t i = fit->first + size * (size_t)shard / (size_t)fit->threads; i < end; i++) {
            __builtin_prefetch(
                &samples[fit->order[i + PREFETCH_DISTANCE < end ? i + PREFETCH_DISTANCE : i]]);
            SIMD_CHOOSE(model_loss)
            (&fit->state.optimiser.weights.model, &samples[fit->order[i]], i & 1, &loss,
             &fit->gradients[shard].model);
        }
        fit->losses[shard] = loss;
    }
}

static void train_minibatch(FitRun *fit) {
    fit->next_shard = 0;
    threads_run(fit->threads, train_shards, fit);
    for (int shard = 0; shard < fit->threads; shard++) {
        fit->state.loss_sum.value += fit->losses[shard].value;
        fit->state.loss_sum.policy += fit->losses[shard].policy;
        for (int i = 0; shard > 0 && i < MODEL_SIZE; i++) {
            fit->gradients[0].values[i] += fit->gradients[shard].values[i];
            fit->gradients[shard].values[i] = 0;
        }
    }
    SIMD_CHOOSE(model_step)(&fit->state.optimiser, fit->gradients, fit->rate);
    fit->state.batches_done++;
}

static FitLoss mean_of(FitLoss sum, size_t count) {
    return (FitLoss){sum.value / (double)count, sum.policy / (double)count};
}

static void end_epoch(FitRun *fit, int epoch) {
    const SampleList *samples = fit->request->samples;
    const Sample *items = samples->items;
    Loss loss = {0};
    for (size_t index = 0; index < samples->count; index++) {
        if (is_for_validation(index)) {
            SIMD_CHOOSE(model_loss)
            (&fit->state.optimiser.weights.model, &items[index], false, &loss, NULL);
        }
    }
    FitProgress progress = {
        epoch, mean_of(fit->state.loss_sum, fit->training_count),
        mean_of((FitLoss){loss.value, loss.policy}, samples->count - fit->training_count)};
    fit->state.loss_sum = (FitLoss){0};
    fit->request->progress(fit->request->context, &progress);
}

static bool save(const FitRun *fit, Error *error) {
    return sealed_save(fit->request->checkpoint, &CHECKPOINT_FILE, &fit->state, sizeof fit->state,
                       error);
}

// The learning rate warms up, and then decays linearly to zero.
static bool train_epochs(FitRun *fit, Error *error) {
    shuffle(fit, 0);
    int64_t per_epoch =
        max_int64(1, ((int64_t)fit->training_count + MINIBATCH_SIZE - 1) / MINIBATCH_SIZE);
    int64_t total = per_epoch * fit->request->epochs;
    double peak = fit->request->parent ? PEAK_RATE_WITH_PARENT : PEAK_RATE;
    int64_t shuffled_for = 0;
    Microseconds saved = clock_now();
    for (int64_t batch;
         (batch = fit->state.batches_done) < total && !stop_is_due(fit->request->stop);) {
        if (batch / per_epoch != shuffled_for) {
            shuffle(fit, shuffled_for = batch / per_epoch);
        }
        fit->first = (size_t)(batch % per_epoch) * MINIBATCH_SIZE;
        fit->end =
            (size_t)min_int64((int64_t)fit->first + MINIBATCH_SIZE, (int64_t)fit->training_count);
        fit->rate = (float)(peak * fmin(1, (double)(batch + 1) / WARM_UP_BATCHES) *
                            (1 - (double)batch / (double)total));
        train_minibatch(fit);
        if (fit->end == fit->training_count) {
            end_epoch(fit, (int)shuffled_for + 1);
        }
        if (clock_now() - saved > CHECKPOINT_PERIOD) {
            saved = clock_now();
            if (!save(fit, error)) {
                return false;
            }
        }
    }
    return save(fit, error);
}

static bool start_or_resume(FitRun *fit, Error *error) {
    const FitRequest *request = fit->request;
    uint64_t run =
        XXH3_64bits_withSeed(request->samples->items, request->samples->count * sizeof(Sample),
                             random_mix(request->seed) + (uint64_t)request->epochs);
    run += request->parent ? XXH3_64bits(request->parent, sizeof *request->parent) : 0;
    if (access(request->checkpoint, F_OK) != 0) {
        model_randomise(&fit->state.optimiser.weights.model, request->seed);
        if (request->parent) {
            model_dequantise(request->parent, &fit->state.optimiser.weights.model);
        }
        fit->state.run = run;
        return save(fit, error); // finds a path that cannot be written before any work is lost
    }
    return sealed_load(request->checkpoint, &CHECKPOINT_FILE, &fit->state, sizeof fit->state,
                       error) &&
           (fit->state.run == run || FAIL(error,
                                          "%s: it is from a run with other data, start, epochs or "
                                          "seed; remove it to start afresh",
                                          request->checkpoint));
}

bool fit_model(const FitRequest *request, Error *error) {
    size_t count = request->samples->count;
    if (count < LEAST_FIT_SAMPLES || count > UINT32_MAX) {
        return FAIL(error, "training takes %d to %u positions, not %zu", LEAST_FIT_SAMPLES,
                    UINT32_MAX, count);
    }
    FitRun *fit = pages_new_huge(sizeof *fit);
    if (!fit) {
        return FAIL_MEMORY(error);
    }
    fit->request = request;
    fit->threads = min_int(request->threads, MAX_FIT_THREADS);
    fit->gradients = pages_new_huge((size_t)fit->threads * sizeof *fit->gradients);
    fit->order = calloc(count, sizeof *fit->order);
    bool is_done = ((fit->gradients && fit->order) || FAIL_MEMORY(error)) &&
                   start_or_resume(fit, error) && train_epochs(fit, error);
    pages_free_huge(fit->gradients, (size_t)fit->threads * sizeof *fit->gradients);
    free(fit->order);
    pages_free_huge(fit, sizeof *fit);
    return is_done;
}

bool fit_export(const char *checkpoint, const char *network_path, Error *error) {
    Checkpoint *state = malloc(sizeof *state);
    Network *network = malloc(sizeof *network);
    bool is_done = ((state && network) || FAIL_MEMORY(error)) &&
                   sealed_load(checkpoint, &CHECKPOINT_FILE, state, sizeof *state, error);
    if (is_done) {
        model_quantise(&state->optimiser.weights.model, network);
        is_done = network_save(network, network_path, error);
    }
    free(state);
    free(network);
    return is_done;
}
