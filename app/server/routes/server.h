#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "losing/store/store.h"

typedef struct ServerSettings {
    const char *host; // NULL for loopback
    int port;
    const char *public_url; // NULL, or one that access_check_url accepts
    const char *database_path;
    const char *library_path;
    bool shares_library;       // whether other machines see what the commands imported
    int key_quota_mb;          // in the library; 0 for no limit
    Tablebase *tablebase;      // or NULL
    const char *tables_folder; // on which that was opened
    ProofStore *store;
    int engines; // that run at once, if there are so many cores
    int hash_mb;
    Microseconds engine_time;
    uint64_t nodes; // if not 0, it limits the engines in place of time
    uint64_t seed;  // 0 for another in each game
    bool has_manual_clock;
} ServerSettings;

// Prints the site's addresses, and serves it until SIGINT or SIGTERM.
bool server_run(const ServerSettings *settings, Error *error);
