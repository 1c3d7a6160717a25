// PGN files on disk.
#pragma once

#include <glib.h>

#include "game/pgn_reader.h"

typedef struct PgnFile {
    GIOChannel *channel;
    PgnReader *reader;
} PgnFile;

// Opens a path, or standard input for "-". A NULL encoding passes the bytes through.
bool pgn_file_open(PgnFile *file, const char *path, const char *encoding, PgnDefaults defaults,
                   Error *error);

void pgn_file_close(PgnFile *file);

typedef bool GameVisitor(void *context, const Game *game, Error *error);

// Visits each game of a file, up to the first that is bad or that the visitor refuses. `untagged`
// is the variant of games without that tag, or NULL.
bool pgn_file_visit(const char *path, const Rules *untagged, GameVisitor *visit, void *context,
                    Error *error);
