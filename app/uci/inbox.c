#include "uci/inbox.h"

#include "base/words.h"
#include "core/limits.h"
#include "uci/reply.h"

bool inbox_open(Inbox *inbox, Error *error) {
    *inbox = (Inbox){lines_open("-", NULL, error)};
    return inbox->reader != NULL;
}

void inbox_close(Inbox *inbox) {
    g_queue_clear_full(&inbox->waiting, g_free);
    lines_close(inbox->reader);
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

static bool read_line(Inbox *inbox, GString *line) {
    Error error;
    LineStatus status = inbox->has_ended ? LINE_END : lines_next(inbox->reader, line, &error);
    if (status == LINE_TOO_LONG) {
        uci_reply_error(&error);
        // It can only have been a position, and the one before it must not be searched instead.
        g_string_assign(line, "position");
    }
    inbox->has_ended = status == LINE_END || status == LINE_FAILED;
    return !inbox->has_ended;
}

bool inbox_next(Inbox *inbox, GString *line) {
    g_autofree char *kept = g_queue_pop_head(&inbox->waiting);
    if (!kept) {
        return read_line(inbox, line);
    }
    inbox->waiting_bytes -= size_in_queue(kept);
    inbox->waiting_stops -= stops_search(kept);
    g_string_assign(line, kept);
    return true;
}

static void keep(Inbox *inbox, const char *line) {
    g_queue_push_tail(&inbox->waiting, g_strdup(line));
    inbox->waiting_bytes += size_in_queue(line);
    inbox->waiting_stops += stops_search(line);
}

bool inbox_read_ahead(Inbox *inbox, Microseconds patience) {
    g_autoptr(GString) line = g_string_new("");
    if (inbox->has_ended || inbox->waiting_bytes > MAX_INPUT_LINE) {
        g_usleep((gulong)patience);
    } else if (lines_arrive(inbox->reader, patience) && read_line(inbox, line)) {
        if (is_command(line->str, "isready")) {
            uci_reply("readyok");
        } else {
            keep(inbox, line->str);
        }
    }
    return inbox->waiting_stops > 0;
}
