// The games in a command's files, from --from until Ctrl-C or --time stops them.
#pragma once

#include "cli/flags.h"
#include "io/pgn_file.h"

#define ENCODING_FLAG(variable)                                                                    \
    TEXT_FLAG("encoding", variable, "The files' encoding, if it is not UTF-8", "NAME")
#define LIBRARY_FLAG(variable) TEXT_FLAG("library", variable, "The library of games", "FILE")
#define FROM_GAME_FLAG(variable)                                                                   \
    TEXT_FLAG("from", variable, "Begin at this game of the first file", "N")

// What the flags say of the files.
typedef struct GameFileFlags {
    char *encoding;
    char *from;
} GameFileFlags;

typedef struct GamePlace {
    char **path; // among the operands
    long number;
} GamePlace;

typedef struct GameFiles {
    char **paths;
    const char *encoding;
    int first_number;
    Position start;
    PgnDefaults defaults;
    Stop *stop;
    PgnFile file;    // its reader is NULL between files
    GamePlace place; // of the last game or, after a stop, of the next
    bool is_stopped;
    bool has_failed;
} GameFiles;

bool game_files_check_flags(const GameFileFlags *given, Error *error);

// Arms the command's stop. The flags must have been checked.
bool game_files_open(GameFiles *files, const Flags *flags, const GameFileFlags *given,
                     Error *error);

// Reads the next game, which may be bad, as pgn_read_game does. PGN_FINISHED follows the last one,
// or a stop. A file that cannot be read is reported and passed over.
PgnStatus game_files_next(GameFiles *files, Game *game, Error *error);

// Says how to go on from the game at `place`.
void game_files_tell_stop(const GameFiles *files, GamePlace place);

void game_files_close(GameFiles *files);
