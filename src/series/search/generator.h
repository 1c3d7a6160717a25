// What the files of the series generator share.
#pragma once

#include "series/eval/eval.h"

enum { MAX_SHORTLIST = 64 };

// The best few of some moves.
typedef struct Shortlist {
    int wanted;
    int count;
    Move moves[MAX_SHORTLIST];
    int scores[MAX_SHORTLIST];
} Shortlist;

static inline void shortlist_start(Shortlist *list, int wanted) {
    list->wanted = clamp_int(wanted, 1, MAX_SHORTLIST);
    list->count = 0;
}

static inline void shortlist_add(Shortlist *list, Move move, int score) {
    if (list->count == list->wanted && score <= list->scores[list->count - 1]) {
        return;
    }
    list->count = min_int(list->count + 1, list->wanted);
    int place = list->count - 1;
    for (; place > 0 && list->scores[place - 1] < score; place--) {
        list->moves[place] = list->moves[place - 1];
        list->scores[place] = list->scores[place - 1];
    }
    list->moves[place] = move;
    list->scores[place] = score;
}

// What the moves of one position gain, by the quick head and the table.
typedef struct MoveGains {
    const MoveScorer *scorer;
    const PieceSquareTable *psqt;
} MoveGains;

static inline int move_gain(const MoveGains *gains, Move move) {
    return move_scorer_gain(gains->scorer, move) +
           psqt_gain(gains->psqt, gains->scorer->accumulator->board, move);
}

// Writes at most `wanted` legal macro-moves without a check that change the king's shelter, and
// returns their number. The mover has no pawns, and is not in check.
#define regroupings_find SIMD_NAME(regroupings_find)
int regroupings_find(const MoveGains *gains, int wanted, Random *random, MacroMove *found);
