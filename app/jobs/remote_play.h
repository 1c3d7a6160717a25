#pragma once

#include "jobs/coordinator.h"
#include "losing/training/self_play.h"

// Like self_play, on the coordinator's workers. A block's games follow from the seed and its place
// in the file, and blocks are written in order. So the file is the only record that is needed, and
// comes out the same whatever befalls the run.
bool remote_play(Coordinator *coordinator, const SelfPlayRequest *request, Error *error);
