// A command of the tremolo program.
#pragma once

#include "cli/flags.h"

typedef enum ExitStatus { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 } ExitStatus;

#define POSITION_FLAGS "fen antichess960 moves language"

typedef struct Command {
    const char *name;
    const char *operands; // as the help shows them; NULL if it takes none
    const char *summary;
    const char *example;
    const GOptionEntry *own_flags; // or NULL
    const char *idle_flags;        // common flags that it ignores, separated by spaces; or NULL

    // A message left in `error` is printed.
    ExitStatus (*run)(const Flags *flags, Error *error);
} Command;

extern const Command ANALYSE_COMMAND;
extern const Command BENCH_COMMAND;
extern const Command GAMES_COMMAND;
extern const Command MATCH_COMMAND;
extern const Command MATE_COMMAND;
extern const Command PERFT_COMMAND;
extern const Command PLAY_COMMAND;
extern const Command PROOF_COMMAND;
extern const Command PUZZLES_COMMAND;
extern const Command REPLAY_COMMAND;
extern const Command SERVE_COMMAND;
extern const Command SHOW_COMMAND;
extern const Command SOLVE_COMMAND;
extern const Command TABLES_COMMAND;
extern const Command TRAIN_COMMAND;
extern const Command UCI_COMMAND;
extern const Command WORKER_COMMAND;

static inline ExitStatus exit_status_of(bool is_done) {
    return is_done ? EXIT_DONE : EXIT_BAD_INPUT;
}
