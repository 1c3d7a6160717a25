#include "io/built_in_proofs.h"

#include "base/array.h"
#include "base/embed.h"

EMBED_FILE(small_proofs, SMALL_PROOFS);
EMBED_FILE(large_proofs, LARGE_PROOFS);

MappedFile built_in_proof(ProofId id) {
    const MappedFile files[] = {EMBEDDED(small_proofs), EMBEDDED(large_proofs)};
    for (int i = 0; i < COUNT_OF(files); i++) {
        if (proof_id_of(files[i]) == id) {
            return files[i];
        }
    }
    return (MappedFile){0};
}
