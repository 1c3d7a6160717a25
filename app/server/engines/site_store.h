// The site's store of proofs. The pages look up what they have just had solved, so where a command
// would have no store, the site has a temporary one.
#pragma once

#include "losing/store/store.h"

typedef struct SiteStore {
    const char *flag; // --store
    bool is_repeatable;
    int visitor_mb; // or 0 where the visitors are the host
    // The caller zeroes these.
    ProofStore *store;
    char *temporary; // its folder, if that is to be removed
} SiteStore;

// Close it also after a failure.
bool site_store_open(SiteStore *site, Tablebase *tablebase, Error *error);

void site_store_close(SiteStore *site);
