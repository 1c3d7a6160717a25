// The API over a WebSocket.
#pragma once

#include <libwebsockets.h>

#include "server/routes/site.h"

typedef struct Socket Socket;

Socket *socket_open(Site *site, struct lws *connection);

void socket_close(Socket *socket);

// Both return false to close the connection.
bool socket_receive(Socket *socket, const char *fragment, size_t length);
bool socket_write(Socket *socket);
