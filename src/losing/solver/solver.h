// Solves a position of Losing Chess. A verdict is given only with a proof that has passed the
// checker. See docs/solver.md.
#pragma once

#include "base/stop.h"
#include "losing/oracle/oracle.h"

enum { LEAST_SOLVER_HASH_MB = 4, USUAL_SOLVER_HASH_MB = 1024 };

typedef struct SolverMove {
    LosingMove move;
    Verdict verdict; // for the side that makes it
    // Proof numbers: the estimated work left to prove that the move wins, and that it loses. One is
    // INFINITY where the search sees no way.
    float to_win;
    float to_lose;
} SolverMove;

// An ending without a table, and the nodes of this run that its table alone would have saved.
typedef struct HelpfulEnding {
    Ending ending;
    uint64_t nodes;
} HelpfulEnding;

enum { MAX_HELPFUL_ENDINGS = 10 };

// A move of the main line. If it is the defender's, the search has refuted so many of the legal
// ones.
typedef struct SolverStep {
    LosingMove move;
    int refuted;
    int defences; // 0 for the attacker's move, and in a forced line
} SolverStep;

enum { MAX_SOLVER_LINE = 16 };

// Where an unfinished search stands: see main_line.h.
typedef struct SolverLine {
    Color attacker; // the likelier winner
    float work;     // the proof number of its win
    int length;
    SolverStep steps[MAX_SOLVER_LINE];
} SolverLine;

typedef struct SolverReport {
    Verdict verdict;
    LosingMove move;     // the winning move, the longest defence or one that draws; or 0
    int plies;           // of a win or a loss; see ProofNode
    bool is_lower_bound; // see proof_is_lower_bound
    bool needs_tables;   // to check the proof
    uint32_t proof_size;
    int none_within;   // the most moves that are proved too few for a win; see shorten.h
    bool is_shortest;  // no win takes fewer plies, as far as shorten.h has proved
    uint64_t nodes;    // including those before a checkpoint
    bool is_exhausted; // the verdict is unknown, and only more memory might change that
    int move_count;
    SolverMove moves[MAX_LOSING_MOVES]; // the most promising first
    int helpful_count;
    HelpfulEnding helpful[MAX_HELPFUL_ENDINGS]; // the most helpful first
    SolverLine line;         // empty once there is a verdict, and without a setup's `report`
    uint32_t subproof_count; // that this run has put into the store
    bool is_writing_proof;   // the search has ended, and its proof is being made and checked
} SolverReport;

// The report of a position that needs no solver, from the answer of oracle_recall.
void solver_report_recalled(SolverReport *report, const Oracle *oracle, const Position *position,
                            const OracleAnswer *answer);

// Everything that it points to must outlive the solver, except the history.
typedef struct SolverSetup {
    const History *history;
    Oracle oracle;
    int threads;
    int hash_mb;
    const char *checkpoint; // the file to resume from, or NULL
    // Unless NULL: called on the caller's thread, a few times a second. It may call solver_save.
    void (*report)(void *context, const SolverReport *report);
    void *context;
    struct ExternalSearch *external; // searches for wins in place of local df-pn, unless NULL
    struct SubproofKeeper *keeper;   // for a search that may be long; or NULL
    Verdict expected; // a win or a loss, whose winner then gets nearly all the nodes; or unknown
    // Unless NULL: a score for the side to move, whose sign says which side gets more of the nodes
    // where the proof numbers of a long search do not. It is asked at most once.
    int (*judge)(const Position *position);
    const char *network; // the file of one that steers the search, or NULL for the built-in one
} SolverSetup;

typedef struct Solver Solver;

Solver *solver_new(const SolverSetup *setup, Error *error);

// NULL is allowed.
void solver_free(Solver *solver);

// Searches until there is a verdict, the stop comes, or `nodes` more are spent, where 0 is no
// limit. It may be called again to go on. On one thread, the same calls give the same results.
bool solver_solve(Solver *solver, const Stop *stop, uint64_t nodes, Error *error);

// Both stay valid until the next search.
const SolverReport *solver_report(const Solver *solver);
const Proof *solver_proof(const Solver *solver); // NULL while the verdict is unknown

// Frees the solver, all but its proof, which is then the caller's.
Proof *solver_free_but_proof(Solver *solver);

// Writes a checkpoint, which keeps all of a loaded one that was made with more memory.
bool solver_save(Solver *solver, const char *path, Error *error);
