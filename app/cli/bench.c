#include "uci/bench.h"

#include "cli/command.h"

static ExitStatus run(const Flags *flags, Error *error) {
    if (flags_have_position(flags)) {
        error_set(error, "bench has positions of its own; use analyse for yours");
        return EXIT_BAD_USAGE;
    }
    return exit_status_of(bench_run(flags->rules, flags_stop(flags), flags->json, error));
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .summary = "Search a fixed workload; its node count is the engine's signature",
    .example = "tremolo bench --variant losing",
    .idle_flags = POSITION_FLAGS " ten-series no-ten-series nodes seed threads hash",
    .run = run,
};
