// A step of the build: checks the built-in proofs, and writes the segment that indexes them.
// Usage: index_proofs OUT PROOF...
#include "losing/proof/file.h"
#include "losing/store/indexer.h"

enum { MAX_FILES = 16 };

static bool index_file(ProofSegment *segment, const char *path, Error *error) {
    MappedFile file;
    if (!pages_map(&file, path)) {
        return FAIL_SYSTEM(error, path);
    }
    Proof *proof = proof_load(path, NULL, error);
    bool is_indexed = proof && index_proof(segment, proof, proof_id_of(file), file.size, error);
    proof_free(proof);
    pages_unmap(&file);
    return is_indexed;
}

int main(int argc, char **argv) {
    ProofSegment segments[MAX_FILES] = {0};
    ProofSegment *parts[MAX_FILES];
    SegmentMerge merge = {parts};
    Error error;
    bool is_done = (argc > 2 && argc - 2 <= MAX_FILES) || FAIL(&error, "give OUT PROOF...");
    for (int i = 0; is_done && i < argc - 2; i++) {
        parts[merge.part_count++] = &segments[i];
        is_done = index_file(&segments[i], argv[i + 2], &error);
    }
    is_done = is_done &&
              sealed_replace(argv[1], &PROOF_SEGMENT_FILE, proof_segment_write, &merge, &error);
    for (int i = 0; i < merge.part_count; i++) {
        indexed_proof_free(parts[i]);
    }
    if (!is_done) {
        fprintf(stderr, "index_proofs: %s\n", error.message);
    }
    return !is_done;
}
