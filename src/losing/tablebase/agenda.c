#include "losing/tablebase/agenda.h"

#include <pthread.h>

#include "base/threads.h"
#include "losing/tablebase/file.h"

enum { CACHE_MB_PER_THREAD = 64 };

// The endings with one number of men and of pawns, none of which leads to another.
typedef struct Stage {
    Agenda *agenda;
    AgendaTask *task;
    void *context;
    pthread_mutex_t lock; // of all below, and of the progress
    int next;
    int end;
    bool has_failed;
    Error *error;
} Stage;

void agenda_init(Agenda *agenda, const TablebaseJob *job, TablebaseProgress *progress) {
    *agenda = (Agenda){job, progress};
    *progress = (TablebaseProgress){0};
    endings_list(agenda->endings);
    for (int i = 0; i < ENDING_COUNT; i++) {
        agenda->is_due[i] = agenda->endings[i].count <= job->men;
        progress->total += agenda->is_due[i];
    }
    for (int i = 0; i < job->chosen_count; i++) {
        agenda_add(agenda, &job->chosen[i]);
    }
    for (int i = 0; job->first && ending_key(&agenda->endings[i]) != ending_key(job->first); i++) {
        progress->total -= agenda->is_due[i];
        agenda->is_due[i] = false;
    }
}

void agenda_add(Agenda *agenda, const Ending *ending) {
    int key = ending_key(ending);
    for (int i = 0; i < ENDING_COUNT; i++) {
        if (!agenda->is_due[i] && ending_key(&agenda->endings[i]) == key) {
            agenda->is_due[i] = true;
            agenda->progress->total++;
        }
    }
}

static int thread_count(const Agenda *agenda) {
    return threads_that_fit(min_int(agenda->job->threads, MAX_TABLE_THREADS));
}

Tablebase *agenda_open_tables(const Agenda *agenda, Error *error) {
    int cache_mb = min_int(thread_count(agenda) * CACHE_MB_PER_THREAD, USUAL_TABLE_CACHE_MB);
    return tablebase_open(agenda->job->directory, cache_mb, error);
}

static uint64_t work_of(const Ending *ending) {
    return index_rows(ending);
}

static void count_finished(Agenda *agenda, const Ending *ending) {
    agenda->progress->finished++;
    agenda->progress->finished_work += work_of(ending);
    if (agenda->job->on_progress) {
        agenda->job->on_progress(agenda->job->context, agenda->progress);
    }
}

static void work_through(void *shared_stage, int thread) {
    Stage *stage = shared_stage;
    Agenda *agenda = stage->agenda;
    pthread_mutex_lock(&stage->lock);
    while (stage->next < stage->end && !stage->has_failed && !stop_is_due(agenda->job->stop)) {
        int number = stage->next++;
        if (!agenda->is_due[number]) {
            continue;
        }
        pthread_mutex_unlock(&stage->lock);
        Error error;
        bool has_succeeded = stage->task(stage->context, thread, &agenda->endings[number], &error);
        pthread_mutex_lock(&stage->lock);
        if (!has_succeeded && !stage->has_failed) {
            stage->has_failed = true;
            *stage->error = error;
        } else if (has_succeeded && !stop_is_due(agenda->job->stop)) {
            agenda->is_due[number] = false;
            count_finished(agenda, &agenda->endings[number]);
        }
    }
    pthread_mutex_unlock(&stage->lock);
}

static bool share_stage(const Ending *a, const Ending *b) {
    return a->count == b->count && ending_pawns(a) == ending_pawns(b);
}

bool agenda_run(Agenda *agenda, AgendaTask *task, void *context, Error *error) {
    const Ending *endings = agenda->endings;
    for (int i = 0; i < ENDING_COUNT; i++) {
        agenda->progress->total_work += agenda->is_due[i] ? work_of(&endings[i]) : 0;
    }
    Stage stage = {agenda, task, context, PTHREAD_MUTEX_INITIALIZER, .error = error};
    while (stage.end < ENDING_COUNT && !stage.has_failed) {
        stage.next = stage.end;
        while (stage.end < ENDING_COUNT && share_stage(&endings[stage.next], &endings[stage.end])) {
            stage.end++;
        }
        threads_run(thread_count(agenda), work_through, &stage);
    }
    pthread_mutex_destroy(&stage.lock);
    for (int i = ENDING_COUNT - 1; i >= 0; i--) {
        agenda->progress->next = agenda->is_due[i] ? endings[i] : agenda->progress->next;
    }
    return !stage.has_failed;
}
