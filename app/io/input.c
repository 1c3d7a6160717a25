#include "io/input.h"

#include <unistd.h>

#include "io/files.h"

bool input_check_encoding(const char *encoding, Error *error) {
    g_autofree char *nothing =
        encoding ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    return !encoding || nothing ||
           FAIL(error, "--encoding: iconv does not know \"%.40s\"", encoding);
}

bool input_open(Input *input, const char *path, const char *encoding, Error *error) {
    GError *cause = NULL;
    g_autoptr(GIOChannel) channel = strcmp(path, "-") == 0
                                        ? g_io_channel_unix_new(STDIN_FILENO)
                                        : g_io_channel_new_file(path, "r", &cause);
    if (!channel || g_io_channel_set_encoding(channel, encoding, &cause) != G_IO_STATUS_NORMAL) {
        return FAIL_WITH(error, cause);
    }
    // Without its buffer, a channel gives what has arrived, and does not wait for more.
    if (!encoding) {
        g_io_channel_set_buffered(channel, FALSE);
    }
    *input = (Input){g_steal_pointer(&channel)};
    return true;
}

void input_close(Input *input) {
    g_io_channel_unref(input->channel);
}

bool input_arrives(const Input *input, Microseconds patience) {
    GPollFD watched = {g_io_channel_unix_get_fd(input->channel), G_IO_IN};
    return g_poll(&watched, 1, (int)(patience / MILLISECOND)) > 0;
}

bool input_read(void *input, char *buffer, size_t capacity, size_t *count, Error *error) {
    const Input *from = input;
    // A pipe may keep us waiting, and its reader should not wait for the answers so far.
    fflush(stdout);
    *count = 0;
    for (bool has_arrived = false; from->stop && !has_arrived;) {
        has_arrived = input_arrives(from, 50 * MILLISECOND);
        if (stop_is_due(from->stop)) {
            return FAIL(error, "stopped");
        }
    }
    GError *cause = NULL;
    g_io_channel_read_chars(from->channel, buffer, capacity, count, &cause);
    return !cause || FAIL_WITH(error, cause);
}
