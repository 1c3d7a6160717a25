// The proofs that are part of the program. scripts/make-proofs makes their files, and the build
// their index.
#pragma once

#include "losing/store/store.h"

MappedFile built_in_index(void);

// The file of a built-in proof; empty for any other id.
MappedFile built_in_proof(ProofId id);
