#include "io/lines.h"

#include "base/process.h"
#include "core/limits.h"

static bool refill(LineReader *reader, Error *error) {
    reader->next = reader->end = 0;
    char *buffer = reader->buffer;
    bool is_read =
        reader->has_ended ||
        (reader->feed ? reader->feed(reader->context, buffer, LINE_BUFFER_SIZE, &reader->end, error)
                      : process_read_input(buffer, LINE_BUFFER_SIZE, &reader->end, error));
    buffer[reader->end] = '\0';
    reader->has_ended = is_read && reader->end == 0;
    return is_read;
}

static void pass_line_feed(LineReader *reader) {
    if (reader->follows_return && reader->next < reader->end) {
        reader->next += reader->buffer[reader->next] == '\n';
        reader->follows_return = false;
    }
}

// Takes buffered bytes up to a break or a NUL, and returns whether that ended the line.
static bool take_run(LineReader *reader) {
    pass_line_feed(reader);
    const char *run = reader->buffer + reader->next;
    size_t length = strcspn(run, "\r\n");
    text_add_bytes(&reader->line, run, length);
    reader->next += length;
    if (reader->next == reader->end) {
        return false;
    }
    reader->next++;
    if (run[length] == '\0') {
        reader->has_met_nul = true;
        text_add_char(&reader->line, ' ');
        return false;
    }
    reader->follows_return = run[length] == '\r';
    pass_line_feed(reader);
    return true;
}

static LineStatus read_line(LineReader *reader, Error *error) {
    TextBuffer *line = &reader->line;
    text_clear(line);
    bool has_ended = false;
    while (!has_ended && line->length <= MAX_INPUT_LINE) {
        if (reader->next == reader->end && !refill(reader, error)) {
            return LINE_FAILED;
        }
        if (reader->end == 0) {
            reader->is_in_long_line = false;
            return line->length > 0 ? LINE_READ : LINE_END;
        }
        has_ended = take_run(reader);
        if (line->has_failed) {
            (void)FAIL_MEMORY(error);
            return LINE_FAILED;
        }
    }
    reader->is_in_long_line = !has_ended;
    return line->length > MAX_INPUT_LINE ? LINE_TOO_LONG : LINE_READ;
}

// A long line is refused at the limit, and its rest is passed over only if reading goes on.
LineStatus lines_next(LineReader *reader, Error *error) {
    while (reader->is_in_long_line) {
        if (read_line(reader, error) == LINE_FAILED) {
            return LINE_FAILED;
        }
    }
    LineStatus status = read_line(reader, error);
    if (status == LINE_TOO_LONG) {
        error_set(error, "a line is longer than %d MB", MAX_INPUT_LINE >> 20);
    }
    return status;
}
