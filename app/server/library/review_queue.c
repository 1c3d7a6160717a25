#include "server/library/review_queue.h"

#include <inttypes.h>

#include "io/diagnostics.h"
#include "server/engines/priority.h"

enum { PAUSE_AFTER_FAILURE = 30 * G_TIME_SPAN_SECOND };

struct ReviewQueue {
    char *path;
    ReviewMeans means;
    SiteTables *tables;
    Stop stop;
    GPtrArray *threads;
    GMutex lock; // guards the rest
    GCond changed;
    uint64_t changes;
    GHashTable *taken; // the ids of the games under way
};

typedef struct QueuedReview {
    GHashTable *taken;
    int64_t game; // or 0
    char *owner;
} QueuedReview;

static void read_next(sqlite3_stmt *row, void *context) {
    QueuedReview *next = context;
    int64_t game = sqlite3_column_int64(row, 0);
    if (!next->game && !g_hash_table_contains(next->taken, &game)) {
        next->game = game;
        next->owner = g_strdup(row_text(row, 1));
        g_hash_table_add(next->taken, &next->game);
    }
}

static bool take_next(ReviewQueue *queue, Library *library, QueuedReview *next, Error *error) {
    g_mutex_lock(&queue->lock);
    bool is_asked = database_query(
        library_database(library), "SELECT game, owner FROM review_queue ORDER BY turn LIMIT ?",
        &SQL_NUMBER(g_hash_table_size(queue->taken) + 1), read_next, next, error);
    g_mutex_unlock(&queue->lock);
    return is_asked;
}

// A game that cannot be reviewed leaves the queue too, or it would be tried for ever.
static bool review(const ReviewQueue *queue, Library *library, const QueuedReview *next,
                   Error *error) {
    LibraryView view = {library, next->owner, true};
    ReviewMeans means = queue->means;
    g_autoptr(HeldTables) held = site_tables_hold(queue->tables);
    means.tablebase = held->tablebase;
    if (!reviews_make(&view, next->game, &means, &(LibraryGame){0}, &(ReviewCounts){0}, error)) {
        print_warning("cannot review game %" PRId64 ": %s", next->game, error->message);
    }
    return queue->stop.requested ||
           (library_begin(library, error) &&
            library_end(library,
                        database_run(library_database(library),
                                     "DELETE FROM review_queue WHERE game = ?",
                                     &SQL_NUMBER(next->game), error),
                        error));
}

static bool work_through(ReviewQueue *queue, Error *error) {
    g_autoptr(Library) library = library_open(queue->path, LIBRARY_READ_AS_EMPTY, error);
    bool went_well = library != NULL;
    for (bool has_more = true; went_well && has_more && !queue->stop.requested;) {
        QueuedReview next = {queue->taken};
        went_well = take_next(queue, library, &next, error) &&
                    (!next.game || review(queue, library, &next, error));
        has_more = next.game != 0;
        g_mutex_lock(&queue->lock);
        g_hash_table_remove(queue->taken, &next.game);
        g_mutex_unlock(&queue->lock);
        g_free(next.owner);
    }
    return went_well;
}

static void *run_reviews(void *context) {
    ReviewQueue *queue = context;
    thread_set_priority(ENGINE_PRIORITY);
    g_mutex_lock(&queue->lock);
    while (!queue->stop.requested) {
        uint64_t seen = queue->changes;
        g_mutex_unlock(&queue->lock);
        Error error;
        int64_t until = G_MAXINT64;
        if (!work_through(queue, &error)) {
            print_warning("the reviews must wait: %s", error.message);
            until = g_get_monotonic_time() + PAUSE_AFTER_FAILURE;
        }
        g_mutex_lock(&queue->lock);
        while (queue->changes == seen && g_cond_wait_until(&queue->changed, &queue->lock, until)) {
        }
    }
    g_mutex_unlock(&queue->lock);
    return NULL;
}

static void wake(ReviewQueue *queue) {
    g_mutex_lock(&queue->lock);
    queue->changes++;
    g_cond_broadcast(&queue->changed);
    g_mutex_unlock(&queue->lock);
}

ReviewQueue *review_queue_start(const char *library_path, ReviewMeans means, SiteTables *tables,
                                int threads, Pacer *pacer, Error *error) {
    ReviewQueue *queue = g_new0(ReviewQueue, 1);
    queue->path = g_strdup(library_path);
    queue->means = means;
    queue->tables = tables;
    queue->means.stop = &queue->stop;
    stop_reset(&queue->stop);
    queue->stop.pacer = pacer;
    queue->threads = g_ptr_array_new();
    queue->taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->changed);
    for (int i = 0; i < threads; i++) {
        g_autoptr(GError) failure = NULL;
        GThread *thread = g_thread_try_new("reviews", run_reviews, queue, &failure);
        if (!thread) {
            error_set(error, "cannot start the reviews: %s", failure->message);
            review_queue_stop(queue);
            return NULL;
        }
        g_ptr_array_add(queue->threads, thread);
    }
    return queue;
}

void review_queue_stop(ReviewQueue *queue) {
    if (queue) {
        queue->stop.requested = true;
        wake(queue);
        for (guint i = 0; i < queue->threads->len; i++) {
            g_thread_join(queue->threads->pdata[i]);
        }
        g_ptr_array_unref(queue->threads);
        g_hash_table_destroy(queue->taken);
        g_cond_clear(&queue->changed);
        g_mutex_clear(&queue->lock);
        g_free(queue->path);
        g_free(queue);
    }
}

// The new turns begin behind the queue's head, and so fall between those of other keys.
static bool replace_rows(const LibraryView *view, const GArray *ids, Error *error) {
    Database *database = library_database(view->library);
    int64_t head;
    bool went_well =
        database_run(database, "DELETE FROM review_queue WHERE owner = ?", &SQL_TEXT(view->owner),
                     error) &&
        database_number(database, "SELECT min(turn) FROM review_queue", NULL, &head, error);
    for (guint i = 0; went_well && i < ids->len; i++) {
        const SqlValue values[] = {SQL_TEXT(view->owner), SQL_NUMBER(head + 1 + i),
                                   SQL_NUMBER(g_array_index(ids, int64_t, i))};
        went_well = database_run(database,
                                 "INSERT INTO review_queue SELECT id, ?, ? FROM games WHERE id = ?",
                                 values, error);
    }
    return went_well;
}

bool review_queue_set(ReviewQueue *queue, const LibraryView *view, const GArray *ids,
                      Error *error) {
    bool is_set = library_begin(view->library, error) &&
                  library_end(view->library, replace_rows(view, ids, error), error);
    wake(queue);
    return is_set;
}

bool review_queue_length(const LibraryView *view, int64_t *length, Error *error) {
    return database_number(library_database(view->library),
                           "SELECT count(*) FROM review_queue WHERE owner = ?",
                           &SQL_TEXT(view->owner), length, error);
}
