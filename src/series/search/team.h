// The threads of one search. Each takes whichever job has had less than its share of the nodes:
// seeking a mate, proposing series, testing one against mate, or foreseeing the reply to one.
#pragma once

#include <pthread.h>

#include "series/mate/finder.h"
#include "series/search/foresee.h"
#include "series/search/pool.h"

typedef enum Job { JOB_SEEK, JOB_PROPOSE, JOB_TEST, JOB_FORESEE, JOB_COUNT } Job;

enum { MAX_PROPOSALS = 48 };

typedef struct Member {
    Workbench bench;
    Seeker seeker; // for the player's mate
    Seeker tester; // and the opponent's
    Lessons lessons;
    Foresight foresight;
    Proposal proposals[MAX_PROPOSALS];
    Line mate;
} Member;

typedef struct Team {
    const SearchRequest *request;
    const MoveList *first_moves; // NULL for all
    SeriesBoard start;
    ProofTable table;
    atomic_bool is_settled;
    pthread_mutex_t lock; // for the rest
    Pool pool;
    uint64_t nodes;
    uint64_t charges[JOB_COUNT]; // against their shares
    int propose_width;
    MateVerdict verdict;
    Line mate;
} Team;

// Does one job. The lock must be held, and is released meanwhile.
void team_work(Team *team, Member *member);
