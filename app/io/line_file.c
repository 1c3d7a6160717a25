#include "io/line_file.h"

static bool visit_all(LineReader *reader, const Stop *stop, LineVisitor *visit, void *context,
                      Error *error) {
    LineStatus status;
    for (long number = 1; (status = lines_next(reader, error)) != LINE_END; number++) {
        if (stop && stop_is_due(stop)) {
            return FAIL(error, "stopped");
        }
        if (reader->has_met_nul) {
            return FAIL(error, "line %ld: " NUL_IN_TEXT, number);
        }
        Word first = word_next(&(const char *){text_of(&reader->line)}, "");
        if (status != LINE_READ ||
            (first.length > 0 && !visit(context, first.text, number, error))) {
            return FAIL_AT(error, "line %ld", number);
        }
    }
    return true;
}

bool lines_visit(const char *path, const char *encoding, const Stop *stop, LineVisitor *visit,
                 void *context, Error *error) {
    Input input;
    if (!input_open(&input, path, encoding, error)) {
        return false;
    }
    input.stop = stop;
    LineReader reader = {input_read, &input};
    bool is_read = visit_all(&reader, stop, visit, context, error);
    free(reader.line.chars);
    input_close(&input);
    return is_read;
}
