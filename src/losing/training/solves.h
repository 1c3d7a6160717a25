// The solver's searches, which its own network learns from.
#pragma once

#include "learn/self_play.h"

enum { USUAL_SOLVE_NODES = 512 };

// Its network is a Network, and its oracle an Oracle.
extern const SelfPlayMethod LOSING_SOLVES;
