// The names under which the site answers. Refusing all others stops a foreign page from using a
// visitor's browser to reach it, also through DNS rebinding.
#pragma once

#include <glib.h>

#include "base/error.h"

typedef struct Access {
    GPtrArray *urls; // to print; the loopback one first, if the site listens there
    char *share_url; // the beginning of links for other people, or NULL for the visitor's own
    GPtrArray *hosts;
    GPtrArray *origins; // besides loopback's
} Access;

// Checks --public-url, which may be NULL.
bool access_check_url(const char *public_url, Error *error);

// `host` is NULL for loopback. `public_url` is NULL or has been checked.
Access access_of(const char *host, int port, const char *public_url);

void access_free(Access *access);

// Judges a request by its Host header, and its Origin header unless that is NULL.
bool access_allows(const Access *access, const char *host, const char *origin, Error *error);
