#include "server/library/service.h"

#include "server/engines/priority.h"
#include "server/library/site_games.h"

// Some may be waiting for another writer, or removing many games.
enum { LIBRARY_THREADS = 4 };

struct LibraryService {
    LibraryTask catch_up; // first, so that it leads back here
    LibrarySettings settings;
    GThreadPool *threads;
    GAsyncQueue *connections; // that are idle
    GAsyncQueue *done;
    SiteGames *site_games;
    // The rest is the loop's.
    Turnstile *turnstile;
    GHashTable *behind; // the players with a game that may not have been entered
    bool is_starting;   // then that may be anybody
    bool is_catching_up;
    bool has_news; // since the catch-up began
};

static void run_task(void *item, void *context) {
    LibraryTask *task = item;
    LibraryService *service = context;
    thread_set_priority(LIBRARY_PRIORITY);
    LibraryView view = {g_async_queue_pop(service->connections),
                        task->player.text[0] ? task->player.text : NULL,
                        service->settings.shows_host};
    if (task->catches_up) {
        site_games_enter(service->site_games, view.library);
    }
    if (task->run) {
        Microseconds start = clock_thread_time();
        task->run(task, &view);
        task->cost = clock_thread_time() - start;
    }
    g_async_queue_push(service->connections, view.library);
    service_post(service, task);
}

static void begin_task(TurnstileTicket *ticket) {
    LibraryTask *task = (LibraryTask *)((char *)ticket - offsetof(LibraryTask, ticket));
    LibraryService *service = task->service;
    task->catches_up =
        task->player.text[0] &&
        (service->is_starting || g_hash_table_contains(service->behind, task->player.text));
    g_thread_pool_push(service->threads, task, NULL);
}

void service_submit(LibraryService *service, LibraryTask *task, ShareName name) {
    task->service = service;
    task->ticket.pass = begin_task;
    if (turnstile_enter(service->turnstile, &task->ticket, name)) {
        begin_task(&task->ticket);
    } else {
        turnstile_advance(service->turnstile);
    }
}

void service_post(LibraryService *service, LibraryTask *task) {
    g_async_queue_push(service->done, task);
    service->settings.wake(service->settings.context);
}

void service_deliver(LibraryService *service) {
    for (LibraryTask *task; (task = g_async_queue_try_pop(service->done));) {
        if (task->ticket.account) {
            turnstile_leave(service->turnstile, &task->ticket, task->cost);
        }
        task->finish(task);
    }
    while (turnstile_advance(service->turnstile)) {
    }
}

static void begin_catch_up(LibraryService *service) {
    service->has_news = service->is_catching_up;
    if (!service->is_catching_up && service->threads) {
        service->is_catching_up = true;
        g_thread_pool_push(service->threads, &service->catch_up, NULL);
    }
}

static void finish_catch_up(LibraryTask *task) {
    LibraryService *service = (LibraryService *)task;
    service->is_catching_up = false;
    if (service->has_news) {
        begin_catch_up(service);
    } else {
        g_hash_table_remove_all(service->behind);
        service->is_starting = false;
    }
}

void service_note_finished(LibraryService *service, const GameRecord *record) {
    for (Color color = WHITE; color <= BLACK; color++) {
        g_hash_table_add(service->behind, g_strdup(record->players[color].text));
    }
    begin_catch_up(service);
}

bool service_is_busy(const LibraryService *service, const char *visitor) {
    return g_thread_pool_unprocessed(service->threads) >= MAX_LIBRARY_TASKS ||
           turnstile_waiting(service->turnstile, visitor) >= MAX_TASKS_IN_LINE;
}

const LibrarySettings *service_settings(const LibraryService *service) {
    return &service->settings;
}

static bool open_parts(LibraryService *service, Error *error) {
    const LibrarySettings *settings = &service->settings;
    for (int i = 0; i < LIBRARY_THREADS; i++) {
        Library *library = library_open(settings->path, LIBRARY_CREATE, error);
        if (!library) {
            return false;
        }
        g_async_queue_push(service->connections, library);
    }
    service->site_games = site_games_open(settings->database_path, settings->site_url, error);
    if (!service->site_games) {
        return false;
    }
    g_autoptr(GError) cause = NULL;
    service->threads = g_thread_pool_new(run_task, service, LIBRARY_THREADS, TRUE, &cause);
    return !cause || FAIL(error, "cannot start the library's threads: %s", cause->message);
}

static void close_connection(void *library) {
    library_close(library);
}

LibraryService *service_start(const LibrarySettings *settings, Error *error) {
    LibraryService *service = g_new(LibraryService, 1);
    *service =
        (LibraryService){{.finish = finish_catch_up, .catches_up = true},
                         *settings,
                         .connections = g_async_queue_new_full(close_connection),
                         .done = g_async_queue_new(),
                         .turnstile = turnstile_new(settings->crowding),
                         .behind = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .is_starting = true};
    if (!open_parts(service, error)) {
        service_stop(service);
        return NULL;
    }
    begin_catch_up(service);
    return service;
}

void service_stop(LibraryService *service) {
    if (service->threads) {
        turnstile_empty(service->turnstile);
        g_thread_pool_free(g_steal_pointer(&service->threads), FALSE, TRUE);
    }
    service_deliver(service);
    g_clear_pointer(&service->site_games, site_games_close);
    g_async_queue_unref(service->connections);
    g_async_queue_unref(service->done);
    turnstile_free(service->turnstile);
    g_hash_table_destroy(service->behind);
    g_free(service);
}
