#include "io/checkpoints.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/sealed.h"
#include "io/diagnostics.h"
#include "losing/solver/checkpoint.h"

// Just short of a minute, so that a search which has run for one is on disk already.
#define LONG_SEARCH (50 * SECOND)
#define LONGEST_INTERVAL (60 * SECOND)

enum { SEARCH_TIME_PER_SAVE_TIME = 30 }; // at least

// The cache, in the user's cache directory. A position may have several files there, from searches
// that ran side by side or had to be repeatable.

#define CACHE_BYTES (INT64_C(4) << 30)
#define PRECIOUS_NODES (UINT64_C(1) << 33) // a quarter of an hour, at the least
#define SUFFIX ".checkpoint"
#define STORE_SUFFIX ".proofs"

typedef struct CachedCheckpoint {
    char *path;
    int64_t bytes;
    int64_t rank; // the highest comes first
} CachedCheckpoint;

static char *cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "tremolo", NULL);
}

static void clear_file(void *file) {
    g_free(((CachedCheckpoint *)file)->path);
}

static int compare_ranks(const void *a, const void *b) {
    int64_t first = ((const CachedCheckpoint *)a)->rank;
    int64_t second = ((const CachedCheckpoint *)b)->rank;
    return (first < second) - (first > second);
}

// The files whose names match, ranked by when they were saved.
static GArray *list_files(const char *pattern) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(CachedCheckpoint));
    g_array_set_clear_func(files, clear_file);
    g_autofree char *folder = cache_folder();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (g_pattern_match_simple(pattern, name) && stat(path, &status) == 0) {
            CachedCheckpoint file = {g_steal_pointer(&path), status.st_size, status.st_mtime};
            g_array_append_val(files, file);
        }
    }
    return files;
}

// The files from which a search of the game's position can resume with these tables, the
// longest search first.
static GStrv cache_find(const History *history, const Tablebase *tablebase) {
    g_autofree char *pattern =
        g_strdup_printf("%016" PRIx64 "-*" SUFFIX, position_key(&history->position));
    g_autoptr(GArray) files = list_files(pattern);
    ProofClaim claim = claim_of(history);
    for (guint i = 0; i < files->len; i++) {
        CachedCheckpoint *file = &g_array_index(files, CachedCheckpoint, i);
        file->rank = (int64_t)checkpoint_nodes(file->path, &claim, tablebase_endings(tablebase));
    }
    g_array_sort(files, compare_ranks);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < files->len && g_array_index(files, CachedCheckpoint, i).rank > 0; i++) {
        g_strv_builder_add(paths, g_array_index(files, CachedCheckpoint, i).path);
    }
    return g_strv_builder_end(paths);
}

// Files are numbered from 1. It makes the folder.
static char *cache_path(const History *history, int number) {
    g_autofree char *folder = cache_folder();
    g_mkdir_with_parents(folder, 0700);
    return g_strdup_printf("%s/%016" PRIx64 "-%d" SUFFIX, folder, position_key(&history->position),
                           number);
}

// Removes the oldest checkpoints that are not in use, until the rest fit. That of a very long
// search stays, and does not count. The pattern also matches the temporary files and locks that
// killed searches have left.
static void cache_trim(void) {
    g_autoptr(GArray) files = list_files("*-*" SUFFIX "*");
    g_array_sort(files, compare_ranks);
    int64_t bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const CachedCheckpoint *file = &g_array_index(files, CachedCheckpoint, i);
        const char *end = g_strrstr(file->path, SUFFIX) + strlen(SUFFIX);
        if (!*end && checkpoint_nodes(file->path, NULL, NULL) >= PRECIOUS_NODES) {
            continue;
        }
        bytes += file->bytes;
        g_autofree char *checkpoint = g_strndup(file->path, (size_t)(end - file->path));
        FileLock lock;
        if (bytes > CACHE_BYTES && file_lock(&lock, checkpoint, &(Error){""})) {
            g_autofree char *store = g_strconcat(checkpoint, STORE_SUFFIX, NULL);
            bytes -= remove(file->path) == 0 ? file->bytes : 0;
            if (!g_file_test(checkpoint, G_FILE_TEST_EXISTS)) {
                folder_remove_all(store);
            }
            file_unlock(&lock);
        }
    }
}

// One search's checkpoint.

static bool keeps_nothing(const Checkpoints *checkpoints) {
    return g_strcmp0(checkpoints->named, "none") == 0;
}

static bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// Locks the path, and makes it the one to save to.
static bool take(Checkpoints *checkpoints, const char *path, bool is_cached, Error *error) {
    if (!file_lock(&checkpoints->lock, path, error)) {
        return false;
    }
    checkpoints->path = g_strdup(path);
    checkpoints->is_cached = is_cached;
    return true;
}

