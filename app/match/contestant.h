// One engine of a match, spoken to in UCI.
#pragma once

#include "base/words.h"
#include "core/history.h"
#include "match/child.h"
#include "match/consensus.h"
#include "match/settings.h"

typedef struct Contestant {
    const MatchSettings *settings;
    int index; // among the settings' engines
    const Stop *stop;
    Child *child; // NULL while it is not running
    char name[80];
    bool lists_variants;
    Microseconds thinking_time;
    int64_t turns;
} Contestant;

// Starts the engine unless it is running, and sets its variant and options.
bool contestant_start(Contestant *contestant, Error *error);

// Ends the engine if it is running.
void contestant_end(Contestant *contestant);

// Announces a game, and waits until the engine is ready.
ChildStatus contestant_new_game(Contestant *contestant);

typedef struct Answer {
    Word moves; // as the engine wrote them; valid until it is next spoken to
    Microseconds time;
    Claim claim;
} Answer;

// Asks for a turn, and waits for at most `patience`. `clocks` count only if the pace has clocks.
ChildStatus contestant_ask(Contestant *contestant, const History *history,
                           const Microseconds clocks[2], Microseconds patience, Answer *answer);
