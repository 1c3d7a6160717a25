// uci_run for WebAssembly, which has one thread. A search runs inside its "go", and takes the
// client's commands wherever it asks whether to stop.
#include <stdlib.h>

#include "base/process.h"
#include "core/limits.h"
#include "uci/go.h"
#include "uci/uci.h"

// A look at the input may suspend the program.
#define LISTENING_INTERVAL (2 * MILLISECOND)

typedef struct CommandLoop {
    UciListener listener; // first, so that it leads back here
    UciSession *session;
    LineReader reader;
    CommandQueue backlog;
    bool has_input_ended;
    Microseconds last_listened;
} CommandLoop;

// Waits for a command, and puts it into the backlog.
static void read_command(CommandLoop *loop) {
    const char *line = uci_next_command(&loop->reader);
    loop->has_input_ended = !line;
    if (line && loop->backlog.first && uci_is_command(line, "isready")) {
        uci_reply("readyok");
    } else if (line && !command_queue_push(&loop->backlog, line)) {
        uci_reply_error(&(Error){"out of memory"});
    }
}

// False after "quit".
static bool take_command(CommandLoop *loop) {
    char *line = command_queue_pop(&loop->backlog);
    bool goes_on = uci_take(loop->session, line);
    free(line);
    return goes_on;
}

static bool needs_end_of_search(const char *line) {
    return uci_is_command(line, "go") || uci_stops_search(line);
}

static bool can_read(const CommandLoop *loop, bool waits) {
    return !loop->has_input_ended && loop->backlog.bytes <= MAX_INPUT_LINE &&
           (waits || loop->reader.next < loop->reader.end || process_has_input());
}

static void listen(UciListener *listener, UciSearch *search, bool waits) {
    CommandLoop *loop = (CommandLoop *)listener;
    if (!waits && clock_now() - loop->last_listened < LISTENING_INTERVAL) {
        return;
    }
    for (; !search->stop.requested; waits = false) {
        const char *next = command_queue_peek(&loop->backlog);
        if (next && !needs_end_of_search(next)) {
            take_command(loop);
        } else if (loop->backlog.stops > 0 ||
                   ((next || loop->has_input_ended) && !uci_search_ends_by_itself(search))) {
            uci_search_stop(search);
        } else if (can_read(loop, waits)) {
            read_command(loop);
        } else {
            break;
        }
    }
    loop->last_listened = clock_now();
}

bool uci_run(const UciPresets *presets, Error *error) {
    CommandLoop loop = {{listen}};
    UciPresets with_listener = *presets;
    with_listener.listener = &loop.listener;
    loop.session = uci_open(&with_listener, error);
    if (!loop.session) {
        return false;
    }
    while (loop.backlog.first ? take_command(&loop) : !loop.has_input_ended) {
        if (!loop.backlog.first && !loop.has_input_ended) {
            read_command(&loop);
        }
    }
    while (loop.backlog.first) {
        free(command_queue_pop(&loop.backlog));
    }
    free(loop.reader.line.chars);
    uci_close(loop.session);
    return true;
}
