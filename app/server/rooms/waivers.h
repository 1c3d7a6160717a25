// The waiver of the ten-series draw can take seconds, so the network loop never searches for it. It
// recalls the answer, or else has an engine's thread search while the request waits, unchanged and
// unacknowledged. The request is then made again, and finds the answer.
#pragma once

#include "rules/series/legality.h"
#include "server/rooms/registry.h"

// A request that waits for a search.
typedef struct WaiverWaiter {
    // Called once. `failure` is NULL if the answer can now be recalled.
    void (*resume)(struct WaiverWaiter *waiter, const Error *failure);
} WaiverWaiter;

// Whether the line ends in a ten-series draw that is waived. It is unknown if that takes a search.
Tristate waiver_recall(const GameRegistry *registry, const History *line);

// Begins that search for a visitor, or returns NULL.
WaiverSearch *waiver_begin(GameRegistry *registry, const History *line, ShareName name,
                           Error *error);

// The same for a line that ends in a turn of this game, which is held until the search ends: its
// clock stands, and its players' requests must wait too.
WaiverSearch *waiver_begin_in_game(Room *room, const History *line, Error *error);

// Waiters resume in the order of their arrival.
void waiver_await(WaiverSearch *search, WaiverWaiter *waiter);

// Ends a search for which nobody waits.
void waiver_cancel_if_unwanted(WaiverSearch *search);

// Ends every search with a failure. It comes before registry_close.
void waivers_cancel_all(GameRegistry *registry);
