#include "match/uci_engine.h"

#include <errno.h>
#include <glib-unix.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/process.h"
#include "core/limits.h"
#include "notation/coordinates.h"
#include "notation/fen.h"

#define TIME_TO_EXIT (200 * MILLISECOND)
#define POLL_INTERVAL (50 * MILLISECOND) // between checks of the stop

// A child process with line-based pipes. It cannot block us past a deadline, or make us buffer more
// than one line of its output.
struct EngineProcess {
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
    process_end_with_parent();
}

// Returns NULL if it cannot be run. The caller ignores SIGPIPE, and its thread outlives the child.
static EngineProcess *process_start(char **arguments, const Stop *stop, Error *error) {
    g_autofree EngineProcess *process = g_new0(EngineProcess, 1);
    GError *cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, arguments, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, NULL,
                                  &process->pid, &process->input, &process->output, NULL, &cause)) {
        error_set(error, "cannot run it: %s", cause->message);
        g_error_free(cause);
        return NULL;
    }
    g_unix_set_fd_nonblocking(process->input, TRUE, NULL);
    g_unix_set_fd_nonblocking(process->output, TRUE, NULL);
    process->stop = stop;
    process->queue = g_string_new("");
    return g_steal_pointer(&process);
}

// Queues text, which process_read_line delivers.
PRINTF_LIKE(2) static void process_send(EngineProcess *process, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(process->queue, format, arguments);
    va_end(arguments);
}

static bool may_retry(void) {
    return errno == EAGAIN || errno == EINTR;
}

static bool write_queue(EngineProcess *process) {
    GString *queue = process->queue;
    ssize_t count = queue->len > 0 ? write(process->input, queue->str, queue->len) : 0;
    g_string_erase(queue, 0, max_int64(count, 0));
    return count >= 0 || may_retry();
}

static bool read_once(EngineProcess *process) {
    process->filled -= process->taken;
    memmove(process->buffer, process->buffer + process->taken, process->filled);
    process->taken = 0;
    if (process->filled == MAX_ENGINE_LINE) {
        process->filled = 0;
        process->is_in_long_line = true;
    }
    ssize_t count =
        read(process->output, process->buffer + process->filled, MAX_ENGINE_LINE - process->filled);
    process->filled += (size_t)max_int64(count, 0);
    return count > 0 || (count < 0 && may_retry());
}

static const char *take_line(EngineProcess *process) {
    for (;;) {
        char *line = process->buffer + process->taken;
        char *end = memchr(line, '\n', process->filled - process->taken);
        if (!end) {
            return NULL;
        }
        *end = '\0';
        process->taken = (size_t)(end + 1 - process->buffer);
        bool is_wanted = !process->is_in_long_line && process->queue->len == 0;
        process->is_in_long_line = false;
        if (is_wanted) {
            return g_strchomp(line);
        }
    }
}

static void await_pipes(const EngineProcess *process, Microseconds duration) {
    struct pollfd pipes[] = {{process->output, POLLIN}, {process->input, POLLOUT}};
    poll(pipes, process->queue->len > 0 ? 2 : 1, (int)((duration + MILLISECOND - 1) / MILLISECOND));
}

// Waits for the next line, which stays valid until the next call. Overlong lines are skipped. So
// are lines that arrive before the queue has been written, since they cannot be an answer to it.
static EngineStatus process_read_line(EngineProcess *process, Microseconds deadline,
                                      const char **line) {
    for (;;) {
        if (!write_queue(process)) {
            return ENGINE_EXITED;
        }
        *line = take_line(process);
        if (*line) {
            return ENGINE_ANSWERED;
        }
        if (stop_is_due(process->stop)) {
            return ENGINE_INTERRUPTED;
        }
        Microseconds time_left = deadline - clock_now();
        if (time_left <= 0) {
            return ENGINE_TIMEOUT;
        }
        await_pipes(process, min_int64(time_left, POLL_INTERVAL));
        if (!read_once(process)) {
            return ENGINE_EXITED;
        }
    }
}

// Gives the child a moment to act on what is queued and exit. Then kills it, with all that it
// started, and frees it. NULL is allowed.
static void process_end(EngineProcess *process) {
    if (!process) {
        return;
    }
    write_queue(process);
    close(process->input);
    struct pollfd hang_up = {.fd = process->output};
    poll(&hang_up, 1, TIME_TO_EXIT / MILLISECOND);
    // Until the child is reaped, its process id cannot be reused.
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    waitpid(process->pid, NULL, 0);
    close(process->output);
    g_string_free(process->queue, TRUE);
    g_free(process);
}

