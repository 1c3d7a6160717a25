// Saves what a team has found: every win, and the nodes that took some work.
#pragma once

#include "losing/solver/team.h"

// A crash leaves the old file or the new one.
bool checkpoint_save(const char *path, Team *team, const Claim *claim, Error *error);

// Into a new team, which may have other threads and memory. Errors name the path.
bool checkpoint_load(const char *path, Team *team, const Claim *claim, Error *error);
