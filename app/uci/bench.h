// The fixed workload whose node count is the engine's signature.
#pragma once

#include "base/stop.h"
#include "core/rules.h"

// Searches the workload of a variant or, for NULL, of all, and prints the nodes and the speed.
bool bench_run(const Rules *only, const Stop *stop, bool as_json, Error *error);
