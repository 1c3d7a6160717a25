// The series player's state, and the jobs that its threads do on it.
#pragma once

#include "base/threads.h"
#include "series/search/player.h"
#include "series/solve/prover.h"

enum {
    MAX_GENERATED = 48, // series in one run
    FIRST_PROOF_NODES = 2000,
};

typedef enum PlayerJob {
    JOB_FIND_MATE,
    JOB_GENERATE,
    JOB_TEST,
    JOB_LOOK_AHEAD,
    JOB_PROVE,
    PLAYER_JOBS
} PlayerJob;

typedef struct PlayerThread {
    SeriesWorker worker;
    MateSearch own_mate;      // for the player's mate
    MateSearch opponent_mate; // and the opponent's
    KillerTable killers;
    Lookahead lookahead;
    ScoredSeries generated[MAX_GENERATED];
    MoveLine mate;
    bool has_tried_killers; // for its own mate
} PlayerThread;

typedef struct SeriesPlayer {
    PlayerThread *threads;
    int thread_count;
    const SearchRequest *request;
    const MoveList *first_moves; // NULL for all
    SeriesBoard start;
    SeriesEvaluator evaluator;
    SeriesNetwork *built_in; // for the board of the last search that needed one, or NULL
    bool confines;           // a lone king
    uint64_t max_nodes;      // of this run of the threads; 0 for no limit
    const Rules *remembered; // the variant that the table and the killers serve; NULL for none
    NoMateTable table;
    int hash_mb;          // for one of the next two at a time
    EndingCache endings;  // in an exact ending
    SeriesProver *prover; // elsewhere; NULL while the position is too large for it
    atomic_bool is_settled;
    Mutex lock; // for the rest
    CandidateList candidates;
    uint64_t nodes;
    uint64_t charges[PLAYER_JOBS]; // the nodes that each job has used of its share
    int generator_width;
    float own_margin;     // by which the network expects the player's own mate to be too long
    MateVerdict verdict;  // on the player's own mate
    bool can_prove;       // the prover is free, and might still prove a win
    uint64_t proof_nodes; // for its next attempt
    int wins_in;          // the series to a forced mate, once that is known; 0 before
    MoveLine win;         // the first of them
    SearchReport *report;
    int round;
} SeriesPlayer;

// Readies a thread for a search.
void jobs_start(const SeriesPlayer *player, PlayerThread *thread);

// Does the job that is most due. The lock must be held, and is released during the work.
void jobs_run_one(SeriesPlayer *player, PlayerThread *thread);
