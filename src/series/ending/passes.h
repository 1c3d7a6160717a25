// The two backward passes over a table: through one move of the attacker, and through a whole
// series of the lone king. Each charges the budget, and leaves its output unfinished if that ends.
#pragma once

#include <limits.h>

#include "core/search.h"
#include "series/ending/material.h"

enum { TABLE_WORDS_PER_NODE = 256, NEVER_SETTLED = INT_MAX };

// Writes where the attacker has a move into `after`, with the lone king not in check. Where that
// king is in check, the output is as in `checks`, or empty if that is NULL.
SIMD_DECLARE(void, attack_pass, const EndingMaterial *material, const uint64_t *after,
             const uint64_t *checks, uint64_t *before, Budget *budget);

// Writes where the lone king is mated, or where each of its series of `moves` ends in `wins`. NULL
// `wins` is an empty table. Returns a length from which on all series of the same parity give this
// table, or NEVER_SETTLED.
SIMD_DECLARE(int, defence_pass, const EndingMaterial *material, const uint64_t *wins, int moves,
             uint64_t *losses, Budget *budget);
