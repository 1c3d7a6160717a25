#include "server/engines/site_store.h"

#include <glib.h>

#include "io/built_in_proofs.h"
#include "io/diagnostics.h"
#include "io/files.h"
#include "io/proof_store.h"

// Without a folder, the store is a temporary one.
static bool open_in(SiteStore *site, const char *folder, Tablebase *tablebase, Error *error) {
    StoreSettings settings = {folder};
    int visitor_mb = site->visitor_mb;
    if (!folder) {
        g_autoptr(GError) failure = NULL;
        if (!(settings.folder = site->temporary = g_dir_make_tmp("tremolo-XXXXXX", &failure))) {
            return FAIL(error, "%s", failure->message);
        }
        visitor_mb = visitor_mb ? visitor_mb : USUAL_VISITOR_PROOFS_MB;
    }
    if (g_strcmp0(site->flag, "none") != 0) {
        settings.built_in = built_in_index();
    }
    settings.visitor_bytes = (uint64_t)visitor_mb << 20;
    site->store = store_open(&settings, error);
    StoreView *view = site->store ? store_view(site->store, error) : NULL;
    store_mend_if_damaged(site->store, view, tablebase);
    store_view_release(view);
    return view || FAIL_AT(error, "the store of proofs");
}

bool site_store_open(SiteStore *site, Tablebase *tablebase, Error *error) {
    g_autofree char *folder = (char *)store_settings_of(site->flag, site->is_repeatable).folder;
    bool is_open = open_in(site, folder, tablebase, error);
    if (is_open || site->flag || !folder) {
        return is_open;
    }
    print_warning("%s; going on without it", error->message);
    g_clear_pointer(&site->store, store_close);
    return open_in(site, NULL, tablebase, error);
}

void site_store_close(SiteStore *site) {
    store_close(site->store);
    if (site->temporary) {
        folder_remove_all(site->temporary);
    }
    g_free(site->temporary);
}
