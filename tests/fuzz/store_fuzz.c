// An input is a segment's header, and then the rest of its file. Whatever opens must answer
// look-ups within its bounds and, if it is sound, be merged into a sound segment or refused.
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/store/indexer.h"

enum { HEADER_BYTES = 24, SEAL_BYTES = 24 };

static GBytes *merged(ProofSegment *segment) {
    char *data = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&data, &size);
    REQUIRE(file);
    bool is_written = proof_segment_write(file, &(SegmentMerge){&segment, 1}, &(Error){""});
    fclose(file);
    GBytes *bytes = is_written ? g_bytes_new(data, size) : NULL;
    free(data);
    return bytes;
}

void fuzz_prepare(void) {
    Solver *solver;
    ProofSegment segment;
    REQUIRE_SUCCESS(solver = solver_after("8/8/8/2p5/8/2K5/8/7N w", "", (SolverSetup){0}, &error));
    REQUIRE_SUCCESS(solver_solve(solver, endless_stop(), 0, &error) &&
                    index_proof(&segment, solver_proof(solver), 1, 1, &error));
    solver_free(solver);
    g_autoptr(GBytes) file = merged(&segment);
    indexed_proof_free(&segment);
    fuzz_seed((Bytes){bytes_of(file).data + SEAL_BYTES, bytes_of(file).size - SEAL_BYTES});
}

static void require_usable(ProofSegment *segment) {
    for (uint32_t i = 0; i < segment->entry_count; i++) {
        const ProofEntry *found = segment->entries;
        uint32_t count = proof_segment_find_bucket(segment, segment->entries[i].key, &found);
        REQUIRE(found + count <= segment->entries + segment->entry_count);
    }
    g_autoptr(GBytes) again = merged(segment);
    ProofSegment copy;
    REQUIRE_SUCCESS(!again ||
                    proof_segment_open(&copy, bytes_of(again).data, bytes_of(again).size, &error));
    REQUIRE(!again || proof_segment_is_sound(&copy));
}

bool fuzz_read(Bytes input) {
    size_t head = MIN(input.size, HEADER_BYTES);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_bytes_new(input.data, head));
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(blocks_seal(&PROOF_SEGMENT_FILE, blocks));
    g_byte_array_append(file, input.data + head, (guint)(input.size - head));
    ProofSegment segment;
    Error error = {""};
    if (!proof_segment_open(&segment, file->data, file->len, &error)) {
        return fuzz_verdict(false, &error);
    }
    require_usable(&segment);
    return proof_segment_is_sound(&segment);
}
