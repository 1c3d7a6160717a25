#include "uci/client.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/words.h"
#include "core/limits.h"

void uci_reply(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stdout);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    funlockfile(stdout);
    va_end(arguments);
}

void uci_reply_error(const Error *error) {
    uci_reply("info string error: %s", error->message);
}

bool command_queue_open(CommandQueue *commands, Error *error) {
    *commands = (CommandQueue){lines_open("-", NULL, error)};
    return commands->reader != NULL;
}

void command_queue_close(CommandQueue *commands) {
    g_queue_clear_full(&commands->waiting, g_free);
    lines_close(commands->reader);
}

static bool is_command(const char *line, const char *name) {
    return word_is(word_next(&line, ""), name);
}

static bool stops_search(const char *line) {
    return is_command(line, "stop") || is_command(line, "quit");
}

static size_t size_in_queue(const char *line) {
    return sizeof(GList) + strlen(line);
}

static bool read_line(CommandQueue *commands, GString *line) {
    Error error;
    LineStatus status = commands->has_ended ? LINE_END : lines_next(commands->reader, line, &error);
    if (status == LINE_TOO_LONG) {
        uci_reply_error(&error);
        // Only "position" can be this long. An empty one makes the next "go" fail, which is better
        // than searching the previous position.
        g_string_assign(line, "position");
    }
    commands->has_ended = status == LINE_END || status == LINE_FAILED;
    return !commands->has_ended;
}

bool command_queue_next(CommandQueue *commands, GString *line) {
    g_autofree char *kept = g_queue_pop_head(&commands->waiting);
    if (!kept) {
        return read_line(commands, line);
    }
    commands->waiting_bytes -= size_in_queue(kept);
    commands->waiting_stops -= stops_search(kept);
    g_string_assign(line, kept);
    return true;
}

static void enqueue(CommandQueue *commands, const char *line) {
    g_queue_push_tail(&commands->waiting, g_strdup(line));
    commands->waiting_bytes += size_in_queue(line);
    commands->waiting_stops += stops_search(line);
}

bool command_queue_read_ahead(CommandQueue *commands, Microseconds timeout) {
    g_autoptr(GString) line = g_string_new("");
    if (commands->has_ended || commands->waiting_bytes > MAX_INPUT_LINE) {
        g_usleep((gulong)timeout);
    } else if (lines_arrive(commands->reader, timeout) && read_line(commands, line)) {
        if (is_command(line->str, "isready")) {
            uci_reply("readyok");
        } else {
            enqueue(commands, line->str);
        }
    }
    return commands->waiting_stops > 0;
}
