// A player is known by the hash of a secret key. The key itself is stored nowhere.
#pragma once

#include <jansson.h>

#include "core/limits.h"
#include "server/store/database.h"

enum { KEY_LENGTH = 32, NAME_SIZE = 4 * MAX_NAME + 1 };

// Empty for nobody.
typedef struct PlayerId {
    char text[KEY_LENGTH + 1];
} PlayerId;

// Fills `text` with `length` unguessable letters and digits, and a NUL.
void secret_text(char *text, int length);

bool player_of_key(const char *key, PlayerId *player, Error *error);

// The player's {name, starts}, or NULL. `starts` has a FEN for each variant with a saved one.
json_t *player_profile(Database *database, const PlayerId *player, Error *error);

bool player_save_name(Database *database, const PlayerId *player, const char *name, Error *error);

// A NULL `fen` removes the saved start.
bool player_save_start(Database *database, const PlayerId *player, const char *variant,
                       const char *fen, Error *error);
