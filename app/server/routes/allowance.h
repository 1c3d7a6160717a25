// Limits the rate of requests with a token bucket.
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "base/numbers.h"
#include "core/limits.h"

// The moment at which a client will have paid for all its requests. 0 is a full allowance.
typedef Microseconds Allowance;

static inline bool allowance_spend(Allowance *allowance, size_t bytes, Error *error) {
    const Microseconds price = SECOND / REQUESTS_PER_SECOND;
    Microseconds now = clock_now();
    Allowance paid_at =
        max_int64(*allowance, now) + price * (Microseconds)(1 + bytes / REQUEST_UNIT);
    if (paid_at - now > REQUEST_BURST * price) {
        return FAIL(error, "too many requests: the limit is %d a second", REQUESTS_PER_SECOND);
    }
    *allowance = paid_at;
    return true;
}

// Charges for the time that a request has taken, so that no client can keep the network loop for
// more than a tenth of the time.
static inline void allowance_charge(Allowance *allowance, Microseconds start) {
    *allowance += 10 * (clock_now() - start);
}
