// What the searches of some games decided. With the games' seed, it is enough to replay them.
#pragma once

#include "rules/losing/moves.h"

typedef struct Decision {
    LosingMove move;
    int16_t score;
    uint16_t depth;
} Decision;

// All zeros is an empty transcript. The caller frees `decisions`.
typedef struct Transcript {
    Decision *decisions;
    size_t count;
    size_t capacity;
    size_t replayed;
} Transcript;

bool transcript_add(Transcript *transcript, Decision decision, Error *error);

// Takes the next decision, which must be a possible one in the position.
bool transcript_next(Transcript *transcript, const Position *position, Decision *decision,
                     Error *error);
