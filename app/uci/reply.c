#include "uci/reply.h"

#include <stdarg.h>
#include <stdio.h>

void uci_reply(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stdout);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    funlockfile(stdout);
    va_end(arguments);
}

void uci_reply_error(const Error *error) {
    uci_reply("info string error: %s", error->message);
}
