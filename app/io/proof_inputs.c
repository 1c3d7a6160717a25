#include "io/proof_inputs.h"

#include <glib.h>

#include "base/sealed.h"
#include "io/diagnostics.h"
#include "io/tables_folder.h"
#include "losing/proof/file.h"

static bool open_tables(ProofInputs *inputs, const char *flag, int cache_mb, Error *error) {
    if (g_strcmp0(flag, "none") == 0) {
        return true;
    }
    g_autofree char *folder = tables_folder(flag);
    inputs->tablebase = tablebase_open(folder, cache_mb, error);
    Error gap;
    if (inputs->tablebase && !tablebase_check_usable(inputs->tablebase, &gap)) {
        print_warning("%s", gap.message);
    }
    return inputs->tablebase &&
           (!flag || tablebase_most_men(inputs->tablebase) > 0 ||
            FAIL(error,
                 "%s has no full set of tables, nor a single one to use; see tremolo tables build",
                 folder));
}

static bool open_all(ProofInputs *inputs, const char *tables_flag, char *const *paths, int cache_mb,
                     Error *error) {
    *inputs = (ProofInputs){0};
    if (!open_tables(inputs, tables_flag, cache_mb, error)) {
        return false;
    }
    for (; paths && *paths; paths++) {
        Proof *proof = proof_load(*paths, inputs->tablebase, error);
        if (!proof) {
            return false;
        }
        inputs->proofs = g_renew(Proof *, inputs->proofs, (size_t)inputs->count + 1);
        inputs->proofs[inputs->count++] = proof;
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
    g_clear_pointer(&inputs->stored, store_view_release);
    g_clear_pointer(&inputs->store, store_close);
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
    g_autofree char *folder = (char *)settings.folder;
    if (!folder || view_store(inputs, &settings, error)) {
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
    g_free(inputs->proofs);
    tablebase_close(inputs->tablebase);
}
