#include "io/interrupt.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static Stop *_Atomic target;
static const char *_Atomic exit_message;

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

// A signal that is ignored, as SIGHUP is under nohup, stays so.
static void catch_unless_ignored(int signal_number, void (*handler)(int)) {
    struct sigaction old;
    if (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        sigaction(signal_number, &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void termination_stops(void) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = request_stop}, NULL);
    catch_unless_ignored(SIGHUP, request_stop);
}

void broken_pipe_stops(void) {
    catch_unless_ignored(SIGPIPE, request_stop);
}

static void exit_with_message(int signal_number) {
    (void)signal_number;
    const char *line = exit_message;
    (void)!write(STDERR_FILENO, line, strlen(line));
    _exit(EXIT_FAILURE);
}

void interrupt_ends_with(const char *line, Microseconds time) {
    exit_message = line;
    struct sigaction action = {.sa_handler = exit_with_message};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    catch_unless_ignored(SIGHUP, exit_with_message);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {time / SECOND, time % SECOND}}, NULL);
}
