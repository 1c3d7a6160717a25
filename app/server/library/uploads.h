// Imports of PGN that visitors send in pieces. Each has a thread, which reads the pieces as one
// file. A piece is acknowledged when the thread takes it, and that is the flow control. The
// functions here belong to the network loop.
#pragma once

#include <jansson.h>

#include "game/pgn_reader.h"
#include "server/library/service.h"

typedef struct Uploads Uploads;
typedef struct Upload Upload;

Uploads *uploads_new(LibraryService *service);

// Ends every upload, and keeps the games that were read.
void uploads_free(Uploads *uploads);

typedef struct UploadFormat {
    int compression;      // as for input_open_feed
    const char *encoding; // or NULL
    const Rules *rules;   // of games without a Variant tag, or NULL
    Language language;
} UploadFormat;

// Returns the new upload's id, or NULL if there are too many.
const char *upload_begin(Uploads *uploads, const PlayerId *player, const UploadFormat *format,
                         Error *error);

// NULL if the player has no such upload.
Upload *upload_find(Uploads *uploads, const PlayerId *player, const char *id);

// A request that awaits an upload's report. Its task is posted once `report` has been set.
typedef struct UploadWaiter {
    LibraryTask task;
    json_t *report;
} UploadWaiter;

// False while a piece waits for the thread, or the end does.
bool upload_has_room(Upload *upload);

// The waiter is answered when the thread takes the piece, or has failed.
void upload_add(Upload *upload, GBytes *piece, UploadWaiter *waiter);

// With both, the waiter is answered when all that was read is stored. A cancelled upload drops the
// text that it has not yet read.
void upload_end(Upload *upload, UploadWaiter *waiter);
void upload_cancel(Upload *upload, UploadWaiter *waiter);
