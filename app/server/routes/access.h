// Which requests the site accepts: by their Host and Origin, and by their rate.
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "base/error.h"
#include "server/engines/fair_share.h"

// The names under which the site answers. Refusing all others stops a foreign page from using a
// visitor's browser to reach it, also through DNS rebinding.
typedef struct Access {
    GPtrArray *urls; // to print; the loopback one first, if the site listens there
    char *share_url; // the beginning of links for other people, or NULL for the visitor's own
    GPtrArray *hosts;
    GPtrArray *origins; // besides loopback's
} Access;

// Checks --public-url, which may be NULL.
bool access_check_url(const char *public_url, Error *error);

// Whether a site with these settings can be reached from this machine alone. Both may be NULL.
bool access_is_loopback_only(const char *host, const char *public_url);

// `host` is NULL for loopback. `public_url` is NULL or has been checked.
Access access_of(const char *host, int port, const char *public_url);

void access_free(Access *access);

// Judges a request by its Host header, and its Origin header unless that is NULL.
bool access_allows(const Access *access, const char *host, const char *origin, Error *error);

// Names where a client is: its IPv4 address, or the first half of its IPv6 address. For a peer on
// loopback, that is the last address in `forwarded`, a proxy's X-Forwarded-For or NULL. Without one
// the name is empty, as anybody may be behind the proxy.
void access_network(const char *peer, const char *forwarded, char network[NETWORK_SIZE]);

// A client's token bucket, stored as the moment at which it will be full again. 0 is a full one.
typedef Microseconds RateLimit;

// Takes the tokens for a request of this size, or fails if there are too few.
bool rate_limit_spend(RateLimit *rate_limit, size_t bytes, Error *error);

// Gives back the tokens that a request's size took.
void rate_limit_refund(RateLimit *rate_limit, size_t bytes);

// Charges for the time that a request has taken, so that no client can keep the network loop for
// more than a tenth of the time.
static inline void rate_limit_charge(RateLimit *rate_limit, Microseconds start) {
    *rate_limit += 10 * (clock_now() - start);
}
