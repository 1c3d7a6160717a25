#include "server/engines/site_tables.h"

#include <glib.h>

#include "base/numbers.h"
#include "base/sealed.h"
#include "io/diagnostics.h"
#include "server/engines/priority.h"

struct SiteTables {
    char *folder;
    Tablebase *_Atomic current;
    GThread *builder; // of the last build, or NULL
    int wanted_men;
    Stop stop;
    GMutex lock; // guards the rest
    GPtrArray
        *opened; // every Tablebase but the first; each is fuller than the last, so they are few
    SiteTablesState build;
};

SiteTables *site_tables_new(Tablebase *first, const char *folder, Pacer *pacer) {
    SiteTables *tables = g_new0(SiteTables, 1);
    tables->folder = g_strdup(folder);
    tables->current = first;
    stop_reset(&tables->stop);
    tables->stop.pacer = pacer;
    tables->opened = g_ptr_array_new_with_free_func((GDestroyNotify)tablebase_close);
    g_mutex_init(&tables->lock);
    return tables;
}

void site_tables_free(SiteTables *tables) {
    site_tables_stop(tables);
    g_clear_pointer(&tables->builder, g_thread_join);
    g_ptr_array_unref(tables->opened);
    g_mutex_clear(&tables->lock);
    g_free(tables->folder);
    g_free(tables);
}

Tablebase *site_tables_current(SiteTables *tables) {
    return tables->current;
}

static bool is_fuller(const Tablebase *fresh, const Tablebase *old) {
    return tablebase_complete_men(fresh) + tablebase_complete_dtw_men(fresh) >
           tablebase_complete_men(old) + tablebase_complete_dtw_men(old);
}

// Takes up the folder's tables if they have grown.
static bool reopen(SiteTables *tables, Error *error) {
    Tablebase *fresh = tablebase_open(tables->folder, USUAL_TABLE_CACHE_MB, error);
    if (!fresh) {
        return false;
    }
    g_mutex_lock(&tables->lock);
    if (is_fuller(fresh, tables->current)) {
        g_ptr_array_add(tables->opened, fresh);
        tables->current = g_steal_pointer(&fresh);
    }
    g_mutex_unlock(&tables->lock);
    tablebase_close(fresh);
    return true;
}

static bool is_complete(const Tablebase *tablebase) {
    return tablebase_complete_dtw_men(tablebase) >= SITE_TABLE_MEN;
}

SiteTablesState site_tables_state(SiteTables *tables) {
    Error error;
    if (tables->current && !is_complete(tables->current) && !reopen(tables, &error)) {
        print_warning("%s", error.message);
    }
    g_mutex_lock(&tables->lock);
    SiteTablesState state = tables->build;
    state.men = tablebase_complete_men(tables->current);
    state.is_complete = is_complete(tables->current);
    g_mutex_unlock(&tables->lock);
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
    if (!tables->current) {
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
