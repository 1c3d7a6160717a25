#pragma once

#include "cli/flags.h"

typedef struct FenFile {
    const char *path; // or NULL
    const char *encoding;
    int first_line;
} FenFile;

// Prints the value of the flags' position or, if the file has a path, of each FEN in it. A bad line
// is reported, and fails the whole without ending it.
bool probe_positions(const Flags *flags, const char *folder, FenFile file, Error *error);
