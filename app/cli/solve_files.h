// `tremolo solve FILE...`, and what the solvers of all variants do to take part in it.
#pragma once

#include <jansson.h>

#include "cli/flags.h"

typedef struct SolveQuestion {
    int within; // look only for a win in at most so many moves or series; 0 for any verdict
    bool shortens;
} SolveQuestion;

// As flags_stop, but an interruption that came before this position still counts.
Stop *solve_stop(const Flags *flags);

// Prints an answer, with its FEN if the position came from a file, and releases it.
void solve_print_json(const Flags *flags, const Position *position, json_t *answer);

// Solves a position and prints the answer. The time of `flags` counts from this position's start.
typedef bool PositionSolver(void *context, const Flags *flags, const Position *position,
                            Error *error);

// Goes through the files that the operands name. A line that fails is reported, and fails the
// command without ending it.
bool solve_files(const Flags *flags, const char *encoding, PositionSolver *solve, void *context,
                 Error *error);
