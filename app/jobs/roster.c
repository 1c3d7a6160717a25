#include "jobs/roster.h"

#include <stdio.h>

#include "base/numbers.h"
#include "io/diagnostics.h"
#include "jobs/link.h"

#define CALL_PERIOD (200 * MILLISECOND)

// Stands for all whose answers cannot be read.
static const Badge NAMELESS = {"(unknown)"};

static int count_refused(const Roster *roster) {
    int count = 0;
    for (int i = 0; i < roster->count; i++) {
        count += roster->members[i].presence == WORKER_REFUSED;
    }
    return count;
}

// An open call may be stuck with a frozen worker, but more likely waits for the first to come. So
// it is repeated ever more rarely. Refused workers answer too, and must not take every call.
int roster_take_due_calls(Roster *roster) {
    Microseconds now = clock_now();
    if (now < roster->next_call) {
        return 0;
    }
    roster->call_patience = roster->open_calls ? 2 * roster->call_patience : LONGEST_SILENCE;
    roster->next_call = now + roster->call_patience;
    roster->open_calls = 1 + count_refused(roster);
    return roster->open_calls;
}

void roster_forget_calls(Roster *roster) {
    roster->open_calls = 0;
    roster->next_call = 0;
}

void roster_refuse(Member *member, const Error *cause) {
    print_warning("refused worker %s: %s", member->badge.name, cause->message);
    member->presence = WORKER_REFUSED;
}

// Its own place, or else a free one. NULL if the roster is full.
static Member *place_for(Roster *roster, const Badge *badge) {
    Member *vacant = NULL;
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (strcmp(member->badge.name, badge->name) == 0) {
            return member;
        }
        vacant = !vacant && member->presence == WORKER_ABSENT ? member : vacant;
    }
    return vacant || roster->count == MAX_WORKERS ? vacant : &roster->members[roster->count++];
}

// Returns whether the worker is new.
static bool enlist(Roster *roster, const void *bytes, size_t size) {
    g_auto(Message) reply = {0};
    Badge badge;
    Error error;
    bool is_named =
        message_read(bytes, size, &reply, &error) && call_reply_read(&reply, &badge, &error);
    Member *member = place_for(roster, is_named ? &badge : &NAMELESS);
    if (!member || member->presence != WORKER_ABSENT) {
        return false;
    }
    *member = (Member){is_named ? badge : NAMELESS, WORKER_IDLE};
    if (is_named && message_check_reply(&reply, CALL_JOB, &error)) {
        fprintf(stderr, "Worker %s has joined.\n", badge.name);
    } else {
        roster_refuse(member, &error);
    }
    return true;
}

// Where there is one new worker, there may be more.
void roster_hear_answer(Roster *roster, const void *reply, size_t size) {
    bool is_new = reply && enlist(roster, reply, size);
    roster->open_calls = max_int(roster->open_calls - 1, 0);
    if (is_new || roster->open_calls == 0) {
        roster->next_call = min_int64(roster->next_call, clock_now() + (is_new ? 0 : CALL_PERIOD));
    }
}