static void let_go(Checkpoints *checkpoints) {
    if (checkpoints->path) {
        file_unlock(&checkpoints->lock);
        g_clear_pointer(&checkpoints->path, g_free);
    }
}

// An earlier search of the same position may have been far longer, so it keeps its file.
static bool take_unused(Checkpoints *checkpoints, Error *error) {
    for (int number = 1; !checkpoints->path; number++) {
        g_autofree char *path = cache_path(checkpoints->history, number);
        if (!take(checkpoints, path, true, error) && errno != EWOULDBLOCK) {
            return false;
        }
        if (exists(path)) {
            let_go(checkpoints);
        }
    }
    return true;
}

// In the cache, a store without a checkpoint is what a killed search has left.
static bool find_own_folder(Checkpoints *checkpoints, Error *error) {
    if (keeps_nothing(checkpoints)) {
        GError *failure = NULL;
        checkpoints->own_folder = g_dir_make_tmp("tremolo-XXXXXX", &failure);
        return checkpoints->own_folder || FAIL_WITH(error, failure);
    }
    if (!checkpoints->path && !take_unused(checkpoints, error)) {
        return false;
    }
    checkpoints->own_folder = g_strconcat(checkpoints->path, STORE_SUFFIX, NULL);
    if (checkpoints->is_cached && !exists(checkpoints->path)) {
        folder_remove_all(checkpoints->own_folder);
    }
    return true;
}

static ProofStore *store_of_subproofs(SubproofKeeper *keeper, bool is_needed, Error *error) {
    Checkpoints *checkpoints = (Checkpoints *)((char *)keeper - offsetof(Checkpoints, keeper));
    if (checkpoints->store) {
        return checkpoints->store;
    }
    bool is_resumed = checkpoints->path && exists(checkpoints->path);
    if (!checkpoints->own_store && (is_needed || is_resumed) &&
        (checkpoints->own_folder || find_own_folder(checkpoints, error)) &&
        (is_needed || exists(checkpoints->own_folder))) {
        checkpoints->own_store = store_open(&(StoreSettings){checkpoints->own_folder}, error);
    }
    return checkpoints->own_store;
}

static void warn_of_subproof(const char *message) {
    print_warning("the search goes on, but keeps its subproofs in memory: %s", message);
}

static void close_own_store(Checkpoints *checkpoints) {
    g_clear_pointer(&checkpoints->own_store, store_close);
    g_clear_pointer(&checkpoints->own_folder, g_free);
}

// Only the proofs are removed from a folder that the user may have made.
static void remove_own_store(const Checkpoints *checkpoints) {
    if (checkpoints->own_store) {
        g_autofree char *section = g_build_filename(checkpoints->own_folder, "own", NULL);
        folder_remove_all(section);
        remove(checkpoints->own_folder);
    }
}

void checkpoints_close(Checkpoints *checkpoints) {
    if (keeps_nothing(checkpoints)) {
        remove_own_store(checkpoints);
    }
    close_own_store(checkpoints);
    let_go(checkpoints);
}

// A damaged file in the cache must not bar the search for good.
static Solver *open_cached(Checkpoints *checkpoints, SolverSetup setup, Error *error) {
    g_auto(GStrv) paths = cache_find(setup.history, setup.oracle.tablebase);
    Error damage = {""};
    Solver *solver = NULL;
    for (char **path = paths; !solver && *path; path++) {
        setup.checkpoint = *path;
        if (take(checkpoints, *path, true, &(Error){""}) &&
            !(solver = solver_new(&setup, &damage))) {
            close_own_store(checkpoints);
            let_go(checkpoints);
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
    checkpoints->keeper = (SubproofKeeper){store_of_subproofs, warn_of_subproof};
    setup.keeper = &checkpoints->keeper;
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
        cache_trim();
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
    if (is_saved && (is_new || checkpoints->has_warned)) {
        say_how_to_go_on(checkpoints);
    } else if (!is_saved && !checkpoints->has_warned) {
        print_warning("the search goes on, but is not saved: %s", error.message);
    }
    checkpoints->has_warned = !is_saved;
    Microseconds after = clock_now();
    checkpoints->interval = min_int64(2 * checkpoints->interval, LONGEST_INTERVAL);
    checkpoints->next_save =
        after + max_int64(checkpoints->interval, (after - before) * SEARCH_TIME_PER_SAVE_TIME);
}

bool checkpoints_finish(Checkpoints *checkpoints, Solver *solver, SearchEnd end, Error *error) {
    bool is_named = checkpoints->path && !checkpoints->is_cached;
    if (end == SEARCH_SUPERSEDED && !is_named) {
        remove_own_store(checkpoints);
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
        let_go(checkpoints);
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
