// The limits of the site's library. docs/formats.md states them.
#pragma once

#include "core/limits.h"

enum {
    USUAL_KEY_QUOTA_MB = 100,  // on a site that other machines can reach
    KEY_QUOTAS_IN_ALL = 20,    // all keys together get so many times the quota of one
    TEXT_PER_QUOTA = 5,        // one import reads at most so many times the quota, decompressed
    MAX_UPLOADS = 16,          // under way at once
    MAX_UPLOADS_OF_KEY = 2,    // a further one ends the oldest
    MAX_UPLOAD_PAUSE = 300,    // seconds between two pieces
    MAX_LISTED_REFUSALS = 100, // of one import
    MAX_LIBRARY_TASKS = 1024,  // that wait for a thread
    MAX_TASKS_IN_LINE = REQUEST_BURST,   // of one visitor
    MAX_AWAITED_REPLIES = REQUEST_BURST, // of one socket
    MAX_TASK_CHECKING_SECONDS = 3,       // as MAX_CHECKING_SECONDS, on these threads
    MAX_LISTED_GAMES = 200,              // in one reply
    MAX_LISTED_PLAYERS = 20,
    MAX_REMOVED_IDS = 1000,      // in one call
    MAX_QUEUED_REVIEWS = 5000,   // of one key, on a site that other machines can reach
    MAX_REVIEW_THREADS = 4,      // on a loopback-only site; any other has one
    EXPORT_PAGE_BYTES = 1 << 18, // a page ends with the game that passes this
    EXPORT_PAGE_GAMES = 1000,
};
