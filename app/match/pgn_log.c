#include "match/pgn_log.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/lock.h"
#include "io/diagnostics.h"
#include "io/files.h"

static const char *find_or_end(TextSpan span, char wanted) {
    const char *found = memchr(span.next, wanted, (size_t)(span.end - span.next));
    return found ? found : span.end;
}

static bool is_result(Word word) {
    for (Result result = RESULT_NONE; result <= RESULT_DRAW; result++) {
        if (word_is(word, result_text(result))) {
            return true;
        }
    }
    return false;
}

// Where the last result outside tags and comments ends, or the start if there is none. The PGN
// reader cannot tell: it takes a game without a result, or with "1/2" for one, as people type them.
static const char *end_of_last_result(TextSpan text) {
    const char *found = text.next;
    while (text.next < text.end) {
        const char *word = text.next;
        if (*word == '[' || *word == ';' || *word == '{') {
            text.next = find_or_end(text, *word == '{' ? '}' : '\n');
        } else if (!g_ascii_isalnum(*word) && *word != '*') {
            text.next++;
        } else {
            while (text.next < text.end && g_ascii_isgraph(*text.next) && *text.next != '{') {
                text.next++;
            }
            found = is_result((Word){word, (int)MIN(text.next - word, 8)}) ? text.next : found;
        }
    }
    return found;
}

// Only the beginning of a single game that a match wrote counts as truncated. After a power cut,
// NULs may stand for the rest of it.
static size_t length_without_truncated_game(const char *text, size_t size) {
    static const char START[] = "[Event \"" MATCH_EVENT "\"]";
    if (size == 0) {
        return 0;
    }
    TextSpan tail = {end_of_last_result((TextSpan){text, text + size}), text + size};
    while (tail.next < tail.end && g_ascii_isspace(*tail.next)) {
        tail.next++;
    }
    while (tail.next < tail.end && tail.end[-1] == '\0') {
        tail.end--;
    }
    size_t length = (size_t)(tail.end - tail.next);
    bool is_truncated = length == 0 ? tail.next > text
                                    : memcmp(tail.next, START, MIN(length, strlen(START))) == 0 &&
                                          !memmem(tail.next + 1, length - 1, START, strlen(START));
    return is_truncated ? (size_t)(tail.next - text) : size;
}

bool pgn_log_open(PgnLog *log, const char *path, Error *error) {
    struct stat status = {.st_mode = S_IFREG};
    stat(path, &status);
    if (S_ISBLK(status.st_mode)) {
        return FAIL(error, "%s is not an ordinary file", path);
    }
    // A pipe or a device is only written to, and needs no lock.
    bool is_stream = !S_ISREG(status.st_mode);
    FILE *opened = is_stream ? fopen(path, "ae") : lock_open(path, LOCK_OR_FAIL, error);
    if (!opened) {
        return errno == EWOULDBLOCK ? FAIL(error, "another match is writing to %s", path)
                                    : FAIL_SYSTEM(error, path);
    }
    *log = (PgnLog){path, opened};
    if (is_stream) {
        return true;
    }
    GError *cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (!file) {
        return FAIL_WITH(error, cause);
    }
    log->text = g_mapped_file_get_bytes(file);
    log->whole = length_without_truncated_game(g_mapped_file_get_contents(file),
                                               g_mapped_file_get_length(file));
    return true;
}

void pgn_log_close(PgnLog *log) {
    g_clear_pointer(&log->file, fclose);
    g_clear_pointer(&log->text, g_bytes_unref);
}

static bool is_blank(TextSpan text) {
    while (text.next < text.end && g_ascii_isspace(*text.next)) {
        text.next++;
    }
    return text.next == text.end || word_is((Word){text.next, (int)MIN(text.end - text.next, 4)},
                                            "\xEF\xBB\xBF"); // a byte-order mark
}

bool pgn_log_visit(const PgnLog *log, const Rules *untagged, GameVisitor *visit, void *context,
                   Error *error) {
    if (log->whole == 0) {
        return true;
    }
    const char *text = g_bytes_get_data(log->text, NULL);
    TextSpan whole = {text, text + log->whole};
    TextSpan unread = whole;
    PgnReader *reader = pgn_reader_new(pgn_read_span, &unread, (PgnDefaults){.rules = untagged});
    if (!reader) {
        return FAIL_MEMORY(error);
    }
    Game game = {0};
    PgnStatus status;
    bool has_tags = false;
    while ((status = pgn_read_game(reader, &game, error)) == PGN_GAME &&
           (visit(context, &game, error) || FAIL_AT(error, "game %ld", pgn_game_number(reader)))) {
        has_tags |= game_tag(&game, "Result") || game_tag(&game, "Event");
    }
    game_free(&game);
    pgn_reader_free(reader);
    // The reader skips prose, and so accepts most text without an error.
    if (status == PGN_UNREADABLE || (status == PGN_FINISHED && !has_tags && !is_blank(whole))) {
        return FAIL(error, "it is not a plain PGN file");
    }
    return status == PGN_FINISHED;
}

bool pgn_log_make_ready(PgnLog *log, Error *error) {
    g_autoptr(GBytes) held = g_steal_pointer(&log->text);
    if (!held) {
        return true;
    }
    size_t size;
    const char *text = g_bytes_get_data(held, &size);
    size_t breaks = 0;
    for (size_t i = log->whole; i > 0 && breaks < 2 && g_ascii_isspace(text[i - 1]); i--) {
        breaks += text[i - 1] == '\n';
    }
    if (log->whole < size) {
        if (ftruncate(fileno(log->file), (off_t)log->whole) != 0) {
            return FAIL_SYSTEM(error, log->path);
        }
        print_warning("%s ended in half a game, which is removed", log->path);
    }
    return log->whole == 0 || pgn_log_append(log, &"\n\n"[breaks], error);
}

bool pgn_log_append(PgnLog *log, const char *text, Error *error) {
    off_t end = lseek(fileno(log->file), 0, SEEK_END);
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fileno(log->file), text, left));
        if (written < 0) {
            error_set(error, "cannot write %s: %m", log->path);
            // If this fails too, the next match on the file removes the truncated game.
            (void)!ftruncate(fileno(log->file), end);
            return false;
        }
        text += written;
        left -= (size_t)written;
    }
    return true;
}
