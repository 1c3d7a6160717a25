#include "io/files.h"

#include "core/limits.h"

void error_take(Error *error, GError *cause) {
    error_set(error, "%s", cause->message);
    g_error_free(cause);
}

bool file_save(const char *path, const char *text, Error *error) {
    // Renaming over a device or a pipe would replace it.
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return FAIL(error, "%s is not an ordinary file", path);
    }
    GError *cause = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    return g_file_set_contents_full(path, text, -1, flags, 0666, &cause) || FAIL_WITH(error, cause);
}

LineStatus file_read_line(FILE *in, GString *line) {
    g_string_truncate(line, 0);
    int c = getc(in);
    if (c == EOF) {
        return LINE_END;
    }
    for (; c != EOF && c != '\n'; c = getc(in)) {
        if (line->len <= MAX_INPUT_LINE) {
            g_string_append_c(line, c ? (char)c : ' ');
        }
    }
    return line->len > MAX_INPUT_LINE ? LINE_TOO_LONG : LINE_READ;
}
