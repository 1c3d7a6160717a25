#include "io/interrupt.h"

#include <signal.h>
#include <stddef.h>

static Stop *_Atomic target;

static void request_stop(int signal_number) {
    (void)signal_number;
    Stop *stop = target;
    if (stop) {
        stop->requested = true;
    }
}

void interrupt_stops(Stop *stop) {
    target = stop;
    struct sigaction action = {.sa_handler = stop ? request_stop : SIG_DFL, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

void termination_stops(void) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = request_stop}, NULL);
}
