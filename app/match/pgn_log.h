// The PGN file to which a match appends, locked against other matches. What it already holds is
// never changed, except that a truncated game at its end, left by a crash, is removed.
#pragma once

#include <glib.h>
#include <stdio.h>

#include "io/pgn_file.h"

// The first tag of every game that a match writes.
#define MATCH_EVENT "Tremolo match"

// A zeroed log may be closed.
typedef struct PgnLog {
    const char *path;
    FILE *file;   // NULL while it is not open; written through its descriptor, without buffering
    GBytes *text; // the old contents, until pgn_log_make_ready; NULL for a pipe or a device
    size_t whole; // the length of that text without any truncated game
} PgnLog;

// Opens or creates the file, and locks it. Nothing in it is changed yet.
bool pgn_log_open(PgnLog *log, const char *path, Error *error);

void pgn_log_close(PgnLog *log);

// Visits the whole games, as pgn_file_visit does. It fails on a file of another kind.
bool pgn_log_visit(const PgnLog *log, const Rules *untagged, GameVisitor *visit, void *context,
                   Error *error);

// Removes any truncated game, with a warning, and ends the text with a blank line.
bool pgn_log_make_ready(PgnLog *log, Error *error);

// Appends all of the text, or none of it.
bool pgn_log_append(PgnLog *log, const char *text, Error *error);
