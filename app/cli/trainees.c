#include "cli/trainees.h"

#include <glib.h>

#include "engine/capabilities.h"
#include "losing/training/fit.h"
#include "losing/training/games.h"
#include "series/training/fit.h"
#include "series/training/games.h"

static void *load_losing(const Rules *rules, const char *path, Error *error) {
    (void)rules;
    return network_load(path, error);
}

static void *untrained_losing(const Rules *rules, Error *error) {
    (void)rules;
    return network_untrained(error);
}

static void free_losing(void *network) {
    network_free(network);
}

static void report_losing(void *context, const FitProgress *progress) {
    const TraineeFit *fit = context;
    fprintf(
        stderr,
        "%s: epoch %d of %d, training loss %.5f, validation loss %.5f; for moves %.3f and %.3f\n",
        fit->path, progress->epoch, fit->epochs, progress->training.value,
        progress->validation.value, progress->training.policy, progress->validation.policy);
}

static bool fit_losing(const TraineeFit *fit, Error *error) {
    g_autofree char *checkpoint = g_strconcat(fit->path, ".checkpoint", NULL);
    FitRequest request = {fit->data_paths, fit->parent, fit->width / SLAB_NEURONS,
                          checkpoint,      fit->epochs, fit->threads,
                          fit->seed,       fit->stop,   report_losing,
                          (void *)fit};
    return fit_model(&request, error) &&
           (stop_is_due(fit->stop) || fit_checkpoint_export(checkpoint, fit->path, error));
}

const Trainee LOSING_TRAINEE = {&LOSING_SELF_PLAY,
                                .usual_positions = 2000000,
                                .usual_nodes = 800,
                                .usual_epochs = 2,
                                .has_checkpoints = true,
                                .load = load_losing,
                                .untrained = untrained_losing,
                                .free = free_losing,
                                .fit = fit_losing};

static void *load_series(const Rules *rules, const char *path, Error *error) {
    SeriesNetwork *network =
        path ? series_network_load(path, error) : series_network_built_in(rules, error);
    if (network && network->board_size != rules->size) {
        error_set(error, "%s: the network is for another board than that of %s", path,
                  rules->title);
        g_clear_pointer(&network, series_network_free);
    }
    return network;
}

static void free_series(void *network) {
    series_network_free(network);
}

static void *untrained_series(const Rules *rules, Error *error) {
    return series_network_untrained(rules, error);
}

static void report_series(void *context, const SeriesFitProgress *progress) {
    const TraineeFit *fit = context;
    const double *training = progress->training.outputs;
    const double *validation = progress->validation.outputs;
    fprintf(
        stderr,
        "%s: epoch %d of %d, training loss %.5f, validation loss %.5f; for mates %.3f and %.3f\n",
        fit->path, progress->epoch, fit->epochs, training[OUTPUT_VALUE], validation[OUTPUT_VALUE],
        training[OUTPUT_MARGIN], validation[OUTPUT_MARGIN]);
}

static bool fit_series(const TraineeFit *fit, Error *error) {
    SeriesNetwork *network = series_network_untrained(fit->rules, error);
    SampleList samples = {0};
    SeriesFitRequest request = {&samples,  fit->parent,   fit->epochs, fit->seed,
                                fit->stop, report_series, (void *)fit};
    bool is_done =
        network &&
        samples_load(fit->data_paths, trainee_of(fit->rules)->method->format, &samples, error) &&
        SIMD_CHOOSE(series_fit)(&request, network, error) &&
        (stop_is_due(fit->stop) || series_network_save(network, fit->path, error));
    free(samples.items);
    series_network_free(network);
    return is_done;
}

#define SERIES_TRAINEE                                                                             \
    .usual_positions = 50000, .usual_nodes = 8000, .usual_epochs = 8, .load = load_series,         \
    .untrained = untrained_series, .free = free_series, .fit = fit_series

const Trainee *trainee_of(const Rules *rules) {
    static const Trainee TREMENDOUS = {&TREMENDOUS_SELF_PLAY, SERIES_TRAINEE};
    static const Trainee PROGRESSIVE = {&PROGRESSIVE_SELF_PLAY, SERIES_TRAINEE};
    return capabilities_of(rules)->searcher == &LOSING_SEARCHER ? &LOSING_TRAINEE
           : rules->size == 16                                  ? &TREMENDOUS
                                                                : &PROGRESSIVE;
}
