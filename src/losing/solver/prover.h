// One thread's depth-first proof-number search. A win that it reports is certain. A failure only
// means that it sees no way: it may rest on a repetition in one line, or on a rule of thumb.
#pragma once

#include "losing/nnue/evaluate.h"
#include "losing/solver/facts.h"
#include "losing/solver/graph.h"

enum { ANY_PLIES = 1 << 20 };

typedef struct Question {
    LosingBoard board;
    int clock;
    Color attacker;
    int plies;      // within which to win, or ANY_PLIES
    int spared_men; // that the attacker may still have then, as the tables take over
} Question;

typedef struct Standing {
    Numbers numbers;
    Win win;         // once the attacker has won
    LosingMove move; // the most promising; 0 if the position needed no search
} Standing;

typedef struct Prover {
    _Alignas(64) Facts *facts;
    Graph *graph;
    Lot lot;
    bool has_company;
    uint64_t nodes;
    uint64_t node_limit;
    bool has_failed;
    Error error;
    Evaluator evaluator;
} Prover;

static inline bool attacker_moves(const Question *question) {
    return question->board.side == question->attacker;
}

// The clock is part of a node's key, so the graph has no cycle for proof numbers to grow along.
static inline uint64_t question_key(const Question *question, uint64_t board_key) {
    uint64_t terms = (uint64_t)question->plies << 8 | question->clock << 1 | question->attacker;
    return (board_key + terms * UINT64_C(0x9e3779b97f4a7c15)) | UINT64_C(1) << 26;
}

static inline uint64_t question_full_key(const Question *question) {
    return question_key(question, losing_key(&question->board));
}

// The attacker's proof and disproof numbers.
static inline Numbers standing_of_attacker(const Standing *standing, const Question *question) {
    return attacker_moves(question) ? standing->numbers : numbers_swapped(standing->numbers);
}

// Whether these numbers, which are the mover's, say that the attacker has won.
static inline bool has_attacker_won(const Question *question, Numbers numbers) {
    return (attacker_moves(question) ? numbers.to_succeed : numbers.to_fail) == 0;
}

// Searches until the question is settled, `node_limit` is reached, the graph is full, or a table
// cannot be read, which sets `has_failed`.
SIMD_DECLARE(Standing, prover_search, Prover *prover, const Question *question);
