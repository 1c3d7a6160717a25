// The inside of a Solver, which solver.c, report.c and shorten.c share.
#pragma once

#include "losing/solver/checkpoint.h"
#include "losing/solver/draw_search.h"
#include "losing/solver/external.h"
#include "losing/solver/shorten.h"
#include "losing/solver/subproofs.h"

#define REPORT_INTERVAL (200 * MILLISECOND)

// The attempt to prove that one side wins, or that it cannot.
typedef struct SolverAttack {
    Fate fate;
    uint64_t draw_nodes;
    bool is_draw_too_large;
} SolverAttack;

struct Solver {
    SolverSetup setup;
    ProofClaim claim;
    Network *network;
    DfpnPool pool;
    SolverRoots roots;
    DfpnQuery first_choices[2]; // by attacker: the root, after any forced line
    int score;                  // from the setup's judge, or 0
    bool is_judged;
    SolverAttack attacks[2];     // by attacker
    DrawSearch draw_searches[2]; // by defender
    size_t draw_bytes;
    Subproofs subproofs;
    Shortening shortening;
    Proof *proof;
    SolverReport report;
    Microseconds next_report;
    LoadedCheckpoint loaded;
    _Atomic uint64_t ending_nodes[ENDING_NUMBERS];
};

// The pool must stop when the stop comes, or after so many nodes more, where 0 is no limit.
void solver_set_limits(Solver *solver, const Stop *stop, uint64_t nodes);

// The side that is to get more of the nodes.
Color solver_likelier_winner(const Solver *solver);

// See extract_proof.
bool solver_extract_proof(Solver *solver, Proof **proof, Error *error);

// Makes a proof of the solver's position its answer, in place of any other, and becomes its owner.
bool solver_take_proof(Solver *solver, Proof *proof, Error *error);

// Brings the report's nodes, moves and endings up to date.
void solver_update_report(Solver *solver);

// Passes the report on, if it is time to.
void solver_report_progress(Solver *solver);
