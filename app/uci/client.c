#include "uci/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/threads.h"

void uci_reply(const char *format, ...) {
    static Mutex output = {SYSTEM_MUTEX};
    va_list arguments;
    va_start(arguments, format);
    mutex_lock(&output);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    mutex_unlock(&output);
    va_end(arguments);
}

void uci_reply_text(const TextBuffer *text) {
    uci_reply("%s", text->has_failed ? "info string error: out of memory" : text_of(text));
}

void uci_reply_error(const Error *error) {
    uci_reply("info string error: %s", error->message);
}

const char *uci_next_command(LineReader *reader) {
    Error fault;
    LineStatus status = lines_next(reader, &fault);
    if (status == LINE_TOO_LONG) {
        uci_reply_error(&fault);
        // Only "position" can be this long. An empty one makes the next "go" fail, which is better
        // than searching the previous position.
        return "position";
    }
    return status == LINE_READ ? text_of(&reader->line) : NULL;
}

bool uci_is_command(const char *line, const char *name) {
    return word_is(word_next(&line, ""), name);
}

typedef struct QueuedCommand {
    struct QueuedCommand *next;
    char *line;
} QueuedCommand;

bool uci_stops_search(const char *line) {
    return uci_is_command(line, "stop") || uci_is_command(line, "quit");
}

static size_t size_in_queue(const char *line) {
    return sizeof(QueuedCommand) + strlen(line);
}

bool command_queue_push(CommandQueue *commands, const char *line) {
    QueuedCommand *command = calloc(1, sizeof *command);
    if (!command || !(command->line = strdup(line))) {
        free(command);
        return false;
    }
    *(commands->first ? &commands->last->next : &commands->first) = command;
    commands->last = command;
    commands->bytes += size_in_queue(line);
    commands->stops += uci_stops_search(line);
    return true;
}

const char *command_queue_peek(const CommandQueue *commands) {
    return commands->first ? commands->first->line : NULL;
}

char *command_queue_pop(CommandQueue *commands) {
    QueuedCommand *command = commands->first;
    if (!command) {
        return NULL;
    }
    char *line = command->line;
    commands->first = command->next;
    commands->bytes -= size_in_queue(line);
    commands->stops -= uci_stops_search(line);
    free(command);
    return line;
}
