// The site's endgame tables, which can be built while it runs. A Tablebase never changes what it
// covers, so a fuller one takes its place, and work that is under way ends with the one it holds.
#pragma once

#include <glib.h>

#include "losing/tablebase/job.h"
#include "losing/tablebase/tablebase.h"

typedef struct SiteTables SiteTables;

// The site builds no larger tables, as those take hours.
enum { SITE_TABLE_MEN = USUAL_TABLE_MEN };

typedef struct SiteTablesState {
    bool has_folder;
    int men;          // the most for which all tables are in use, or 0
    bool is_complete; // whether a build would add nothing
    int building_men; // what a build is at, or 0 if none is under way
    TablebaseProgress progress;
    bool was_stopped; // this and the next are of the last build
    Error failure;    // or empty
} SiteTablesState;

// `first` has been opened on the folder, and must outlive the result. With NULL there are no
// tables, and none can be built. A build rests when the pacer says so.
SiteTables *site_tables_new(Tablebase *first, const char *folder, Pacer *pacer);

// Stops a build, and waits for it.
void site_tables_free(SiteTables *tables);

// The tables that were in use at some moment. They stay open while anybody holds them.
typedef struct HeldTables {
    Tablebase *tablebase; // or NULL
    bool is_first;
} HeldTables;

// These two are for any thread.
HeldTables *site_tables_hold(SiteTables *tables);
void site_tables_release(HeldTables *held);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeldTables, site_tables_release)

// The rest belongs to the network loop's thread.

// It also takes up what another program has built meanwhile.
SiteTablesState site_tables_state(SiteTables *tables);

// Begins to build what is missing of up to so many men, unless a build is under way. The tables of
// each number of men come into use as soon as they are all there.
bool site_tables_build(SiteTables *tables, int men, Error *error);

// The build ends soon after. Its finished tables stay, and the next goes on from them.
void site_tables_stop(SiteTables *tables);
