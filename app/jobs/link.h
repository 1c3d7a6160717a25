// All that the cluster needs of Gearman. After an error a connection is of no more use.
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "jobs/address.h"

// A job that shows no sign of life for so long is lost, and so is a server that does not answer.
#define LONGEST_SILENCE (5 * SECOND)

// What becomes of the jobs that a coordinator has sent, by their tickets.
typedef struct Listener {
    void (*on_pulse)(void *context, uint64_t ticket);
    // `reply` is NULL if the job came to nothing.
    void (*on_end)(void *context, uint64_t ticket, const void *reply, size_t size);
    void *context;
} Listener;

// A job in a worker's hands.
typedef struct Delivery {
    const void *bytes;
    size_t size;
    bool (*pulse)(void *handle); // tells the coordinator that it is in work; false if that fails
    void *handle;
} Delivery;

typedef struct Servant {
    const char *queues[2]; // the first has priority
    // Returns the reply, or NULL to give the job up.
    GByteArray *(*serve)(void *context, const Delivery *job);
    void *context;
} Servant;

typedef struct Sender Sender;
typedef struct Receiver Receiver;

// Each `poll` waits for at most a moment, and makes the calls that are due.
typedef struct Link {
    Sender *(*sender_open)(const Address *address, Listener listener, Error *error);
    // It takes the job over. A failure shows in the next poll.
    void (*send)(Sender *sender, const char *queue, GByteArray *job, uint64_t ticket);
    bool (*sender_poll)(Sender *sender, Error *error);
    void (*sender_close)(Sender *sender);

    Receiver *(*receiver_open)(const Address *address, Servant servant, Error *error);
    bool (*receiver_poll)(Receiver *receiver, Error *error);
    void (*receiver_close)(Receiver *receiver);
} Link;

// NULL in a program that was built without Gearman.
extern const Link *const LINK;
