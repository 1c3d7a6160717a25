#include "io/proof_store.h"

#include "io/built_in_proofs.h"
#include "io/diagnostics.h"
#include "io/folders.h"

StoreSettings store_settings_of(const char *flag, bool is_repeatable) {
    if (flag ? strcmp(flag, "none") == 0 : is_repeatable) {
        return (StoreSettings){0};
    }
    return (StoreSettings){folder_or_usual(flag, "proofs"),
                           is_repeatable ? (MappedFile){0} : built_in_index()};
}

static void report_damage(const char *message) {
    print_warning("%s", message);
}

void store_mend_aloud(ProofStore *store, Tablebase *tablebase) {
    Error error;
    if (!store_mend(store, tablebase, report_damage, &error)) {
        print_warning("cannot mend the store of proofs: %s", error.message);
    }
}

bool store_mend_if_damaged(ProofStore *store, const StoreView *view, Tablebase *tablebase) {
    Error damage;
    if (!view || store_check(view, &damage) || !store_claim_mending(view)) {
        return false;
    }
    print_warning("%s", damage.message);
    store_mend_aloud(store, tablebase);
    return true;
}

bool store_recall(ProofStore *store, Oracle *oracle, const History *history, OracleAnswer *answer,
                  Error *error) {
    bool is_sound = true;
    *answer = oracle_recall(oracle, history, &is_sound);
    if (!is_sound) {
        store_mend_aloud(store, oracle->tablebase);
    } else if (!store_mend_if_damaged(store, oracle->stored, oracle->tablebase)) {
        return true;
    }
    store_view_release(oracle->stored);
    oracle->stored = store_view(store, error);
    *answer = oracle_recall(oracle, history, &is_sound);
    answer->verdict = is_sound ? answer->verdict : VERDICT_UNKNOWN;
    return oracle->stored != NULL;
}

void store_take_proof(void *store, Proof *proof) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    Error error;
    if (proof && !store_keep(store, proof, &error) && !atomic_flag_test_and_set(&has_warned)) {
        print_warning("cannot store a proof: %s", error.message);
    }
    proof_free(proof);
}
