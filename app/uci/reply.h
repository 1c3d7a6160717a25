#pragma once

#include "base/error.h"

// Sends one whole line to the client, from any thread.
void uci_reply(const char *format, ...) PRINTF_LIKE(1);

void uci_reply_error(const Error *error);