// What the engine's answer to "uci" says about the options that we need.
typedef struct DeclaredOptions {
    bool has_variant;
    bool has_ten_series;
    GPtrArray *missing_options;
} DeclaredOptions;

static const EngineSettings *own_settings(const UciEngine *engine) {
    return &engine->settings->engines[engine->index];
}

static Word option_name(const char *option) {
    return (Word){option, (int)strcspn(option, "=")};
}

// Skips the words of `phrase` if the text begins with them, in any letter case.
static bool take_phrase(const char **text, const char *phrase) {
    const char *rest = *text;
    for (Word wanted = word_next(&phrase, ""); wanted.length > 0; wanted = word_next(&phrase, "")) {
        Word word = word_next(&rest, "");
        if (word.length != wanted.length ||
            g_ascii_strncasecmp(word.text, wanted.text, (size_t)word.length) != 0) {
            return false;
        }
    }
    *text = rest;
    return true;
}

static bool declares(const char *line, Word name) {
    g_autofree char *phrase = g_strdup_printf("option name %.*s type", name.length, name.text);
    return take_phrase(&line, phrase);
}

static bool has_word(const char *text, const char *wanted) {
    Word word;
    do {
        word = word_next(&text, "");
    } while (word.length > 0 && !word_is_in_any_case(word, wanted));
    return word.length > 0;
}

static void note_declaration(UciEngine *engine, const char *line, DeclaredOptions *declared) {
    if (take_phrase(&line, "id name")) {
        g_strlcpy(engine->name, line, sizeof engine->name);
        g_strstrip(engine->name);
        return;
    }
    if (declares(line, word_of("UCI_Variant"))) {
        engine->lists_variants = true;
        declared->has_variant = has_word(line, engine->settings->rules->uci_name);
    }
    declared->has_ten_series |= declares(line, word_of("Ten Series"));
    for (guint i = declared->missing_options->len; i-- > 0;) {
        if (declares(line, option_name(declared->missing_options->pdata[i]))) {
            g_ptr_array_remove_index(declared->missing_options, i);
        }
    }
}

static bool read_declarations(UciEngine *engine, DeclaredOptions *declared, Error *error) {
    Microseconds timeout = engine->settings->limits.timeout;
    Microseconds deadline = clock_now() + timeout;
    process_send(engine->process, "uci\n");
    const char *line;
    EngineStatus status;
    while ((status = process_read_line(engine->process, deadline, &line)) == ENGINE_ANSWERED) {
        if (take_phrase(&line, "uciok")) {
            return true;
        }
        note_declaration(engine, line, declared);
    }
    return status == ENGINE_EXITED
               ? FAIL(error, "it ended before it said uciok")
               : FAIL(error, "it did not say uciok within %" PRId64 " ms", timeout / MILLISECOND);
}

static bool check_declarations(const UciEngine *engine, const DeclaredOptions *declared,
                               Error *error) {
    if (engine->lists_variants && !declared->has_variant) {
        return FAIL(error, "its UCI_Variant does not offer %s", engine->settings->rules->uci_name);
    }
    if (declared->missing_options->len > 0) {
        Word name = option_name(declared->missing_options->pdata[0]);
        return FAIL(error, "it has no option \"%.*s\"", WORD_SHOWN(name));
    }
    return true;
}

static void set_options(UciEngine *engine, const DeclaredOptions *declared) {
    EngineProcess *process = engine->process;
    process_send(process, "setoption name UCI_Variant value %s\n",
                 engine->settings->rules->uci_name);
    if (engine->settings->rules->has_series && declared->has_ten_series) {
        const MatchSettings *match = engine->settings;
        process_send(process, "setoption name Ten Series value %s\n",
                     ten_series_applies(match->ten_series, match->rules) ? "true" : "false");
    }
    const GPtrArray *options = own_settings(engine)->options;
    for (guint i = 0; i < options->len; i++) {
        Word name = option_name(options->pdata[i]);
        process_send(process, "setoption name %.*s value %s\n", name.length, name.text,
                     name.text + name.length + 1);
    }
}

