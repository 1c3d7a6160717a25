#pragma once

#include "losing/solver/hold.h"

// Turns what the search has found into a checked proof of the claim, and proves again what it has
// forgotten. `holds` are by defender. `*proof` stays NULL if the team had to stop first, or could
// not find a win again.
bool certify(Team *team, const Hold holds[2], const Claim *claim, Proof **proof, Error *error);
