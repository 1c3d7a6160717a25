// The mate finder: whether the side to move can mate within its series, in any series game, and in
// which ways. docs/series-engine.md describes the method.
#pragma once

#include "core/search.h"

// Up to a whole series of moves.
typedef struct MoveLine {
    int length;
    Move moves[MAX_SERIES];
} MoveLine;

typedef enum MateVerdict { MATE_UNKNOWN, MATE_FOUND, MATE_NONE } MateVerdict;

enum { USUAL_MATE_HASH_MB = 64 };

typedef struct MateRequest {
    const Position *position;
    bool wants_shortest;
    int threads;    // 0 means 1
    int hash_mb;    // 0 means a very small table
    uint64_t nodes; // 0 for no limit
    uint64_t seed;
    const Stop *stop;
} MateRequest;

typedef struct MateAnswer {
    MateVerdict verdict; // MATE_NONE only when it is proved
    MoveLine line;
    bool is_shortest; // proved to be
    int none_within;  // the most moves within which there is proved to be no mate
    uint64_t nodes;
} MateAnswer;

// Runs until it has a verdict or meets a limit. It fails only when memory runs out.
bool mate_find(const MateRequest *request, MateAnswer *answer, Error *error);

// The same moves in another order are the same solution.
typedef struct Solution {
    size_t first_move; // in the list's `moves`
    int length;
    int64_t orders; // in which the moves mate; a lower bound if the list is not complete
} Solution;

// A zeroed list may be filled or freed.
typedef struct Solutions {
    MateAnswer answer;
    bool is_complete;
    Solution *items; // the shortest first, as far as the list is complete
    size_t count;
    size_t capacity;
    Move *moves;
    size_t move_count;
    size_t move_capacity;
} Solutions;

// Lists every mate, so that a composer can find duals; with `wants_shortest`, only the shortest. It
// fails only when memory runs out.
bool solutions_find(const MateRequest *request, Solutions *solutions, Error *error);

void solutions_free(Solutions *solutions);
