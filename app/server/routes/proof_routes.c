// The calls that list and change the store of proofs. They wait for the disk, and so run on the
// library's threads.
#include "io/diagnostics.h"
#include "io/proof_store.h"
#include "io/stored_proof.h"
#include "losing/proof/file.h"
#include "server/routes/call.h"

enum { PROOFS_PER_PAGE = 50, PIECE_BYTES = 1 << 18 };

typedef struct ListedClaim {
    const StoredClaim *claim;
    ProofOwner owner;
    int64_t rank; // the highest comes first
} ListedClaim;

typedef struct ClaimList {
    const Call *call;
    GArray *claims; // of ListedClaim
} ClaimList;

// The positions that somebody has proved tell of their games and studies, and so are as private.
static bool is_shown(const Call *call, ProofOwner owner) {
    return owner == OWNER_BUILT_IN ||
           (owner == OWNER_HOST ? call->view.shows_host : call->shared->is_loopback_only);
}

static void list_claim(void *context, const StoredClaim *claim, ProofOwner owner) {
    const ClaimList *list = context;
    int64_t count = list->claims->len;
    ListedClaim listed = {claim, owner, owner == OWNER_BUILT_IN ? -1 - count : count};
    if (is_shown(list->call, owner)) {
        g_array_append_val(list->claims, listed);
    }
}

static int compare_ranks(const void *first, const void *second) {
    int64_t difference = ((const ListedClaim *)second)->rank - ((const ListedClaim *)first)->rank;
    return (difference > 0) - (difference < 0);
}

// The cause names a path, which is for the log alone.
static StoreView *view_of(Call *call) {
    StoreView *view = store_view(call->shared->store, &call->error);
    if (!view) {
        print_warning("the store of proofs: %s", call->error.message);
        call->status = HTTP_UNAVAILABLE;
        error_set(&call->error, "the store of proofs cannot be read");
    }
    return view;
}

static json_t *proofs(Call *call) {
    enum { NEWEST, LARGEST };
    static const char *const ORDERS[] = {[NEWEST] = "newest", [LARGEST] = "largest", NULL};
    int order = NEWEST;
    int offset = 0;
    bool is_read = argument_choice(call->arguments, "order", ORDERS, &order, &call->error) &&
                   argument_number(call->arguments, "offset", 0, INT_MAX, &offset, &call->error);
    StoreView *view = is_read ? view_of(call) : NULL;
    if (!view) {
        return NULL;
    }
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(ListedClaim));
    store_list(view, list_claim, &(ClaimList){call, claims});
    ListedClaim *listed = (ListedClaim *)claims->data;
    for (guint i = 0; order == LARGEST && i < claims->len; i++) {
        listed[i].rank = listed[i].claim->size;
    }
    g_array_sort(claims, compare_ranks);
    json_t *page = json_array();
    for (guint i = (guint)offset; i < claims->len && json_array_size(page) < PROOFS_PER_PAGE; i++) {
        json_array_append_new(page, stored_claim_json(listed[i].claim, listed[i].owner));
    }
    g_autoptr(HeldTables) held = site_tables_hold(call->shared->tables);
    store_mend_if_damaged(call->shared->store, view, held->tablebase);
    store_view_release(view);
    return json_pack("{so sI sb}", "proofs", page, "total", (json_int_t)claims->len, "may_change",
                     call->shared->is_loopback_only);
}

static bool argument_proof(Call *call, ProofId *id) {
    const char *text = NULL;
    return argument_required(call->arguments, "proof", &call->error) &&
           argument_text(call->arguments, "proof", &text, &call->error) &&
           proof_id_read(text, id, &call->error);
}

// The error of a damaged file names its path, which is for the log alone.
static bool open_file(Call *call, ProofId id, bool checks, StoredFile *file) {
    StoreView *view = view_of(call);
    if (!view) {
        return false;
    }
    bool is_listed = store_locate(view, id, &(ProofOwner){0}, &(StorePath){""}, &call->error);
    bool is_open = is_listed && stored_file_open(file, view, id, checks, &call->error);
    store_view_release(view);
    call->status = is_listed ? HTTP_UNAVAILABLE : HTTP_NOT_FOUND;
    if (is_listed && !is_open) {
        g_autoptr(HeldTables) held = site_tables_hold(call->shared->tables);
        store_mend_aloud(call->shared->store, held->tablebase);
        return FAIL(&call->error, "the proof %s is damaged", proof_id_write(id).text);
    }
    return is_open;
}

static json_t *proof_file(Call *call) {
    ProofId id;
    int offset = 0;
    StoredFile file;
    if (!argument_proof(call, &id) ||
        !argument_number(call->arguments, "offset", 0, INT_MAX, &offset, &call->error) ||
        !open_file(call, id, offset == 0, &file)) {
        return NULL;
    }
    size_t begin = MIN((size_t)offset, file.map.size);
    size_t end = MIN(begin + PIECE_BYTES, file.map.size);
    g_autofree char *piece = g_base64_encode((const guchar *)file.map.bytes + begin, end - begin);
    json_t *next = end < file.map.size ? json_integer((json_int_t)end) : json_null();
    stored_file_close(&file);
    return json_pack("{ss so}", "base64", piece, "next", next);
}

static bool require_host(Call *call) {
    return call_require_host(call, call->shared, "add and remove proofs");
}

static json_t *proof_add(Call *call) {
    const char *text = NULL;
    if (!require_host(call) || !argument_required(call->arguments, "base64", &call->error) ||
        !argument_text(call->arguments, "base64", &text, &call->error)) {
        return NULL;
    }
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(text, &size);
    g_autoptr(HeldTables) held = site_tables_hold(call->shared->tables);
    Proof *proof = proof_load_bytes(bytes, size, (ProofMeans){held->tablebase, 1}, &call->error);
    bool is_new = false;
    json_t *result = proof && store_add(call->shared->store, proof, &is_new, &call->error)
                         ? json_pack("{si}", "added", is_new ? proof->raw.claim_count : 0)
                         : NULL;
    proof_free(proof);
    return result;
}

static json_t *proof_remove(Call *call) {
    ProofId id;
    return result_of(require_host(call) && argument_proof(call, &id) &&
                     store_remove(call->shared->store, id, &call->error));
}

const Route PROOF_ROUTES[] = {
    {"proofs", proofs, "offset order", NEEDS_LIBRARY},
    {"proof_file", proof_file, "proof offset", NEEDS_LIBRARY},
    {"proof_add", proof_add, "base64", NEEDS_LIBRARY},
    {"proof_remove", proof_remove, "proof", NEEDS_LIBRARY},
    {NULL},
};
