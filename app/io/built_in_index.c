// Apart from the proofs' files, which the engine does not need.
#include "base/embed.h"
#include "io/built_in_proofs.h"

EMBED_FILE(proof_index, PROOF_INDEX);

MappedFile built_in_index(void) {
    return EMBEDDED(proof_index);
}
