// The workers that a coordinator has heard of, and when to call for more.
#pragma once

#include "base/clock.h"
#include "jobs/call_job.h"

typedef enum Presence { WORKER_ABSENT, WORKER_IDLE, WORKER_BUSY, WORKER_REFUSED } Presence;

typedef struct Member {
    Badge badge;
    Presence presence;
    uint64_t ticket;    // of its job, while it is busy
    Microseconds heard; // from that job
} Member;

// All zeros is an empty roster. A worker's number is its place in it.
typedef struct Roster {
    int count;
    Member members[MAX_WORKERS];
    int open_calls;
    Microseconds next_call;
    Microseconds call_patience;
} Roster;

// How many roll calls to send now.
int roster_take_due_calls(Roster *roster);

// Takes in the answer to a call, which is NULL if that came to nothing.
void roster_hear_answer(Roster *roster, const void *reply, size_t size);

// For a new connection.
void roster_forget_calls(Roster *roster);

// Says why, and gives the worker no more jobs.
void roster_refuse(Member *member, const Error *cause);
