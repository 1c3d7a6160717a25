#include <errno.h>
#include <malloc.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/game_files.h"
#include "engine/engine.h"
#include "io/diagnostics.h"
#include "io/folders.h"
#include "io/proof_inputs.h"
#include "library/library.h"
#include "server/engines/site_store.h"
#include "server/library/limits.h"
#include "server/routes/access.h"
#include "server/routes/server.h"

#define USUAL_TIME (1500 * MILLISECOND)

enum { USUAL_PORT = 8016, MAX_PORT = 65535, MOST_ENGINES = 16 };

static char *port_flag;
static char *host;
static char *database_path;
static char *public_url;
static char *tables_flag;
static char *store_flag;
static char *visitor_proofs_flag;
static char *library_flag;
static char *library_quota_flag;
static gboolean shares_library;
static gboolean has_manual_clock;

#ifdef WITH_SITE
static char *usual_database_path(Error *error) {
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "tremolo", NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        error_set(error, "%s: %s; choose a file with --db", folder, g_strerror(errno));
        return NULL;
    }
    return g_build_filename(folder, "games.db", NULL);
}

// A service that is given --db may have no home. Its library then lies beside the database, and
// goes on being used if a home appears.
static char *site_library_path(void) {
    g_autofree char *usual = library_path(library_flag);
    if (library_flag || !database_path) {
        return g_steal_pointer(&usual);
    }
    g_autofree char *folder = g_path_get_dirname(usual);
    g_autofree char *beside = g_strconcat(database_path, ".library", NULL);
    if (access(beside, F_OK) != 0 && g_mkdir_with_parents(folder, 0700) == 0 &&
        access(folder, W_OK) == 0) {
        return g_steal_pointer(&usual);
    }
    print_warning("the library of games is %s, and not %s; --library names another", beside, usual);
    return g_steal_pointer(&beside);
}

static bool check_usage(const Flags *flags, Error *error) {
    if (flags->rules || flags_have_position(flags) || flags->json) {
        return FAIL(error, "serve takes no position and no --json; games are set up on the site");
    }
    return access_check_url(public_url, error) || FAIL_AT(error, "--public-url");
}

static ExitStatus run(const Flags *flags, Error *error) {
    bool is_private = access_is_loopback_only(host, public_url);
    ServerSettings settings = {
        .host = host,
        .port = USUAL_PORT,
        .public_url = public_url,
        .shares_library = shares_library,
        .key_quota_mb = is_private ? 0 : USUAL_KEY_QUOTA_MB,
        .engines = flags->threads ? flags->threads : MIN((int)g_get_num_processors(), MOST_ENGINES),
        .hash_mb = flags_hash_mb(flags, DEFAULT_HASH_MB),
        .engine_time = flags->time ? flags->time : USUAL_TIME,
        .nodes = flags->nodes,
        .seed = flags->seed,
        .has_manual_clock = has_manual_clock,
    };
    int visitor_mb = is_private ? 0 : USUAL_VISITOR_PROOFS_MB;
    if (!check_usage(flags, error) ||
        !flag_number("visitor-proofs", visitor_proofs_flag, 1, MAX_HASH_MB, &visitor_mb, error) ||
        !flag_number("library-quota", library_quota_flag, 1, MAX_HASH_MB, &settings.key_quota_mb,
                     error) ||
        !flag_number("port", port_flag, 0, MAX_PORT, &settings.port, error)) {
        return EXIT_BAD_USAGE;
    }
    // Left to itself, glibc raises this threshold, and then each thread keeps the largest search's
    // memory for good.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    g_autofree char *path = database_path ? g_strdup(database_path) : usual_database_path(error);
    g_autofree char *library = site_library_path();
    settings.database_path = path;
    settings.library_path = library;
    ProofInputs inputs = {0};
    SiteStore store = {store_flag, flags->nodes != 0, visitor_mb};
    bool is_ready = path && proof_inputs_open(&inputs, tables_flag, NULL, error) &&
                    site_store_open(&store, inputs.tablebase, error);
    g_autofree char *folder = tables_folder(tables_flag);
    settings.tablebase = inputs.tablebase;
    settings.tables_folder = folder;
    settings.store = store.store;
    bool is_done = is_ready && server_run(&settings, error);
    site_store_close(&store);
    proof_inputs_close(&inputs);
    return exit_status_of(is_done);
}
#else
static ExitStatus run(const Flags *flags, Error *error) {
    (void)flags;
    error_set(error, "this program was built without the site; \"make\" builds one with it");
    return EXIT_BAD_INPUT;
}
#endif

const Command SERVE_COMMAND = {
    .name = "serve",
    .summary = "Serve the site, on this machine alone unless told otherwise",
    .example = "tremolo serve --host 0.0.0.0 --port 8016",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("port", &port_flag, "The port (8016); 0 takes a free one", "N"),
            TEXT_FLAG("host", &host, "The address to listen on; 0.0.0.0 for all", "H"),
            TEXT_FLAG("db", &database_path, "The database of games in play, studies and drills",
                      "FILE"),
            TEXT_FLAG("public-url", &public_url, "The address of a proxy or tunnel to the site",
                      "URL"),
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            STORE_FLAG(&store_flag),
            TEXT_FLAG("visitor-proofs", &visitor_proofs_flag,
                      "The room for visitors' proofs (1024 beyond loopback)", "MB"),
            LIBRARY_FLAG(&library_flag),
            SWITCH_FLAG("share-library", &shares_library,
                        "Show every visitor the games that commands imported"),
            TEXT_FLAG("library-quota", &library_quota_flag,
                      "The room for each key's games (100 beyond loopback)", "MB"),
            SWITCH_FLAG("manual-clock", &has_manual_clock,
                        "For tests: clocks move only when told to"),
            {NULL},
        },
    .idle_flags = POSITION_FLAGS " variant ten-series no-ten-series json",
    .run = run,
};
