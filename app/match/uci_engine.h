// One engine of a match: the client side of the UCI protocol.
#pragma once

#include "base/stop.h"
#include "base/words.h"
#include "core/history.h"
#include "match/settings.h"

typedef struct EngineProcess EngineProcess;

// How a wait for the engine ended.
typedef enum EngineStatus {
    ENGINE_ANSWERED,
    ENGINE_TIMEOUT,
    ENGINE_EXITED,
    ENGINE_INTERRUPTED, // by the stop
} EngineStatus;

typedef struct UciEngine {
    const MatchSettings *settings;
    int index; // among the settings' engines
    const Stop *stop;
    EngineProcess *process; // NULL while it is not running
    char name[80];
    bool lists_variants;
    Microseconds thinking_time;
    int64_t turns;
} UciEngine;

// Starts the engine unless it is running, and sets its variant and options.
bool uci_engine_start(UciEngine *engine, Error *error);

// Ends the engine if it is running.
void uci_engine_end(UciEngine *engine);

// Sends "ucinewgame", and waits for "readyok".
EngineStatus uci_engine_new_game(UciEngine *engine);

// From the engine's own side.
typedef struct UciScore {
    enum { UNIT_NONE, UNIT_CENTIPAWNS, UNIT_MATE } unit;
    int value;
} UciScore;

typedef struct BestMove {
    Word moves; // as the engine wrote them; valid until the next call for this engine
    Microseconds time;
    UciScore score;
} BestMove;

// Sends "position" and "go", and waits at most `timeout` for "bestmove". `clocks` are used only if
// the time control has clocks.
EngineStatus uci_engine_go(UciEngine *engine, const History *history, const Microseconds clocks[2],
                           Microseconds timeout, BestMove *answer);
