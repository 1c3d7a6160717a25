// Checks a proof in parts as a stream, on several threads and within a limit on memory.
#pragma once

#include "losing/proof/checker.h"

// As proof_check. It takes ownership of the earlier parts too, of which there may be none.
Proof *proof_check_parts(RawProof *last, EarlierParts earlier, Error *error);

// Gets a part as a Proof of its own claims, whose `size` counts the parts before it too. It is
// called on several threads at once.
typedef bool PartVisitor(void *context, const Proof *part, Error *error);

// Checks the earlier parts again, and visits each.
bool proof_visit_earlier_parts(const Proof *proof, PartVisitor *visit, void *context, Error *error);

// Always fails, for a temporary file, with errno set.
bool fail_temporary_file(Error *error);
