// Text files that hold one thing on each line.
#pragma once

#include "io/input.h"

// `text` begins at the line's first word.
typedef bool LineVisitor(void *context, const char *text, long number, Error *error);

// Visits each line of a text file, which may be compressed, but the blank ones, up to the first
// failure, whose error names the line. `stop` may be NULL; when it is due, that is a failure too.
bool lines_visit(const char *path, const char *encoding, const Stop *stop, LineVisitor *visit,
                 void *context, Error *error);
