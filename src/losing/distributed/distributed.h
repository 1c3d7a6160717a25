// The solver on a cluster, by job-level proof-number search. A coordinator keeps the top of the
// df-pn graph and hands out its leaves as jobs (job_search.c), and workers search them with df-pn
// (solve_job.c). Hints carry a search from one machine to another (hints.c). Nothing here knows the
// network between them: app/jobs/ moves the messages. See docs/cluster.md.
#pragma once

#include "losing/solver/external.h"

// Hints are the costliest df-pn nodes below a position, in a form from which another pool can
// continue the search instead of repeating it. They only steer: no win is taken from them.
//
// The nodes are listed depth first. Each is its work, and then for each legal move an Edge whose
// lowest bit, in place of the move, says that the child is listed too. The owner frees `words`.
typedef struct Hints {
    uint64_t *words;
    size_t count;
} Hints;

// A lossy hash set of the nodes that have been sent to or received from each peer, with the work
// that they had then. A node that it forgets is merely sent again. A zeroed log is empty.
enum { HINT_LOG_SLOTS = 1 << 21 };
typedef struct HintLog {
    uint32_t marks[HINT_LOG_SLOTS];
} HintLog;

// The exchange of hints between a pool and one peer.
typedef struct HintChannel {
    DfpnPool *pool;
    HintLog *log;
    uint64_t peer;
    bool is_thorough; // also looks below the nodes that the peer has, where others may have worked
} HintChannel;

// The nodes that the peer lacks and that are worth sending with a job of so many nodes. There are
// none if memory is short.
Hints hints_gather(HintChannel channel, const DfpnQuery *query, uint64_t job_nodes);

// Keeps the pool's own nodes where they have had more work. Fails for malformed hints.
bool hints_apply(HintChannel channel, const DfpnQuery *query, Hints hints, Error *error);

// A node with this much work belongs to the coordinator's top tree. Hints stay below it.
enum { TOP_WORK = MAX_NODE_WORK / 2 };

// A bounded df-pn search for a worker. The clock matters to it, but no earlier position does.
typedef struct SolveJob {
    DfpnQuery query;   // with ANY_PLIES, about a game that is not over
    EndingSet endings; // whose tables a proof may rely on
    uint64_t nodes;
    Hints hints;
} SolveJob;

typedef struct SolveResult {
    uint64_t nodes;
    ProofNumbers numbers;
    // Once the position has taken enough work to join the top tree, the proof numbers after each
    // legal move. Until then `move_count` is 0.
    int move_count;
    ProofNumbers moves[MAX_LOSING_MOVES];
    // The moves of a RawProof, whose claims are the wins that the numbers report.
    LosingMove *proof;
    size_t proof_length;
    Hints hints;
} SolveResult;

// Frees what it points to.
void solve_result_clear(SolveResult *result);

// Checks that a result's numbers are possible, and that its proof shows each reported win at the
// job's clock. Takes ownership of the result's proof. `*proof` is NULL if there are no wins.
bool solve_result_check(const DfpnQuery *query, SolveResult *result, Tablebase *tablebase,
                        Proof **proof, Error *error);

// The worker's side. It keeps its graph between jobs, as the next job usually lies near the last.
// The caller sets the first three fields, and zeroes the rest.
typedef struct JobSolver {
    Tablebase *tablebase; // or NULL
    int threads;
    int hash_mb;
    EndingSet endings; // of the last job
    DfpnPool pool;
    Network *network;
    HintLog *hint_log; // NULL while there is no pool
} JobSolver;

// The caller clears the result, also after a failure.
bool job_solver_run(JobSolver *solver, const SolveJob *job, const Stop *stop, SolveResult *result,
                    Error *error);

// Frees its memory. It may run again.
void job_solver_clear(JobSolver *solver);

// The coordinator's side. Workers are numbered from 0, below MAX_WORKERS, and have one job at most.
typedef struct JobSearch JobSearch;

// Hands out jobs and takes in results, by the three calls below, for a fraction of a second.
typedef bool JobExchange(void *context, JobSearch *search, Error *error);

// For one solver's setup. The caller frees it with free().
ExternalSearch *job_search_new(JobExchange *exchange, void *context, Error *error);

// Returns false if there is nothing to do for now. The caller frees the job's hints.
bool job_search_assign(JobSearch *search, int worker, int threads, SolveJob *job);

// Ends the worker's job. Fails, and takes none of its wins, if the result is false, a table cannot
// be read or memory runs out.
bool job_search_accept(JobSearch *search, int worker, SolveResult *result, Error *error);

// Ends the worker's job without a result, so that another worker may get it.
void job_search_cancel(JobSearch *search, int worker);
