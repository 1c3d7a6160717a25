#pragma once

#include "cli/flags.h"

// Prints the value of the flags' position or, unless `path` is NULL, of each FEN in that file. A
// bad line is reported, and fails the whole without ending it.
bool probe_positions(const Flags *flags, const char *folder, const char *path, const char *encoding,
                     Error *error);
