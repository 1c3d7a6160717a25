// Errors and warnings on standard error. Each is one line of plain text, whatever input it quotes.
#pragma once

#include "base/error.h"

void print_error(const char *format, ...) PRINTF_LIKE(1);

void print_warning(const char *format, ...) PRINTF_LIKE(1);
