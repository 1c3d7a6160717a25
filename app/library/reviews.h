// The reviews of a library's games. Each is kept whole or not at all, and goes with its game.
#pragma once

#include "library/library.h"
#include "losing/store/store.h"
#include "study/reviewer.h"

// What a game's review holds against each side.
typedef struct ReviewCounts {
    bool is_reviewed;
    int marks[2][MARK_BLUNDER + 1];
    int thrown_wins[2];
} ReviewCounts;

// This and the next take the review of the host's copy, where a key's game has none of its own.
bool reviews_count(Library *library, int64_t game, ReviewCounts *counts, Error *error);

// `review->count` is 0 if the game has no review. Free the review also after a failure.
bool reviews_load(Library *library, int64_t game, const History *line, Review *review,
                  Error *error);

// Writes the game's review into it, if it has one.
bool reviews_annotate(Library *library, int64_t id, Game *game, Error *error);

// A bit for each colour that the filter's player had in the game; both, if it names no player.
unsigned sides_of_player(const GameFilter *filter, const LibraryGame *game);

// The ids of the games that match and have no review, as int64_t and the newest first; or NULL.
GArray *reviews_missing(const LibraryView *view, const GameFilter *filter, size_t limit,
                        Error *error);

// What reviews run on.
typedef struct ReviewMeans {
    Tablebase *tablebase; // or NULL
    ProofStore *store;    // or NULL
    uint64_t nodes;       // for each position, or 0 for the usual effort
    int hash_mb;
    Stop *stop;
} ReviewMeans;

// Reviews a game on the caller's thread, and keeps the result. `counts->is_reviewed` is false if
// the stop came first, or the game is gone, or it has a review already.
bool reviews_make(const LibraryView *view, int64_t id, const ReviewMeans *means, LibraryGame *game,
                  ReviewCounts *counts, Error *error);
