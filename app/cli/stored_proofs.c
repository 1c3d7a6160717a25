#include "cli/stored_proofs.h"

#include <inttypes.h>

#include "io/diagnostics.h"
#include "io/json.h"
#include "io/stored_proof.h"
#include "losing/proof/file.h"
#include "terminal/solver_view.h"

static void print_count(const Flags *flags, const char *name, const char *heading, int count) {
    if (flags->json) {
        json_print(json_pack("{si}", name, count));
    } else {
        printf("%s: %d.\n", heading, count);
    }
}

bool stored_proofs_add(const Flags *flags, const ProofInputs *inputs, char **paths, Error *error) {
    int added = 0;
    bool are_all_good = true;
    for (; *paths; paths++) {
        Proof *proof = proof_load_within(*paths, proof_means_of(flags, inputs), error);
        bool is_new = false;
        if (proof && store_add(inputs->store, proof, &is_new, error)) {
            added += is_new ? proof->raw.claim_count : 0;
        } else {
            print_error("%s", error->message);
            are_all_good = false;
        }
        proof_free(proof);
    }
    print_count(flags, "added", "Proofs added", added);
    *error = (Error){""};
    return are_all_good;
}

typedef struct ProofListing {
    const Flags *flags;
    bool lists_built_in;
    int count;
} ProofListing;

static void print_claim(void *context, const StoredClaim *claim, ProofOwner owner) {
    static const char *const NOTES[] = {
        [OWNER_HOST] = "", [OWNER_VISITORS] = ", by a visitor", [OWNER_BUILT_IN] = ", built in"};
    ProofListing *listing = context;
    if (owner == OWNER_BUILT_IN && !listing->lists_built_in) {
        return;
    }
    listing->count++;
    if (listing->flags->json) {
        json_print(stored_claim_json(claim, owner));
        return;
    }
    g_autofree char *phrase =
        verdict_phrase(claim->verdict, strstr(claim->fen, " w ") ? WHITE : BLACK, claim->plies,
                       claim->is_lower_bound);
    printf("%s  %s: %s (%" PRIu32 " positions%s)\n", proof_id_write(claim->id).text, claim->fen,
           phrase, claim->size, claim->solve ? ", a subproof" : NOTES[owner]);
}

bool stored_proofs_list(const Flags *flags, const ProofInputs *inputs, bool lists_built_in,
                        Error *error) {
    store_mend_aloud(inputs->store, inputs->tablebase);
    StoreView *view = store_view(inputs->store, error);
    if (!view) {
        return false;
    }
    ProofListing listing = {flags, lists_built_in};
    store_list(view, print_claim, &listing);
    store_view_release(view);
    if (listing.count == 0 && !flags->json) {
        puts("The store is empty.");
    }
    return true;
}

// The proof is checked on its way out, like any other that is read.
bool stored_proofs_save(const Flags *flags, const ProofInputs *inputs, const char *id,
                        const char *path, bool is_forced, Error *error) {
    StoredFile file;
    ProofId number;
    if (!proof_id_read(id, &number, error) ||
        !stored_file_open(&file, inputs->stored, number, true, error)) {
        return false;
    }
    Proof *proof =
        proof_load_bytes(file.map.bytes, file.map.size, proof_means_of(flags, inputs), error);
    stored_file_close(&file);
    bool is_saved =
        proof &&
        proof_output_check(path, is_forced, proof->raw.claims, proof->raw.claim_count, error) &&
        proof_save(path, proof, error);
    if (is_saved) {
        print_count(flags, "saved", "Proofs saved", proof->raw.claim_count);
    }
    proof_free(proof);
    return is_saved;
}

bool stored_proofs_remove(const Flags *flags, const ProofInputs *inputs, char **ids, Error *error) {
    int removed = 0;
    bool are_all_good = true;
    for (; *ids; ids++) {
        ProofId id;
        if (proof_id_read(*ids, &id, error) && store_remove(inputs->store, id, error)) {
            removed++;
        } else {
            print_error("%s", error->message);
            are_all_good = false;
        }
    }
    print_count(flags, "removed", "Proofs removed", removed);
    *error = (Error){""};
    return are_all_good;
}
