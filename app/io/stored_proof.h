// One proof of the store, as the commands and the site show it: its id, its file and its JSON.
#pragma once

#include <jansson.h>

#include "losing/store/store.h"

typedef struct ProofIdText {
    char text[17];
} ProofIdText;

ProofIdText proof_id_write(ProofId id);
bool proof_id_read(const char *text, ProofId *id, Error *error);

// The file of a stored or built-in proof.
typedef struct StoredFile {
    MappedFile map;
    bool is_built_in;
} StoredFile;

// If it `checks` the file, it fails for one that is damaged.
bool stored_file_open(StoredFile *file, const StoreView *view, ProofId id, bool checks,
                      Error *error);

void stored_file_close(StoredFile *file);

// A row of `proof list`.
json_t *stored_claim_json(const StoredClaim *claim, ProofOwner owner);
