// The engine for any variant, at any level.
#pragma once

#include "engine/capabilities.h"
#include "losing/oracle/oracle.h"

enum { DEFAULT_HASH_MB = 16, MAX_LEVEL = 8 };

// How the engine is named in a saved game, before its level.
#define ENGINE_PLAYER "Tremolo level "

typedef struct Engine Engine;
struct Network;
struct SeriesNetwork;

// Returns NULL when memory runs out.
Engine *engine_new(Error *error);

void engine_free(Engine *engine);

// Allocates what a variant's search needs, unless the engine has it already.
bool engine_prepare(Engine *engine, const Rules *rules, int hash_mb, Error *error);

// Evaluates Losing Chess with another network, which the engine then owns.
void engine_use_network(Engine *engine, struct Network *network);

// The same for the series games on that network's board. NULL goes back to what is built in.
void engine_use_series_network(Engine *engine, struct SeriesNetwork *network);

// Clears the transposition table and whatever else earlier searches left, as "ucinewgame" does.
void engine_forget(Engine *engine);

typedef struct EngineTask {
    SearchRequest request; // `first_moves` may be NULL for all; the level sets the weakening
    Oracle oracle;         // used at full strength, where the variant has tables or proofs
    int hash_mb;
    int level;           // 1 to MAX_LEVEL
    bool saves_time;     // an only move or series is returned at once
    bool varies_opening; // by the seed below, among moves that are nearly best
    uint64_t opening_seed;
} EngineTask;

// Whether there is no choice, from the first move of the turn to its last.
bool turn_is_forced(const Position *start, const MoveList *first_moves);

// The report lasts until the next call. NULL is an error.
const SearchReport *engine_search(Engine *engine, const EngineTask *task, Error *error);

// The score of a short, repeatable search, for the side to move; 0 if the search fails.
int engine_judge(const Position *position);
