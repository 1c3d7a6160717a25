#include "match/fault.h"

#include <glib.h>

static const struct {
    const char *name;
    const char *termination;
} WORDINGS[] = {
    [FAULT_CRASH] = {"crash", "abandoned"},
    [FAULT_HANG] = {"hang", "stalled connection"},
    [FAULT_OVERRUN] = {"overrun", "time forfeit"},
    [FAULT_ILLEGAL_MOVE] = {"illegal-move", "rules infraction"},
    [NO_FAULT] = {NULL, "normal"},
};

const char *fault_name(Fault fault) {
    return WORDINGS[fault].name;
}

const char *fault_termination(Fault fault) {
    return WORDINGS[fault].termination;
}

Fault fault_of_termination(const char *termination) {
    Fault fault = 0;
    while (fault != NO_FAULT && g_strcmp0(termination, WORDINGS[fault].termination) != 0) {
        fault++;
    }
    return fault;
}
