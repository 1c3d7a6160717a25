// What a player can type in the terminal game, and its completion.
#pragma once

#include <glib.h>

#include "terminal/session.h"

// Runs a command, or plays the moves of a line.
bool commands_run(PlaySession *session, const char *line, Error *error);

// The prompt's Completions callback. `context` is the PlaySession.
GStrv commands_complete(void *context, const char *line);
