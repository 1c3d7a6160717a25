// The [%clk h:mm:ss] command that PGN comments carry.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CLOCK_OPENING "[%clk "

typedef struct ClockText {
    char text[48];
} ClockText;

// Cuts a well-formed clock command out of a comment whose blanks are single spaces.
bool clock_text_take(char *comment, int64_t *milliseconds);

ClockText clock_text_write(int64_t milliseconds);
