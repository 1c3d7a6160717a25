#include "io/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/limits.h"

void error_take(Error *error, GError *cause) {
    error_set(error, "%s", cause->message);
    g_error_free(cause);
}

void file_report(const char *path, const char *message) {
    Error shown;
    error_set(&shown, "%s: %s", path, message);
    fprintf(stderr, "tremolo: %s\n", shown.message);
}

bool file_save(const char *path, const char *text, Error *error) {
    // The new file is renamed into place. That would replace a link, a device or a read-only file.
    struct stat old = {.st_mode = S_IFREG | 0666};
    g_autofree char *target = stat(path, &old) == 0 ? realpath(path, NULL) : NULL;
    if (!S_ISREG(old.st_mode) || (target && access(target, W_OK) != 0)) {
        return FAIL(error, "%s is not an ordinary file that you may write", path);
    }
    GError *cause = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    return g_file_set_contents_full(target ? target : path, text, -1, flags,
                                    (int)(old.st_mode & 0777), &cause) ||
           FAIL_WITH(error, cause);
}

bool file_check_encoding(const char *encoding, Error *error) {
    g_autofree char *nothing =
        encoding ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    return !encoding || nothing || FAIL(error, "iconv does not know \"%.40s\"", encoding);
}

GIOChannel *file_open_channel(const char *path, const char *encoding, Error *error) {
    GError *cause = NULL;
    GIOChannel *channel = strcmp(path, "-") == 0 ? g_io_channel_unix_new(STDIN_FILENO)
                                                 : g_io_channel_new_file(path, "r", &cause);
    if (channel && g_io_channel_set_encoding(channel, encoding, &cause) != G_IO_STATUS_NORMAL) {
        g_clear_pointer(&channel, g_io_channel_unref);
    }
    if (cause) {
        error_take(error, cause);
    }
    return channel;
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
