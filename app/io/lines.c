#include "io/lines.h"

#include "base/words.h"
#include "core/limits.h"

enum { BUFFER_SIZE = 1 << 16 };

struct LineReader {
    Input input;
    size_t next;
    size_t end;
    bool follows_return; // so that a line feed belongs to the last line
    bool is_in_long_line;
    bool has_met_nul;
    char buffer[BUFFER_SIZE + 1];
};

LineReader *lines_open(const char *path, const char *encoding, Error *error) {
    g_autofree LineReader *reader = g_new0(LineReader, 1);
    if (!input_open(&reader->input, path, encoding, error)) {
        return NULL;
    }
    reader->input.is_interactive = true;
    return g_steal_pointer(&reader);
}

void lines_close(LineReader *reader) {
    input_close(&reader->input);
    g_free(reader);
}

static bool refill(LineReader *reader, Error *error) {
    reader->next = 0;
    bool is_read = input_read(&reader->input, reader->buffer, BUFFER_SIZE, &reader->end, error);
    reader->buffer[reader->end] = '\0';
    return is_read;
}

static void pass_line_feed(LineReader *reader) {
    if (reader->follows_return && reader->next < reader->end) {
        reader->next += reader->buffer[reader->next] == '\n';
        reader->follows_return = false;
    }
}

// Takes buffered bytes up to a break or a NUL, and returns whether that ended the line.
static bool take_run(LineReader *reader, GString *line) {
    pass_line_feed(reader);
    const char *run = reader->buffer + reader->next;
    size_t length = strcspn(run, "\r\n");
    g_string_append_len(line, run, (gssize)length);
    reader->next += length;
    if (reader->next == reader->end) {
        return false;
    }
    reader->next++;
    if (run[length] == '\0') {
        reader->has_met_nul = true;
        g_string_append_c(line, ' ');
        return false;
    }
    reader->follows_return = run[length] == '\r';
    pass_line_feed(reader);
    return true;
}

static LineStatus read_line(LineReader *reader, GString *line, Error *error) {
    g_string_truncate(line, 0);
    bool has_ended = false;
    while (!has_ended && line->len <= MAX_INPUT_LINE) {
        if (reader->next == reader->end && !refill(reader, error)) {
            return LINE_FAILED;
        }
        if (reader->end == 0) {
            reader->is_in_long_line = false;
            return line->len > 0 ? LINE_READ : LINE_END;
        }
        has_ended = take_run(reader, line);
    }
    reader->is_in_long_line = !has_ended;
    return line->len > MAX_INPUT_LINE ? LINE_TOO_LONG : LINE_READ;
}

// A long line is refused at the limit, and its rest is passed over only if reading goes on.
LineStatus lines_next(LineReader *reader, GString *line, Error *error) {
    while (reader->is_in_long_line) {
        if (read_line(reader, line, error) == LINE_FAILED) {
            return LINE_FAILED;
        }
    }
    LineStatus status = read_line(reader, line, error);
    if (status == LINE_TOO_LONG) {
        error_set(error, "a line is longer than %d MB", MAX_INPUT_LINE >> 20);
    }
    return status;
}

bool lines_arrive(const LineReader *reader, Microseconds timeout) {
    return reader->next < reader->end || input_arrives(&reader->input, timeout);
}

static bool visit_all(LineReader *reader, LineVisitor *visit, void *context, Error *error) {
    g_autoptr(GString) line = g_string_new("");
    LineStatus status;
    for (long number = 1; (status = lines_next(reader, line, error)) != LINE_END; number++) {
        if (reader->input.stop && stop_is_due(reader->input.stop)) {
            return FAIL(error, "stopped");
        }
        if (reader->has_met_nul) {
            return FAIL(error, "line %ld: " NUL_IN_TEXT, number);
        }
        Word first = word_next(&(const char *){line->str}, "");
        if (status != LINE_READ ||
            (first.length > 0 && !visit(context, first.text, number, error))) {
            return FAIL_AT(error, "line %ld", number);
        }
    }
    return true;
}

bool lines_visit(const char *path, const char *encoding, const Stop *stop, LineVisitor *visit,
                 void *context, Error *error) {
    LineReader *reader = lines_open(path, encoding, error);
    if (!reader) {
        return false;
    }
    reader->input.stop = stop;
    reader->input.is_interactive = false;
    bool is_read = visit_all(reader, visit, context, error);
    lines_close(reader);
    return is_read;
}
