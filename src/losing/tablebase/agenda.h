// The endings of a job, and the threads that work through them.
#pragma once

#include "losing/tablebase/job.h"
#include "losing/tablebase/tablebase.h"

// Each needs about 50 MB of its own to build, and its share of the cache.
enum { MAX_TABLE_THREADS = 8 };

typedef struct Agenda {
    const TablebaseJob *job;
    TablebaseProgress *progress;
    Ending endings[ENDING_COUNT];
    bool is_due[ENDING_COUNT];
} Agenda;

// Makes the job's endings due.
void agenda_init(Agenda *agenda, const TablebaseJob *job, TablebaseProgress *progress);

// Makes one more ending due.
void agenda_add(Agenda *agenda, const Ending *ending);

// Opens the job's tables, with a cache that suits its threads.
Tablebase *agenda_open_tables(const Agenda *agenda, Error *error);

// Does one ending, on a thread numbered below MAX_TABLE_THREADS. It may leave off, and succeed,
// when the job's stop falls due.
typedef bool AgendaTask(void *context, int thread, const Ending *ending, Error *error);

// Does all that is due, each ending after those that it can turn into, until one fails.
bool agenda_run(Agenda *agenda, AgendaTask *task, void *context, Error *error);
