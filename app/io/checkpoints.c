#include "io/checkpoints.h"

#include <errno.h>

#include "base/sealed.h"
#include "io/checkpoint_cache.h"
#include "io/diagnostics.h"

// Just short of a minute, so that a search which has run for one is on disk already.
#define LONG_SEARCH (50 * SECOND)
#define LONGEST_INTERVAL (60 * SECOND)

enum { SAVE_TIME_PARTS = 30 }; // saving may take one

static bool keeps_nothing(const Checkpoints *checkpoints) {
    return g_strcmp0(checkpoints->named, "none") == 0;
}

static bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool take(Checkpoints *checkpoints, const char *path, bool is_cached, Error *error) {
    if (!file_lock(&checkpoints->lock, path, error)) {
        return false;
    }
    checkpoints->path = g_strdup(path);
    checkpoints->is_cached = is_cached;
    return true;
}

void checkpoints_close(Checkpoints *checkpoints) {
    if (checkpoints->path) {
        file_unlock(&checkpoints->lock);
        g_clear_pointer(&checkpoints->path, g_free);
    }
}

// An earlier search of the same position may have been far longer, so it keeps its file.
static bool take_unused(Checkpoints *checkpoints, Error *error) {
    for (int number = 1; !checkpoints->path; number++) {
        g_autofree char *path = checkpoint_cache_path(checkpoints->history, number);
        if (!take(checkpoints, path, true, error) && errno != EWOULDBLOCK) {
            return false;
        }
        if (exists(path)) {
            checkpoints_close(checkpoints);
        }
    }
    return true;
}

// A damaged file in the cache must not bar the search for good.
static Solver *open_cached(Checkpoints *checkpoints, SolverSetup setup, Error *error) {
    g_auto(GStrv) paths = checkpoint_cache_find(setup.history, setup.oracle.table_men);
    Error damage = {""};
    Solver *solver = NULL;
    for (char **path = paths; !solver && *path; path++) {
        setup.checkpoint = *path;
        if (take(checkpoints, *path, true, &(Error){""}) &&
            !(solver = solver_new(&setup, &damage))) {
            checkpoints_close(checkpoints);
        }
    }
    setup.checkpoint = NULL;
    solver = solver ? solver : solver_new(&setup, error);
    if (solver && damage.message[0]) {
        print_warning("%s; it is passed over", damage.message);
    }
    if (checkpoints->path) {
        fprintf(stderr, "Going on from the search in %s\n", checkpoints->path);
    }
    return solver;
}

Solver *checkpoints_open(Checkpoints *checkpoints, SolverSetup setup, Error *error) {
    const char *named = checkpoints->named;
    checkpoints->history = setup.history;
    checkpoints->interval = named ? SECOND : LONG_SEARCH;
    checkpoints->next_save = checkpoints->started + checkpoints->interval;
    if (!named && !checkpoints->is_repeatable) {
        return open_cached(checkpoints, setup, error);
    }
    if (named && !keeps_nothing(checkpoints)) {
        if (!sealed_check_path(named, error) || !take(checkpoints, named, false, error)) {
            return NULL;
        }
        setup.checkpoint = exists(named) ? named : NULL;
    }
    return solver_new(&setup, error);
}

bool checkpoints_will_save(const Checkpoints *checkpoints, Microseconds time) {
    return !keeps_nothing(checkpoints) && (checkpoints->path || time >= LONG_SEARCH);
}

static bool save(Checkpoints *checkpoints, Solver *solver, Error *error) {
    bool is_saved = (checkpoints->path || take_unused(checkpoints, error)) &&
                    solver_save(solver, checkpoints->path, error);
    if (checkpoints->is_cached) {
        checkpoint_cache_trim();
    }
    return is_saved;
}

static void say_how_to_go_on(const Checkpoints *checkpoints) {
    g_autofree char *quoted = g_shell_quote(checkpoints->path);
    bool is_found_again =
        checkpoints->named ? !checkpoints->is_cached : !checkpoints->is_repeatable;
    fprintf(stderr,
            is_found_again ? "The search is saved, and the same command goes on from it, as does "
                             "any with --checkpoint %s\n"
                           : "The search is saved. To go on, run the command again with "
                             "--checkpoint %s\n",
            quoted);
}

void checkpoints_tick(Checkpoints *checkpoints, Solver *solver) {
    Microseconds before = clock_now();
    if (keeps_nothing(checkpoints) || before < checkpoints->next_save) {
        return;
    }
    bool is_new = !checkpoints->path;
    Error error;
    bool is_saved = save(checkpoints, solver, &error);
    if (is_saved && is_new) {
        say_how_to_go_on(checkpoints);
    } else if (!is_saved && !checkpoints->has_warned) {
        print_warning("the search goes on, but is not saved: %s", error.message);
    }
    checkpoints->has_warned = !is_saved;
    Microseconds after = clock_now();
    checkpoints->interval = min_int64(2 * checkpoints->interval, LONGEST_INTERVAL);
    checkpoints->next_save =
        after + max_int64(checkpoints->interval, (after - before) * SAVE_TIME_PARTS);
}

bool checkpoints_finish(Checkpoints *checkpoints, Solver *solver, SearchEnd end, Error *error) {
    bool is_named = checkpoints->path && !checkpoints->is_cached;
    if (end == SEARCH_SUPERSEDED && !is_named) {
        if (checkpoints->path) {
            remove(checkpoints->path);
        }
        return true;
    }
    Microseconds time = end == SEARCH_INTERRUPTED ? NEVER : clock_now() - checkpoints->started;
    if (!checkpoints_will_save(checkpoints, time)) {
        return true;
    }
    bool is_saved = save(checkpoints, solver, error);
    if (!is_saved && is_named) {
        checkpoints_close(checkpoints);
        if (save(checkpoints, solver, &(Error){""})) {
            say_how_to_go_on(checkpoints);
        }
    } else if (is_saved && (!solver_proof(solver) || end == SEARCH_INTERRUPTED)) {
        say_how_to_go_on(checkpoints);
    } else if (!is_saved && end == SEARCH_ENDED) {
        // Nobody asked for the file, and the command has its answer.
        print_warning("the search is not saved: %s", error->message);
        return true;
    }
    return is_saved || (!is_named && FAIL_AT(error, "the search is not saved"));
}
