// Lets the positions of a proof in parts be looked up, through an index in a temporary file.
#pragma once

#include "losing/proof/proof.h"

// Gives the proof its finder, for which its parts are checked again. A proof in one part needs
// none.
bool proof_add_finder(Proof *proof, Error *error);
