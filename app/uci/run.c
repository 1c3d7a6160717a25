// The loop over standard input, where searches have a thread of their own. Where they cannot,
// app/standalone/run_without_threads.c takes this file's place.
#include <stdlib.h>

#include "uci/uci.h"

bool uci_run(const UciPresets *presets, Error *error) {
    UciSession *session = uci_open(presets, error);
    if (!session) {
        return false;
    }
    LineReader reader = {0};
    for (const char *line; (line = uci_next_command(&reader)) && uci_take(session, line);) {
    }
    free(reader.line.chars);
    uci_close(session);
    return true;
}
