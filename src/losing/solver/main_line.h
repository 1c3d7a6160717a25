// The line that an unfinished search takes for the hardest, and what is settled along it.
#pragma once

#include "losing/solver/dfpn_pool.h"
#include "losing/solver/solver.h"

// Follows the attacker's most promising move, and the defence with the most work left. For use
// between rounds.
void main_line_find(const DfpnPool *pool, const DfpnQuery *root, SolverLine *line);
