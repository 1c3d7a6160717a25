// What a collection keeps up to date as games come and go: its roster, which is each player's
// number of games, and its size.
#pragma once

#include "library/library.h"

// Changes to a roster, gathered so that a transaction writes each player once.
GHashTable *roster_new(void);

// `change` is 1 for a game that is added, and -1 for one that is removed.
void roster_count(GHashTable *roster, const char *white, const char *black, int change);

bool roster_save(GHashTable *roster, Library *library, int64_t collection, Error *error);

bool collection_grow(Library *library, int64_t collection, int64_t bytes, Error *error);
