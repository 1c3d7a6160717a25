// The checker. It relies on the rules, the tables and nothing of the solver.
#pragma once

#include "losing/proof/proof.h"
#include "losing/tablebase/tablebase.h"

// Takes the text over, and returns it as a proof if it shows all its claims. Otherwise the error
// names the first position at fault. `tablebase` may be NULL.
Proof *proof_check(ProofText *text, Tablebase *tablebase, Error *error);
