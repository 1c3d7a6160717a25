// The series that are under consideration, and what is known of each.
#pragma once

#include "series/search/propose.h"

enum { POOL_SIZE = 2 * MAX_LINES, MAX_TESTS = 13, MAX_LOOKS = 11 };

typedef struct Candidate {
    uint64_t key;
    int tests;        // hunts for the opponent's mate that it has survived, each twice as wide
    int looks;        // searches of the opponent's reply, likewise
    bool has_defence; // whether any of them found a reply that survives
    int swing;        // what that reply changes in the score
    bool is_busy;     // a thread is working on it
    bool is_refuted;
    bool is_safe; // it is proved to allow no mate
    Proposal proposal;
    Line reply; // the mate if it is refuted, or else the reply that was foreseen
} Candidate;

typedef struct Pool {
    const Weights *weights;
    int count;
    int most_tests; // of any candidate
    int64_t swing_sum;
    int swing_count;
    Candidate candidates[POOL_SIZE];
} Pool;

static inline void pool_start(Pool *pool, const Weights *weights) {
    pool->weights = weights;
    pool->count = pool->most_tests = pool->swing_count = 0;
    pool->swing_sum = 0;
}

// A full pool loses its worst. A series that is there already is passed over.
void pool_add(Pool *pool, const Proposal *proposal);

// The candidate that most deserves a wider hunt, or a deeper look; NULL if none does.
Candidate *pool_next_to_test(Pool *pool);
Candidate *pool_next_to_look_at(Pool *pool);

void pool_record_survival(Pool *pool, Candidate *candidate, bool is_safe);

// `reply_score` is for the opponent.
void pool_record_look(Pool *pool, Candidate *candidate, bool has_defence, int reply_score);

// Writes the best candidates, unless there is none.
void pool_report(const Pool *pool, int lines, SearchReport *report);
