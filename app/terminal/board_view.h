// Draws a board as text, three columns to a square.
#pragma once

#include "core/history.h"

// Prints the current position with the last turn marked. It is coloured at a terminal, unless
// NO_COLOR is set.
void board_print(const History *history, Color bottom);
