// Reviews the library's games in the background, on threads of the lowest priority. The queue is a
// table of the library, so it outlasts the server. Keys take turns, a game each.
#pragma once

#include "library/reviews.h"
#include "server/engines/site_tables.h"

typedef struct ReviewQueue ReviewQueue;

// `means.stop` and `means.tablebase` are not used. NULL is an error.
ReviewQueue *review_queue_start(const char *library_path, ReviewMeans means, SiteTables *tables,
                                int threads, Pacer *pacer, Error *error);

// Breaks off the reviews under way, which stay in the queue. NULL is allowed.
void review_queue_stop(ReviewQueue *queue);

// These belong to a thread that may wait for the library, and concern the view's owner.

// Replaces the owner's games in the queue with these ids.
bool review_queue_set(ReviewQueue *queue, const LibraryView *view, const GArray *ids, Error *error);

bool review_queue_length(const LibraryView *view, int64_t *length, Error *error);
