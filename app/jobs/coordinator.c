#include "jobs/coordinator.h"

#include <stdio.h>

#include "jobs/link.h"
#include "jobs/outage.h"
#include "jobs/roster.h"
#include "losing/tablebase/index.h"

#define QUIET_WAIT (2 * SECOND)

// A job's ticket is a serial number and its worker's. It is never used again, so a late reply to a
// job that was taken back is not counted.
enum { CALL_TICKET = 0 };

struct Coordinator {
    Address address;
    Outage outage;
    Sender *sender; // NULL while there is no connection
    const Employer *employer;
    Roster roster;
    uint64_t sent_jobs;
    uint64_t done_jobs;
    Microseconds next_notice; // that there are no workers
    bool has_failed;          // while it checked a reply
    Error failure;
};

bool coordinator_open(const char *address, Coordinator **coordinator, Error *error) {
    Address read;
    *coordinator = NULL;
    if (address && address_read(address, &read, error)) {
        *coordinator = g_new0(Coordinator, 1);
        (*coordinator)->address = read;
        (*coordinator)->outage.address = &(*coordinator)->address;
    }
    return *coordinator || !address;
}

void coordinator_close(Coordinator *coordinator) {
    if (coordinator && coordinator->sender) {
        LINK->sender_close(coordinator->sender);
    }
    g_free(coordinator);
}

uint64_t coordinator_jobs(const Coordinator *coordinator) {
    return coordinator->done_jobs;
}

void coordinator_add_json(const Coordinator *coordinator, json_t *answer) {
    if (coordinator) {
        json_object_set_new(answer, "remote_jobs",
                            json_integer((json_int_t)coordinator->done_jobs));
    }
}

static Member *holder_of(Coordinator *coordinator, uint64_t ticket) {
    Member *member = &coordinator->roster.members[ticket % MAX_WORKERS];
    return member->presence == WORKER_BUSY && member->ticket == ticket ? member : NULL;
}

static int number_of(const Coordinator *coordinator, const Member *member) {
    return (int)(member - coordinator->roster.members);
}

static void take_back(Coordinator *coordinator, Member *member, Presence presence) {
    coordinator->employer->cancel(coordinator->employer->context, number_of(coordinator, member));
    member->presence = presence;
}

static void lose(Coordinator *coordinator, Member *member) {
    fprintf(stderr, "Worker %s has gone, and its job goes to another.\n", member->badge.name);
    take_back(coordinator, member, WORKER_ABSENT);
}

// A check can also fail for lack of memory, or on a table that cannot be read, which the error then
// names. It quotes no text of a worker's, so none can pass a forgery off as that.
static bool is_own_fault(const Error *error) {
    Error lack;
    (void)FAIL_MEMORY(&lack);
    return g_str_has_suffix(error->message, lack.message) ||
           strstr(error->message, TABLE_SUFFIX ": ");
}

static void take_reply(Coordinator *coordinator, Member *member, const void *bytes, size_t size) {
    const Employer *employer = coordinator->employer;
    g_auto(Message) reply = {0};
    Error error;
    bool is_read = message_read(bytes, size, &reply, &error) &&
                   message_check_reply(&reply, employer->kind, &error);
    if (is_read &&
        employer->accept(employer->context, number_of(coordinator, member), &reply, &error)) {
        member->presence = WORKER_IDLE;
        coordinator->done_jobs++;
    } else if (is_read && is_own_fault(&error)) {
        take_back(coordinator, member, WORKER_IDLE);
        coordinator->has_failed = true;
        coordinator->failure = error;
    } else {
        take_back(coordinator, member, WORKER_REFUSED);
        roster_refuse(member, &error);
    }
}

static void on_end(void *context, uint64_t ticket, const void *reply, size_t size) {
    Coordinator *coordinator = context;
    Member *member = holder_of(coordinator, ticket);
    if (ticket == CALL_TICKET) {
        roster_hear_answer(&coordinator->roster, reply, size);
    } else if (member && reply) {
        take_reply(coordinator, member, reply, size);
    } else if (member) {
        lose(coordinator, member);
    }
}

static void on_pulse(void *coordinator, uint64_t ticket) {
    Member *member = holder_of(coordinator, ticket);
    if (member) {
        member->heard = clock_now();
    }
}

static void hand_out_jobs(Coordinator *coordinator) {
    const Employer *employer = coordinator->employer;
    Roster *roster = &coordinator->roster;
    for (int i = 0; i < roster->count; i++) {
        Member *member = &roster->members[i];
        if (member->presence != WORKER_IDLE) {
            continue;
        }
        GByteArray *job = employer->assign(employer->context, i, member->badge.threads);
        if (!job) {
            break;
        }
        uint64_t ticket = ++coordinator->sent_jobs * MAX_WORKERS + (uint64_t)i;
        *member = (Member){member->badge, WORKER_BUSY, ticket, clock_now()};
        g_autofree char *queue = badge_queue(&member->badge);
        LINK->send(coordinator->sender, queue, job, ticket);
    }
    for (int calls = roster_take_due_calls(roster); calls > 0; calls--) {
        LINK->send(coordinator->sender, COMMON_QUEUE, call_job_write(), CALL_TICKET);
    }
}

// Silence counts only up to `polled`, as the coordinator itself may have been busy since.
static void look_for_missing(Coordinator *coordinator, Microseconds polled) {
    Roster *roster = &coordinator->roster;
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (member->presence == WORKER_BUSY && polled - member->heard > LONGEST_SILENCE) {
            lose(coordinator, member);
        }
        if (member->presence == WORKER_BUSY || member->presence == WORKER_IDLE) {
            coordinator->next_notice = polled + QUIET_WAIT;
        }
    }
    if (polled >= coordinator->next_notice) {
        fprintf(stderr, "Waiting for workers. Start some with: tremolo worker --cluster %s\n",
                coordinator->address.text);
        coordinator->next_notice = NEVER;
    }
}

void coordinator_recall(Coordinator *coordinator, const Employer *employer) {
    coordinator->employer = employer;
    Roster *roster = &coordinator->roster;
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (member->presence == WORKER_BUSY) {
            take_back(coordinator, member, WORKER_ABSENT);
        } else if (member->presence == WORKER_IDLE) {
            member->presence = WORKER_ABSENT;
        }
    }
}

static bool connect_again(Coordinator *coordinator, Error *error) {
    if (!outage_allows_try(&coordinator->outage)) {
        return true;
    }
    Listener listener = {on_pulse, on_end, coordinator};
    coordinator->sender = LINK->sender_open(&coordinator->address, listener, error);
    if (!coordinator->sender) {
        return outage_bear(&coordinator->outage, error);
    }
    outage_end(&coordinator->outage);
    roster_forget_calls(&coordinator->roster);
    coordinator->next_notice = clock_now() + QUIET_WAIT;
    return true;
}

bool coordinator_step(Coordinator *coordinator, const Employer *employer, Error *error) {
    if (!coordinator->sender) {
        return connect_again(coordinator, error);
    }
    coordinator->employer = employer;
    hand_out_jobs(coordinator);
    Microseconds polled = clock_now();
    bool is_connected = LINK->sender_poll(coordinator->sender, error);
    if (coordinator->has_failed) {
        return FAIL(error, "cannot check a worker's reply: %s", coordinator->failure.message);
    }
    if (is_connected) {
        look_for_missing(coordinator, polled);
        return true;
    }
    // The server's queues are in its memory, so every job may be gone.
    LINK->sender_close(g_steal_pointer(&coordinator->sender));
    coordinator_recall(coordinator, employer);
    return outage_bear(&coordinator->outage, error);
}
