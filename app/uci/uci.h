// The UCI protocol. Replies go to standard output.
#pragma once

#include "core/history.h"
#include "core/rules.h"
#include "uci/client.h"

// What the command line sets before the client does. Zeros and NULL leave the defaults.
typedef struct UciPresets {
    const Rules *rules;
    int hash_mb;
    int threads;
    bool has_seed; // if not, each game opens by a seed of its own
    uint64_t seed;
    uint64_t max_nodes; // for every search
    TenSeries ten_series;
    UciListener *listener;
} UciPresets;

typedef struct UciSession UciSession;

UciSession *uci_open(const UciPresets *presets, Error *error);

// Takes one command, without its line break. Without a listener, searches run on a thread of their
// own. It is false after "quit".
bool uci_take(UciSession *session, const char *line);

// First lets the searches finish that end by themselves.
void uci_close(UciSession *session);

// Takes the commands of standard input, until "quit" or its end.
bool uci_run(const UciPresets *presets, Error *error);
