#include "io/proof_inputs.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/sealed.h"
#include "io/diagnostics.h"
#include "io/folders.h"
#include "losing/proof/file.h"
#include "losing/store/finder.h"

static bool open_tables(ProofInputs *inputs, const char *flag, int cache_mb, Error *error) {
    if (flag && strcmp(flag, "none") == 0) {
        return true;
    }
    char *folder = tables_folder(flag);
    if (!folder) {
        return FAIL_MEMORY(error);
    }
    inputs->tablebase = tablebase_open(folder, cache_mb, error);
    free(folder);
    Error gap;
    if (inputs->tablebase && !tablebase_check_usable(inputs->tablebase, &gap)) {
        print_warning("%s", gap.message);
    }
    return inputs->tablebase &&
           (!flag || tablebase_most_men(inputs->tablebase) > 0 ||
            FAIL(error,
                 "%s has no full set of tables, nor a single one to use; see tremolo tables build",
                 flag));
}

static bool open_all(ProofInputs *inputs, const char *tables_flag, char *const *paths, int cache_mb,
                     Error *error) {
    *inputs = (ProofInputs){0};
    return open_tables(inputs, tables_flag, cache_mb, error) &&
           proof_inputs_load(inputs, paths, (ProofMeans){inputs->tablebase}, error);
}

bool proof_inputs_load(ProofInputs *inputs, char *const *paths, ProofMeans means, Error *error) {
    for (size_t capacity = (size_t)inputs->count; paths && *paths; paths++) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!ARRAY_RESERVE(inputs->proofs, capacity, (size_t)inputs->count + 1)) {
            return FAIL_MEMORY(error);
        }
        Proof *proof = proof_load_within(*paths, means, error);
        if (!proof) {
            return false;
        }
        inputs->proofs[inputs->count++] = proof;
        if (!proof_add_finder(proof, error)) {
            return FAIL_AT(error, "%s", *paths);
        }
    }
    return true;
}

bool proof_inputs_open(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                       Error *error) {
    return open_all(inputs, tables_flag, paths, USUAL_TABLE_CACHE_MB, error);
}

bool proof_inputs_open_for_engine(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                                  Error *error) {
    enum { ENGINE_TABLE_CACHE_MB = 16 };
    return open_all(inputs, tables_flag, paths, ENGINE_TABLE_CACHE_MB, error);
}

void proof_inputs_close_store(ProofInputs *inputs) {
    store_view_release(inputs->stored);
    store_close(inputs->store);
    inputs->stored = NULL;
    inputs->store = NULL;
}

static bool view_store(ProofInputs *inputs, const StoreSettings *settings, Error *error) {
    proof_inputs_close_store(inputs);
    inputs->store = store_open(settings, error);
    inputs->stored = inputs->store ? store_view(inputs->store, error) : NULL;
    return inputs->stored != NULL;
}

bool proof_inputs_view_store(ProofInputs *inputs, const char *flag, bool is_repeatable,
                             Error *error) {
    proof_inputs_close_store(inputs);
    StoreSettings settings = store_settings_of(flag, is_repeatable);
    bool is_open = !settings.folder || view_store(inputs, &settings, error);
    free((char *)settings.folder);
    if (is_open) {
        return true;
    }
    (void)view_store(inputs, &(StoreSettings){.built_in = settings.built_in}, &(Error){""});
    return FAIL_AT(error, "the store of proofs");
}

bool proof_inputs_open_store(ProofInputs *inputs, const char *flag, bool is_repeatable,
                             Error *error) {
    bool is_open = proof_inputs_view_store(inputs, flag, is_repeatable, error) &&
                   (!store_mend_if_damaged(inputs->store, inputs->stored, inputs->tablebase) ||
                    proof_inputs_view_store(inputs, flag, is_repeatable, error));
    if (!is_open && !flag) {
        print_warning("%s; going on without it", error->message);
    }
    return is_open || !flag;
}

bool proof_output_check(const char *path, bool is_forced, const ProofClaim *claims, int claim_count,
                        Error *error) {
    Error cause;
    return sealed_check_path(path, error) &&
           (is_forced || proof_check_replaceable(path, claims, claim_count, &cause) ||
            FAIL(error, "%s; name another file, or add --force", cause.message));
}

void proof_inputs_close(ProofInputs *inputs) {
    store_mend_if_damaged(inputs->store, inputs->stored, inputs->tablebase);
    proof_inputs_close_store(inputs);
    for (int i = 0; i < inputs->count; i++) {
        proof_free(inputs->proofs[i]);
    }
    free(inputs->proofs);
    tablebase_close(inputs->tablebase);
}
