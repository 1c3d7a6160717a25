#include "server/store/checkpointer.h"

#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <sqlite3.h>

struct Checkpointer {
    sqlite3 *connection;
    pthread_t thread;
    sem_t stop;
};

static void *flush_until_stopped(void *context) {
    Checkpointer *checkpointer = context;
    struct timespec due;
    do {
        sqlite3_exec(checkpointer->connection, "PRAGMA wal_checkpoint(PASSIVE)", NULL, NULL, NULL);
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec++;
    } while (sem_clockwait(&checkpointer->stop, CLOCK_MONOTONIC, &due) != 0);
    return NULL;
}

static void release(Checkpointer *checkpointer) {
    sqlite3_close(checkpointer->connection);
    sem_destroy(&checkpointer->stop);
    g_free(checkpointer);
}

Checkpointer *checkpointer_start(const char *path) {
    Checkpointer *checkpointer = g_new0(Checkpointer, 1);
    sem_init(&checkpointer->stop, 0, 0);
    if (sqlite3_open(path, &checkpointer->connection) == SQLITE_OK &&
        pthread_create(&checkpointer->thread, NULL, flush_until_stopped, checkpointer) == 0) {
        return checkpointer;
    }
    release(checkpointer);
    return NULL;
}

void checkpointer_stop(Checkpointer *checkpointer) {
    sem_post(&checkpointer->stop);
    pthread_join(checkpointer->thread, NULL);
    release(checkpointer);
}
