// Shares out work that cannot be sliced: that of the network loop, or of the library's threads. A
// visitor who has lately used little passes at once. The others stand in line and pass in rotation,
// so a light request never waits behind a row of heavy ones. A fresh key has used nothing, so the
// heavy requests that pass at once also count against their network.
//
// A turnstile belongs to the network loop's thread.
#pragma once

#include "server/engines/crowding.h"
#include "server/engines/fair_share.h"

typedef struct Turnstile Turnstile;

// A request's place at a turnstile.
typedef struct TurnstileTicket {
    void (*pass)(struct TurnstileTicket *ticket); // begins the work of one that has stood in line
    size_t bytes; // of the request; a large one stands in line whoever sends it
    // The turnstile's own. The caller zeroes them.
    struct TurnstileAccount *account; // NULL before it enters, and once it has left
    struct TurnstileAccount *network; // or NULL
    bool is_from_line;
} TurnstileTicket;

Turnstile *turnstile_new(Crowding *crowding);

// Every ticket must have left, or have been cancelled.
void turnstile_free(Turnstile *turnstile);

// Returns whether the work may begin now. If not, the ticket stands in line.
bool turnstile_enter(Turnstile *turnstile, TurnstileTicket *ticket, ShareName name);

// Ends work that took so much processor time.
void turnstile_leave(Turnstile *turnstile, TurnstileTicket *ticket, Microseconds cost);

// Takes a ticket out of the line, if it has entered. Its work must not have begun.
void turnstile_cancel(Turnstile *turnstile, TurnstileTicket *ticket);

// Lets the next ticket in line pass, if one may, and returns whether one did.
bool turnstile_advance(Turnstile *turnstile);

// Lets all pass.
void turnstile_empty(Turnstile *turnstile);

// How many of a visitor's tickets stand in line.
int turnstile_waiting(const Turnstile *turnstile, const char *visitor);
