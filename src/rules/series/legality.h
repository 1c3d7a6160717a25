// Decides which checks the series rules allow. In Tremendous Chess a check before the last move
// must be mate, and an escape that itself gives check (a cross-check) counts only if it mates in
// turn. So legality can take a search, which gives up rather than guess.
#pragma once

#include "rules/series/moves.h"

typedef enum Tristate { TRI_NO, TRI_YES, TRI_UNKNOWN } Tristate;

typedef struct LegalityEntry LegalityEntry;

typedef struct LegalitySearch {
    int max_work; // the most positions that one call may examine
    int work;     // those that the last call did examine
    int depth;
    LegalityEntry *cache; // allocated once a call needs much work
    size_t cache_size;    // may be changed until then
} LegalitySearch;

static inline LegalitySearch legality_of(int max_work) {
    enum { CACHE_SIZE = 1 << 17 };
    return (LegalitySearch){.max_work = max_work, .cache_size = CACHE_SIZE};
}

void legality_free(LegalitySearch *search);

// Whether the side to move, whose chess moves are given, has a legal one among them.
Tristate legality_has_move(LegalitySearch *search, const SeriesBoard *board,
                           const ChessMoves *moves);

// Drops the forbidden early checks from chess moves. Returns false if the search gave up.
bool legality_filter(LegalitySearch *search, const SeriesBoard *board, ChessMoves *moves);

// The files of en passant that a position records: at the start of a series, only those where the
// capture is legal.
uint8_t en_passant_to_keep(const SeriesBoard *board);

// Sets the error for a search that gave up, and returns false.
bool legality_give_up(Error *error);
