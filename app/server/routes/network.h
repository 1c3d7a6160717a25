// The network loop: libwebsockets, and the way from its callbacks to the routes.
#pragma once

#include "server/routes/site.h"

typedef struct Network Network;

// Takes over the listening socket. `site` must be complete before network_run.
Network *network_open(Site *site, int listener, Error *error);

// Serves until the stop is requested.
void network_run(Network *network, const Stop *stop);

// Makes the loop of the Network `context` deliver the engines' news. Any thread may call it.
void network_wake(void *context);

// Closes every connection.
void network_close(Network *network);
