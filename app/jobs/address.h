#pragma once

#include "base/error.h"

enum { HOST_ROOM = 256 };

// Of a job server.
typedef struct Address {
    const char *text;
    char host[HOST_ROOM];
    int port;
} Address;

// Reads the value of --cluster, which must outlive the address. Fails also in a program that was
// built without Gearman.
bool address_read(const char *text, Address *address, Error *error);
