// Decides which checks are legal. In Tremendous Chess one before the last move must be mate, and an
// escape that itself gives check counts only if it mates in turn, so the question is recursive.
#pragma once

#include "rules/series/moves.h"

typedef enum Decision { DECISION_NO, DECISION_YES, DECISION_OPEN } Decision;

typedef struct RefereeEntry RefereeEntry;

typedef struct Referee {
    int max_work; // positions examined for one question
    int work;
    int depth;
    RefereeEntry *cache; // allocated once a question proves hard
    size_t cache_size;   // may be changed until then
} Referee;

static inline Referee referee_of(int max_work) {
    enum { CACHE_SIZE = 1 << 17 };
    return (Referee){.max_work = max_work, .cache_size = CACHE_SIZE};
}

void referee_free(Referee *referee);

// Whether the side to move, whose chess moves are given, has a legal one among them.
Decision referee_has_move(Referee *referee, const SeriesBoard *board, const ChessMoves *moves);

// Leaves only the legal ones among chess moves, by dropping forbidden early checks. Returns
// false if that could not be decided.
bool referee_keep_legal(Referee *referee, const SeriesBoard *board, ChessMoves *moves);

// Sets the error for an undecided question, and returns false.
bool referee_give_up(Error *error);
