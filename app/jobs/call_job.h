// The roll call, by which a coordinator learns of workers. Each then gets its jobs through a queue
// of its own, so that it can stay in the part of a search that its hash holds.
#pragma once

#include "core/limits.h"
#include "jobs/message.h"

#define CALL_JOB "call"
#define COMMON_QUEUE "tremolo"

typedef struct Badge {
    char name[MAX_WORKER_NAME + 1];
    int threads;
} Badge;

// With a name that no other worker has.
Badge badge_new(int threads);

// The caller frees it.
char *badge_queue(const Badge *badge);

GByteArray *call_job_write(void);

GByteArray *call_reply_write(const Badge *badge);

// It does not check the maker, so that a worker can be refused by name.
bool call_reply_read(const Message *reply, Badge *badge, Error *error);
