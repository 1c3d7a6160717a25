// Mates in two series, as puzzles ask for them. The first series is the key. The ten-series rule is
// left out. `limits` has no position, and its nodes are for each search.
#pragma once

#include "study/mate_core.h"

typedef enum KeyVerdict { KEY_UNKNOWN, KEY_WINS, KEY_FAILS } KeyVerdict;

typedef struct KeyReply {
    KeyVerdict verdict; // on whether every defence allows mate in the next series
    // After a key that wins, the defence with the longest mate among those that look best. After
    // one that fails, a defence that is proved to allow no mate, or nothing if none was found.
    MoveLine defence;
} KeyReply;

// Judges a key by the position after it, in which the game is not over.
bool key_judge(const Position *after, const MateRequest *limits, KeyVerdict *verdict, Error *error);

// The same, with the defender's reply.
bool key_answer(const Position *after, const MateRequest *limits, KeyReply *reply, Error *error);

// Finds the rest of a series that forces mate within `series` series, this one included. `wins_in`
// is 0 if there is proved to be none, and -1 if that is open.
bool key_find(const Position *position, int series, const MateRequest *limits, MoveLine *key,
              int *wins_in, Error *error);
