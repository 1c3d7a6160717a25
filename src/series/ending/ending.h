// Exact endings against a lone king: a king and one man on either board, and a king and two on 8x8.
// docs/series-engine.md describes the method.
#pragma once

#include "losing/proof/goal.h"
#include "rules/series/legality.h"
#include "series/mate/finder.h"

// What is proved about a position of a series game, for the side to move.
typedef struct SeriesValue {
    Verdict verdict;
    int wins_in;      // the winner's series to mate, the current one included
    bool is_shortest; // whether it is proved that fewer do not suffice
    bool is_spoilt;   // mate could be forced, but for the ten-series rule
    // So many series are proved too few: for the winner or, without one, for the side whose win was
    // sought, which by default is the side to move.
    int none_within;
    // The rest of the series. Without a verdict it is the best that is known. It is empty if there
    // is nothing to choose by: where every series has the same value, or nothing is known.
    MoveLine line;
} SeriesValue;

typedef struct EndingLayer EndingLayer;
typedef struct EndingMaterial EndingMaterial;

enum { CACHED_MATERIALS = 8 };

// Tables that later positions may need. A zeroed one with `max_bytes` set is empty.
typedef struct EndingCache {
    size_t max_bytes; // for the tables that are being built too
    EndingLayer *newest;
    EndingMaterial *materials[CACHED_MATERIALS]; // by last use
} EndingCache;

static inline EndingCache ending_cache_of(int hash_mb) {
    enum { MB_BESIDE_HASH = 16 };
    return (EndingCache){((size_t)hash_mb + MB_BESIDE_HASH) << 20};
}

// Also frees it.
void ending_cache_clear(EndingCache *cache);

// Whether the board holds an exact ending.
bool ending_holds(const SeriesBoard *board);

bool ending_is_exact(const Position *position);

// Whether an exact ending has two men and a pawn among them. With every promotion, its tables take
// many seconds.
bool ending_is_large(const SeriesBoard *board);

typedef enum EndingGoal {
    ENDING_VALUE,
    ENDING_ANY_WIN, // even if it may not be the shortest
    ENDING_WAIVER,  // the same, but in a large ending pawns become only queens
} EndingGoal;

typedef struct EndingRequest {
    const Position *position;    // an exact ending, in which the side to move has a move
    const MoveList *first_moves; // NULL for all
    bool has_ten_series;
    Budget *budget;
    int max_series; // of the winner; 0 for any
    EndingGoal goal;
} EndingRequest;

// Runs until it has the value or the budget is spent. It fails only when memory runs out.
bool ending_solve(EndingCache *cache, const EndingRequest *request, SeriesValue *value,
                  Error *error);

// A question about an exact ending in which the side with the men is to move. It takes no time once
// the tables are in the cache, and gives no line.
typedef struct EndingProbe {
    const SeriesBoard *board;
    int clock;
    bool has_ten_series;
    int max_series; // at least 1
    Budget *budget;
    Tristate wins; // the answer
    int wins_in;   // at most
} EndingProbe;

// Returns false when memory runs out.
bool ending_probe(EndingCache *cache, EndingProbe *probe);
