#pragma once

#include "jobs/coordinator.h"
#include "losing/solver/solver.h"

// The coordinator's workers, as a solver's crew.
Crew remote_solve_crew(Coordinator *coordinator);
