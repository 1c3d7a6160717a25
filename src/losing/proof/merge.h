#pragma once

#include "losing/proof/set.h"
#include "losing/tablebase/tablebase.h"

// One proof of all that these claim, in which shared positions stand once, with their shortest win.
Proof *proof_merge(ProofSet parts, Tablebase *tablebase, Error *error);
