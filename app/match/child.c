#include "match/child.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/numbers.h"
#include "core/limits.h"

#define TIME_TO_EXIT (200 * MILLISECOND)
#define TIME_BETWEEN_LOOKS (50 * MILLISECOND) // at the stop

struct Child {
    GPid pid;
    int input;
    int output;
    const Stop *stop;
    GString *queue;
    bool is_in_long_line;
    size_t taken; // of the bytes heard
    size_t heard;
    char buffer[MAX_ENGINE_LINE];
};

// In a group of its own, the child misses our Ctrl-C and can be killed along with its children.
static void detach(void *unused) {
    (void)unused;
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

Child *child_start(char **arguments, const Stop *stop, Error *error) {
    g_autofree Child *child = g_new0(Child, 1);
    GError *cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, arguments, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, NULL,
                                  &child->pid, &child->input, &child->output, NULL, &cause)) {
        error_set(error, "cannot run it: %s", cause->message);
        g_error_free(cause);
        return NULL;
    }
    g_unix_set_fd_nonblocking(child->input, TRUE, NULL);
    g_unix_set_fd_nonblocking(child->output, TRUE, NULL);
    child->stop = stop;
    child->queue = g_string_new("");
    return g_steal_pointer(&child);
}

void child_send(Child *child, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(child->queue, format, arguments);
    va_end(arguments);
}

static bool may_retry(void) {
    return errno == EAGAIN || errno == EINTR;
}

static bool deliver(Child *child) {
    GString *queue = child->queue;
    ssize_t count = queue->len > 0 ? write(child->input, queue->str, queue->len) : 0;
    g_string_erase(queue, 0, max_int64(count, 0));
    return count >= 0 || may_retry();
}

static bool listen_once(Child *child) {
    child->heard -= child->taken;
    memmove(child->buffer, child->buffer + child->taken, child->heard);
    child->taken = 0;
    if (child->heard == MAX_ENGINE_LINE) {
        child->heard = 0;
        child->is_in_long_line = true;
    }
    ssize_t count =
        read(child->output, child->buffer + child->heard, MAX_ENGINE_LINE - child->heard);
    child->heard += (size_t)max_int64(count, 0);
    return count > 0 || (count < 0 && may_retry());
}

static const char *take_line(Child *child) {
    for (;;) {
        char *line = child->buffer + child->taken;
        char *end = memchr(line, '\n', child->heard - child->taken);
        if (!end) {
            return NULL;
        }
        *end = '\0';
        child->taken = (size_t)(end + 1 - child->buffer);
        bool is_wanted = !child->is_in_long_line && child->queue->len == 0;
        child->is_in_long_line = false;
        if (is_wanted) {
            return g_strchomp(line);
        }
    }
}

static void await_pipes(const Child *child, Microseconds duration) {
    struct pollfd pipes[] = {{child->output, POLLIN}, {child->input, POLLOUT}};
    poll(pipes, child->queue->len > 0 ? 2 : 1, (int)((duration + MILLISECOND - 1) / MILLISECOND));
}

ChildStatus child_read_line(Child *child, Microseconds deadline, const char **line) {
    for (;;) {
        if (!deliver(child)) {
            return CHILD_GONE;
        }
        *line = take_line(child);
        if (*line) {
            return CHILD_SPOKE;
        }
        if (stop_is_due(child->stop)) {
            return CHILD_INTERRUPTED;
        }
        Microseconds time_left = deadline - clock_now();
        if (time_left <= 0) {
            return CHILD_SILENT;
        }
        await_pipes(child, min_int64(time_left, TIME_BETWEEN_LOOKS));
        if (!listen_once(child)) {
            return CHILD_GONE;
        }
    }
}

void child_end(Child *child) {
    if (!child) {
        return;
    }
    deliver(child);
    close(child->input);
    struct pollfd hang_up = {.fd = child->output};
    poll(&hang_up, 1, TIME_TO_EXIT / MILLISECOND);
    // Until the child is reaped, its number cannot pass to a stranger.
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    close(child->output);
    g_string_free(child->queue, TRUE);
    g_free(child);
}
