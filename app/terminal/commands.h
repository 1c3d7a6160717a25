// What a player can type.
#pragma once

#include <glib.h>

#include "terminal/table.h"

// Runs a command, or plays the moves of a line.
bool commands_obey(Table *table, const char *line, Error *error);

// The Completions of the prompt. `context` is the Table.
GStrv commands_complete(void *context, const char *line);