bool uci_engine_start(UciEngine *engine, Error *error) {
    if (engine->process) {
        return true;
    }
    const EngineSettings *own = own_settings(engine);
    g_strlcpy(engine->name, own->command, sizeof engine->name);
    g_autoptr(GPtrArray) missing_options = g_ptr_array_new();
    g_ptr_array_extend(missing_options, own->options, NULL, NULL);
    DeclaredOptions declared = {.missing_options = missing_options};
    engine->process = process_start(own->arguments, engine->stop, error);
    if (!engine->process || !read_declarations(engine, &declared, error) ||
        !check_declarations(engine, &declared, error)) {
        uci_engine_end(engine);
        return FAIL_AT(error, "engine %d (%.200s)", engine->index + 1, own->command);
    }
    set_options(engine, &declared);
    return true;
}

void uci_engine_end(UciEngine *engine) {
    if (engine->process) {
        process_send(engine->process, "quit\n");
        process_end(g_steal_pointer(&engine->process));
    }
}

static UciScore read_score(const char *rest) {
    Word unit = word_next(&rest, "");
    return (UciScore){word_is(unit, "mate") ? UNIT_MATE : UNIT_CENTIPAWNS,
                      (int)min_int64(max_int64(strtol(rest, NULL, 10), -INT_MAX), INT_MAX)};
}

// The score of an "info" line, or `so_far` if the line has none for the best move.
static UciScore score_in_line(const char *line, UciScore so_far) {
    UciScore score = so_far;
    for (Word word = word_next(&line, ""); word.length > 0 && !word_is(word, "string");
         word = word_next(&line, "")) {
        if (word_is(word, "multipv") && !word_is(word_next(&line, ""), "1")) {
            return so_far;
        }
        score = word_is(word, "score") ? read_score(line) : score;
    }
    return score;
}

// Waits for a line that begins with `keyword`. `rest` is the remainder of that line, and `score` is
// the last one before it.
static EngineStatus await(EngineProcess *process, const char *keyword, Microseconds deadline,
                          const char **rest, UciScore *score) {
    EngineStatus status;
    *score = (UciScore){UNIT_NONE};
    while ((status = process_read_line(process, deadline, rest)) == ENGINE_ANSWERED &&
           !take_phrase(rest, keyword)) {
        *score = score_in_line(*rest, *score);
    }
    return status;
}

EngineStatus uci_engine_new_game(UciEngine *engine) {
    const char *rest;
    UciScore score;
    process_send(engine->process, "ucinewgame\nisready\n");
    return await(engine->process, "readyok", clock_now() + engine->settings->limits.timeout, &rest,
                 &score);
}

static void send_position(EngineProcess *process, const History *history) {
    if (fen_is_usual_start(&history->start)) {
        process_send(process, "position startpos");
    } else {
        process_send(process, "position fen %s", fen_write(&history->start).text);
    }
    for (size_t i = 0; i < history->count; i++) {
        process_send(process, "%s %s", i == 0 ? " moves" : "",
                     coordinates_write(history->steps[i].move).text);
    }
    process_send(process, "\n");
}

static void send_limit(EngineProcess *process, const char *name, int64_t value) {
    if (value > 0) {
        process_send(process, " %s %" PRId64, name, value);
    }
}

static void send_go(EngineProcess *process, const TimeControl *limits,
                    const Microseconds clocks[2]) {
    process_send(process, "go");
    if (limits->clock) {
        // Some engines take a clock of 0 for none.
        send_limit(process, "wtime", max_int64(1, clocks[WHITE] / MILLISECOND));
        send_limit(process, "btime", max_int64(1, clocks[BLACK] / MILLISECOND));
        send_limit(process, "winc", limits->increment / MILLISECOND);
        send_limit(process, "binc", limits->increment / MILLISECOND);
    }
    send_limit(process, "movetime", limits->move_time / MILLISECOND);
    send_limit(process, "nodes", (int64_t)limits->nodes);
    send_limit(process, "depth", limits->depth);
    process_send(process, "\n");
}

EngineStatus uci_engine_go(UciEngine *engine, const History *history, const Microseconds clocks[2],
                           Microseconds timeout, BestMove *answer) {
    send_position(engine->process, history);
    send_go(engine->process, &engine->settings->limits, clocks);
    Microseconds start = clock_now();
    const char *rest;
    UciScore score;
    EngineStatus status = await(engine->process, "bestmove", start + timeout, &rest, &score);
    if (status == ENGINE_ANSWERED) {
        *answer = (BestMove){word_next(&rest, ""), clock_now() - start, score};
        engine->thinking_time += answer->time;
        engine->turns++;
    }
    return status;
}
