#include "io/stored_proof.h"

#include <glib.h>
#include <inttypes.h>

#include "io/built_in_proofs.h"
#include "io/json.h"
#include "io/solver_json.h"

ProofIdText proof_id_write(ProofId id) {
    ProofIdText written;
    snprintf(written.text, sizeof written.text, "%016" PRIx64, id);
    return written;
}

bool proof_id_read(const char *text, ProofId *id, Error *error) {
    guint64 number = 0;
    bool is_read = strlen(text) == sizeof(ProofIdText) - 1 &&
                   g_ascii_string_to_unsigned(text, 16, 0, G_MAXUINT64, &number, NULL);
    *id = number;
    return is_read || FAIL(error, "\"%.40s\" is no id of a proof, which has 16 digits", text);
}

bool stored_file_open(StoredFile *file, const StoreView *view, ProofId id, bool checks,
                      Error *error) {
    ProofOwner owner;
    StorePath path;
    if (!store_locate(view, id, &owner, &path, error)) {
        return false;
    }
    if (owner == OWNER_BUILT_IN) {
        *file = (StoredFile){built_in_proof(id), true};
        return true;
    }
    *file = (StoredFile){0};
    if (!pages_map(&file->map, path.text)) {
        return FAIL_SYSTEM(error, path.text);
    }
    if (checks && proof_id_of(file->map) != id) {
        stored_file_close(file);
        return FAIL(error, "%s: the proof is damaged", path.text);
    }
    return true;
}

void stored_file_close(StoredFile *file) {
    if (!file->is_built_in) {
        pages_unmap(&file->map);
    }
}

json_t *stored_claim_json(const StoredClaim *claim, ProofOwner owner) {
    static const char *const OWNERS[] = {
        [OWNER_HOST] = "own", [OWNER_VISITORS] = "visitors", [OWNER_BUILT_IN] = "built-in"};
    return json_pack("{ss so ss so sb sI sb ss sb}", "id", proof_id_write(claim->id).text, "fen",
                     json_text(claim->fen), "verdict", verdict_name(claim->verdict), "wins_in",
                     wins_in_json(claim->verdict, claim->plies), "at_least", claim->is_lower_bound,
                     "nodes", (json_int_t)claim->size, "needs_tables", claim->needs_tables, "owner",
                     OWNERS[owner], "subproof", claim->solve != 0);
}
