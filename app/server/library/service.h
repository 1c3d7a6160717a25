// The threads that do the site's work in the library, each with a connection of its own, so that
// the network loop never waits for it. The functions here belong to the loop, unless noted.
#pragma once

#include "library/import.h"
#include "server/engines/turnstile.h"
#include "server/library/limits.h"
#include "server/store/games.h"

// What a visitor is told of a fault that the server's log describes.
#define LIBRARY_FAILURE "the library of games failed; the server's log has the cause"

typedef struct LibraryService LibraryService;

typedef struct LibrarySettings {
    const char *path;
    bool shows_host; // whether visitors see what the commands imported
    LibraryQuota quota;
    const char *database_path;
    const char *site_url;        // with which the links to the site's games begin
    void (*wake)(void *context); // called from any thread when service_deliver has work to do
    void *context;
    Crowding *crowding;
} LibrarySettings;

typedef struct LibraryTask {
    void (*run)(struct LibraryTask *task, const LibraryView *view); // on a library thread
    void (*finish)(struct LibraryTask *task); // then on the loop; it may free the task
    PlayerId player;                          // whose view it gets
    // The rest is the service's.
    bool catches_up; // whether finished games must be entered first
    TurnstileTicket ticket;
    LibraryService *service;
    Microseconds cost;
} LibraryTask;

// Opens the library, and begins to enter the site's finished games that are not in it yet.
LibraryService *service_start(const LibrarySettings *settings, Error *error);

// Waits for the tasks, and finishes them.
void service_stop(LibraryService *service);

const LibrarySettings *service_settings(const LibraryService *service);

// Whether so many tasks are waiting that this visitor's should be refused.
bool service_is_busy(const LibraryService *service, const char *visitor);

// The task's view has every game that its player has finished on the site.
void service_submit(LibraryService *service, LibraryTask *task, ShareName name);

// Has a task's `finish` run on the loop. Any thread may call this.
void service_post(LibraryService *service, LibraryTask *task);

// Finishes the tasks that are done, and begins those whose turn has come.
void service_deliver(LibraryService *service);

// Has a game entered for its players, once its end has been committed to the site's database.
void service_note_finished(LibraryService *service, const GameRecord *record);
