// Adds games to the library. They are packed in memory, and committed in batches, so the library is
// locked for only a part of the time, and a crash loses only games that were not yet counted.
#pragma once

#include "game/pgn_reader.h"
#include "library/library.h"

// The most bytes that games may take; 0 for no limit.
typedef struct LibraryQuota {
    int64_t of_owner;
    int64_t of_all_keys;
} LibraryQuota;

// Of the batches that have been committed.
typedef struct ImportCounts {
    int64_t added;
    int64_t duplicates;
} ImportCounts;

typedef struct GameImport GameImport;

// The counts must outlive it.
GameImport *import_new(Library *library, LibraryQuota quota, ImportCounts *counts);

// Drops what has not been committed.
void import_free(GameImport *import);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GameImport, import_free)

// Whose game it is. The last three members are for a game that was played on the site.
typedef struct GameOrigin {
    const char *owner;
    const char *site_game;
    unsigned seats; // as in LibraryGame
    Moment moment;  // which its tags give only to the day
} GameOrigin;

// Adds a game that has not been truncated to the batch. It fails only if the game has no result
// that can be worked out.
bool import_add(GameImport *import, const Game *game, GameOrigin origin, Error *error);

// Adds the game that a reader has just given. It refuses one that was cut short, which would stay
// beside the whole game when that is imported. An error names the game.
bool import_add_read(GameImport *import, const PgnReader *reader, const Game *game,
                     const char *owner, Error *error);

// Commits the batch if it is full, or has waited for some seconds. Call it after each import_add.
bool import_commit_if_due(GameImport *import, Error *error);

// Commits the batch. At a quota it commits the games that fit, and fails.
bool import_commit(GameImport *import, Error *error);

// Whether a game of the site has ever been added for this owner.
bool import_knows_site_game(GameImport *import, GameOrigin origin, bool *is_known, Error *error);
