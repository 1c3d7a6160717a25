// The network loop: libwebsockets, and the way from its callbacks to the routes.
#pragma once

#include "server/routes/site.h"

typedef struct Loop Loop;

// Takes over the listening socket. `site` must be complete before loop_run.
Loop *loop_open(Site *site, int listener, Error *error);

// Serves until the stop is requested.
void loop_run(Loop *loop, const Stop *stop);

// Makes the Loop `context` deliver the engines' news. Any thread may call it.
void loop_wake(void *context);

// Closes every connection.
void loop_close(Loop *loop);
