// Changes to a section of the store. Each opens the section afresh, under its lock file, so that
// writers take turns. A proof's file is written first, and it is in the section once a segment
// lists it.
#pragma once

#include "losing/store/section.h"
#include "losing/tablebase/tablebase.h"

// With a `max_bytes` other than 0, the cheapest of the older proofs go to make room. `is_new` is
// false if the section had this very proof.
bool section_add(const char *folder, const Proof *proof, uint64_t max_bytes, bool *is_new,
                 Error *error);

// The ids must be sorted.
bool section_remove(const char *folder, const ProofId *ids, size_t count, Error *error);

// Receives a message that names a damaged file.
typedef void DamageReporter(const char *message);

// Reads every file. It sets damaged proofs aside, and checks and indexes those that no sound
// segment lists. If it fails, it still names the damage.
bool section_mend(const char *folder, Tablebase *tablebase, DamageReporter *report, Error *error);
