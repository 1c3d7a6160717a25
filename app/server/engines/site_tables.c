#include "server/engines/site_tables.h"

#include "base/numbers.h"
#include "base/sealed.h"
#include "io/diagnostics.h"
#include "server/engines/priority.h"

struct SiteTables {
    char *folder;     // NULL without tables
    GThread *builder; // of the last build, or NULL
    int wanted_men;
    Stop stop;
    GMutex lock; // guards the rest
    HeldTables *current;
    SiteTablesState build;
};

static HeldTables *held_new(Tablebase *tablebase, bool is_first) {
    HeldTables *held = g_atomic_rc_box_new(HeldTables);
    *held = (HeldTables){tablebase, is_first};
    return held;
}

static void held_clear(void *context) {
    const HeldTables *held = context;
    tablebase_close(held->is_first ? NULL : held->tablebase);
}

HeldTables *site_tables_hold(SiteTables *tables) {
    g_mutex_lock(&tables->lock);
    HeldTables *held = g_atomic_rc_box_acquire(tables->current);
    g_mutex_unlock(&tables->lock);
    return held;
}

void site_tables_release(HeldTables *held) {
    g_atomic_rc_box_release_full(held, held_clear);
}

SiteTables *site_tables_new(Tablebase *first, const char *folder, Pacer *pacer) {
    SiteTables *tables = g_new0(SiteTables, 1);
    tables->folder = first ? g_strdup(folder) : NULL;
    tables->current = held_new(first, true);
    stop_reset(&tables->stop);
    tables->stop.pacer = pacer;
    g_mutex_init(&tables->lock);
    return tables;
}

void site_tables_free(SiteTables *tables) {
    site_tables_stop(tables);
    g_clear_pointer(&tables->builder, g_thread_join);
    site_tables_release(tables->current);
    g_mutex_clear(&tables->lock);
    g_free(tables->folder);
    g_free(tables);
}

static bool is_fuller(const Tablebase *fresh, const Tablebase *old) {
    return !ending_set_includes(tablebase_endings(old), tablebase_endings(fresh)) ||
           tablebase_complete_dtw_men(fresh) > tablebase_complete_dtw_men(old);
}

// Takes up the folder's tables if they have grown.
static bool reopen(SiteTables *tables, Error *error) {
    Tablebase *fresh = tablebase_open(tables->folder, USUAL_TABLE_CACHE_MB, error);
    if (!fresh) {
        return false;
    }
    HeldTables *spare = held_new(fresh, false);
    g_mutex_lock(&tables->lock);
    if (is_fuller(fresh, tables->current->tablebase)) {
        HeldTables *old = tables->current;
        tables->current = spare;
        spare = old;
    }
    g_mutex_unlock(&tables->lock);
    site_tables_release(spare);
    return true;
}

SiteTablesState site_tables_state(SiteTables *tables) {
    g_mutex_lock(&tables->lock);
    SiteTablesState state = tables->build;
    g_mutex_unlock(&tables->lock);
    Error error;
    state.has_folder = tables->folder != NULL;
    if (state.has_folder && !state.building_men && !reopen(tables, &error)) {
        print_warning("%s", error.message);
    }
    g_autoptr(HeldTables) held = site_tables_hold(tables);
    state.men = tablebase_complete_men(held->tablebase);
    state.is_complete = tablebase_complete_dtw_men(held->tablebase) >= SITE_TABLE_MEN;
    return state;
}

static void set_build(SiteTables *tables, const SiteTablesState *build) {
    g_mutex_lock(&tables->lock);
    tables->build = *build;
    g_mutex_unlock(&tables->lock);
}

static void note_progress(void *context, const TablebaseProgress *progress) {
    SiteTables *tables = context;
    g_mutex_lock(&tables->lock);
    tables->build.progress = *progress;
    g_mutex_unlock(&tables->lock);
}

// The generator's threads inherit this one's low priority, and leave a core for play.
static void *run_build(void *context) {
    SiteTables *tables = context;
    thread_set_priority(ENGINE_PRIORITY);
    TablebaseJob job = {.directory = tables->folder,
                        .threads = max_int((int)g_get_num_processors() - 1, 1),
                        .stop = &tables->stop,
                        .on_progress = note_progress,
                        .context = tables};
    Error error;
    bool goes_well =
        g_mkdir_with_parents(tables->folder, 0777) == 0 || FAIL_SYSTEM(&error, tables->folder);
    for (job.men = MIN_TABLE_MEN;
         goes_well && job.men <= tables->wanted_men && !stop_is_due(job.stop); job.men++) {
        set_build(tables, &(SiteTablesState){.building_men = job.men});
        goes_well =
            tablebase_build(&job, &(TablebaseProgress){0}, &error) && reopen(tables, &error);
    }
    if (!goes_well) {
        print_warning("cannot build the endgame tables: %s", error.message);
    }
    set_build(tables, &(SiteTablesState){.was_stopped = stop_is_due(job.stop),
                                         .failure = goes_well ? (Error){""} : error});
    return NULL;
}

bool site_tables_build(SiteTables *tables, int men, Error *error) {
    if (!tables->folder) {
        return FAIL(error, "the site was started with --tables none");
    }
    if (site_tables_state(tables).building_men) {
        return true;
    }
    g_clear_pointer(&tables->builder, g_thread_join);
    tables->wanted_men = men;
    tables->stop.requested = false;
    set_build(tables, &(SiteTablesState){.building_men = MIN_TABLE_MEN});
    g_autoptr(GError) failure = NULL;
    tables->builder = g_thread_try_new("tables", run_build, tables, &failure);
    if (!tables->builder) {
        set_build(tables, &(SiteTablesState){0});
        return FAIL(error, "cannot start the build: %s", failure->message);
    }
    return true;
}

void site_tables_stop(SiteTables *tables) {
    tables->stop.requested = true;
}
