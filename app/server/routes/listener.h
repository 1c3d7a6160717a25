// The listening socket. It is opened here, and not by libwebsockets, to say why that fails.
#pragma once

#include "base/error.h"

// Returns a descriptor, or -1. A `*port` of 0 becomes the one that the system chose.
int listener_open(const char *host, int *port, Error *error);

// Returns the descriptor of a waiting connection, or -1.
int listener_accept(int listener);

// Raises the limit on open files as far as is useful, and returns the connections that it allows.
int listener_capacity(void);
