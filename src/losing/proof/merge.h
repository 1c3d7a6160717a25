#pragma once

#include "losing/proof/known.h"
#include "losing/tables/tables.h"

// One proof of all that these claim, in which shared positions stand once, with their shortest win.
Proof *proof_merge(Known parts, Tables *tables, Error *error);
