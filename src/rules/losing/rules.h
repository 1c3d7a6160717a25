#pragma once

#include "core/rules.h"

extern const Rules LOSING_RULES;

enum { ANTICHESS960_COUNT = 960 };

// The Antichess960 start position with Scharnagl's number, 0 to 959. 518 is the usual array.
Position antichess960_position(int number);
