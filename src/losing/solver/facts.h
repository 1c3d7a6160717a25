// All that is certain without a search: by the rules, the tables, known proofs and proved wins.
#pragma once

#include "losing/proof/known.h"
#include "losing/proof/leaf.h"
#include "losing/solver/wins.h"

typedef struct Facts {
    Referee referee;
    Known known;
    Wins wins;
} Facts;

// For an attacker. What is held, the attacker cannot win.
typedef enum Fate { FATE_OPEN, FATE_WON, FATE_HELD } Fate;

typedef struct Ruling {
    Fate fate;
    Win win;
} Ruling;

// Whether facts_consult may know more than that a game is over.
static inline bool facts_may_know(const Facts *facts, const LosingBoard *board) {
    return facts->known.count || facts->referee.repeats.count ||
           referee_has_table(&facts->referee, board);
}

// Asks all but the proved wins. Fails only for a table that cannot be read.
bool facts_consult(const Facts *facts, const LosingBoard *board, int clock, Color attacker,
                   Ruling *ruling, Error *error);

// Asks the proved wins. One that the clock spoils still shows that the other side cannot win.
static inline Ruling facts_recall(const Facts *facts, uint64_t key, int clock, Color attacker) {
    StoredWin stored;
    if (!wins_find(&facts->wins, key, &stored)) {
        return (Ruling){FATE_OPEN};
    }
    if (stored.winner != attacker) {
        return (Ruling){FATE_HELD};
    }
    return (Ruling){clock <= stored.win.limit ? FATE_WON : FATE_OPEN, stored.win};
}

// Asks both, and prefers the shorter win.
bool facts_settle(const Facts *facts, const LosingBoard *board, int clock, Color attacker,
                  Ruling *ruling, Error *error);
