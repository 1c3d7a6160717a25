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
#define POLL_INTERVAL (50 * MILLISECOND) // between checks of the stop

struct Child {
    GPid pid;
    int input;
    int output;
    const Stop *stop;
    GString *queue;
    bool is_in_long_line;
    size_t taken; // bytes of the buffer that have been returned as lines
    size_t filled;
    char buffer[MAX_ENGINE_LINE];
};

// In its own process group, the child misses our Ctrl-C and can be killed with its children.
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

static bool write_queue(Child *child) {
    GString *queue = child->queue;
    ssize_t count = queue->len > 0 ? write(child->input, queue->str, queue->len) : 0;
    g_string_erase(queue, 0, max_int64(count, 0));
    return count >= 0 || may_retry();
}

static bool read_once(Child *child) {
    child->filled -= child->taken;
    memmove(child->buffer, child->buffer + child->taken, child->filled);
    child->taken = 0;
    if (child->filled == MAX_ENGINE_LINE) {
        child->filled = 0;
        child->is_in_long_line = true;
    }
    ssize_t count =
        read(child->output, child->buffer + child->filled, MAX_ENGINE_LINE - child->filled);
    child->filled += (size_t)max_int64(count, 0);
    return count > 0 || (count < 0 && may_retry());
}

static const char *take_line(Child *child) {
    for (;;) {
        char *line = child->buffer + child->taken;
        char *end = memchr(line, '\n', child->filled - child->taken);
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
        if (!write_queue(child)) {
            return CHILD_EXITED;
        }
        *line = take_line(child);
        if (*line) {
            return CHILD_LINE;
        }
        if (stop_is_due(child->stop)) {
            return CHILD_INTERRUPTED;
        }
        Microseconds time_left = deadline - clock_now();
        if (time_left <= 0) {
            return CHILD_TIMEOUT;
        }
        await_pipes(child, min_int64(time_left, POLL_INTERVAL));
        if (!read_once(child)) {
            return CHILD_EXITED;
        }
    }
}

void child_end(Child *child) {
    if (!child) {
        return;
    }
    write_queue(child);
    close(child->input);
    struct pollfd hang_up = {.fd = child->output};
    poll(&hang_up, 1, TIME_TO_EXIT / MILLISECOND);
    // Until the child is reaped, its process id cannot be reused.
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    close(child->output);
    g_string_free(child->queue, TRUE);
    g_free(child);
}
