#include "losing/store/finder.h"

#include "losing/proof/parts.h"
#include "losing/store/indexer.h"
#include "losing/store/store.h"

// The index is read as that of the built-in proofs is.
typedef struct IndexFinder {
    ProofFinder finder; // must come first
    MappedFile index;
    ProofStore *store;
    StoreView *view;
    const EndingSet *endings;
} IndexFinder;

static bool find(const ProofFinder *self, const LosingBoard *board, Goal goal, int clock,
                 ProofHit *hit) {
    const IndexFinder *finder = (const IndexFinder *)self;
    bool is_found =
        store_find(finder->view, board, goal, clock, (StoreFilter){finder->endings}, hit);
    if (is_found) {
        hit->claim = NULL;
    }
    return is_found;
}

static void free_finder(ProofFinder *self) {
    IndexFinder *finder = (IndexFinder *)self;
    store_view_release(finder->view);
    store_close(finder->store);
    pages_unmap(&finder->index);
    free(finder);
}

static bool write_index(const Proof *proof, MappedFile *index, Error *error) {
    FILE *file = file_temporary();
    if (!file) {
        return fail_temporary_file(error);
    }
    ProofSegment segment;
    bool is_done =
        index_proof(&segment, proof, 0, 0, error) &&
        proof_segment_write(file, &(SegmentMerge){(ProofSegment *[]){&segment}, 1}, error) &&
        ((fflush(file) == 0 && pages_map_stream(index, file)) || fail_temporary_file(error));
    indexed_proof_free(&segment);
    fclose(file);
    return is_done;
}

bool proof_add_finder(Proof *proof, Error *error) {
    if (!proof->earlier.file) {
        return true;
    }
    IndexFinder *finder = calloc(1, sizeof *finder);
    if (!finder) {
        return FAIL_MEMORY(error);
    }
    *finder = (IndexFinder){{find, free_finder}, .endings = &proof->endings};
    if (write_index(proof, &finder->index, error) &&
        (finder->store = store_open(&(StoreSettings){.built_in = finder->index}, error)) &&
        (finder->view = store_view(finder->store, error))) {
        proof->finder = &finder->finder;
        return true;
    }
    free_finder(&finder->finder);
    return false;
}
