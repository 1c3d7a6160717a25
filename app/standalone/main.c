// tremolo-engine: the commands "uci" and "bench" of tremolo, with no other library than libtremolo
// needs.
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/process.h"
#include "base/words.h"
#include "core/limits.h"
#include "io/diagnostics.h"
#include "rules/variants.h"
#include "uci/bench.h"
#include "uci/uci.h"

enum { EXIT_USAGE = 2 };

static const char HELP[] =
    "Tremolo's UCI engine for Losing Chess, Tremendous Chess, and Italian and Scottish\n"
    "progressive chess.\n\n"
    "Usage: tremolo-engine [uci] [FLAGS]     Speak the UCI engine protocol\n"
    "       tremolo-engine bench [FLAGS]     Search a fixed workload, and give its speed\n\n"
    "  --variant NAME      losing (default), tremendous, italian or scottish\n"
    "  --hash MB           The size of the hash table\n"
    "  --threads N         Threads to search with\n"
    "  --nodes N           A node limit for every search\n"
    "  --seed N            The seed of random choices\n"
    "  --ten-series        A draw by ten series without a capture or pawn move\n"
    "  --no-ten-series     No such draw\n"
    "  --json              Give the answer of bench in JSON\n"
    "  --version, --help";

static const struct option FLAGS[] = {
    {"variant", required_argument, NULL, 'v'},
    {"hash", required_argument, NULL, 'm'},
    {"threads", required_argument, NULL, 't'},
    {"nodes", required_argument, NULL, 'n'},
    {"seed", required_argument, NULL, 's'},
    {"ten-series", no_argument, NULL, '+'},
    {"no-ten-series", no_argument, NULL, '-'},
    {"json", no_argument, NULL, 'j'},
    {"version", no_argument, NULL, 'V'},
    {"help", no_argument, NULL, 'h'},
    {NULL},
};

typedef struct EngineArguments {
    UciPresets presets;
    bool is_bench;
    bool as_json;
    const char *answer; // to --help or --version
} EngineArguments;

static bool read_number(const char *name, uint64_t min, uint64_t max, uint64_t *value,
                        Error *error) {
    char *end;
    errno = 0;
    *value = strtoull(optarg, &end, 10);
    return (is_digit(*optarg) && !*end && !errno && *value >= min && *value <= max) ||
           FAIL(error,
                "--%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.40s\"",
                name, min, max, optarg);
}

static bool read_int(const char *name, int min, int max, int *value, Error *error) {
    uint64_t number;
    bool is_read = read_number(name, (uint64_t)min, (uint64_t)max, &number, error);
    *value = (int)number;
    return is_read;
}

static bool read_ten_series(UciPresets *presets, bool is_on, Error *error) {
    bool agrees = presets->ten_series != ten_series_agreed(!is_on);
    presets->ten_series = ten_series_agreed(is_on);
    return agrees || FAIL(error, "--ten-series and --no-ten-series contradict each other");
}

static bool read_flag(EngineArguments *arguments, int flag, const char *typed, Error *error) {
    UciPresets *presets = &arguments->presets;
    switch (flag) {
    case 'v':
        presets->rules = variant_named(optarg, error);
        return presets->rules || FAIL_AT(error, "--variant");
    case 'm':
        return read_int("hash", 0, MAX_HASH_MB, &presets->hash_mb, error);
    case 't':
        return read_int("threads", 1, MAX_THREADS, &presets->threads, error);
    case 'n':
        return read_number("nodes", 1, INT64_MAX, &presets->max_nodes, error);
    case 's':
        presets->has_seed = true;
        return read_number("seed", 0, UINT64_MAX, &presets->seed, error);
    case '+':
    case '-':
        return read_ten_series(presets, flag == '+', error);
    case 'j':
        arguments->as_json = true;
        return true;
    case 'V':
    case 'h':
        arguments->answer = flag == 'h' ? HELP : "Tremolo " TREMOLO_VERSION;
        return true;
    case ':':
        return FAIL(error, "%.40s needs a value", typed);
    default:
        return FAIL(error, "unknown flag \"%.40s\"; see tremolo-engine --help", typed);
    }
}

static bool read_arguments(EngineArguments *arguments, int argc, char **argv, Error *error) {
    // With "-" the arguments come in order, and one that is no flag as 1.
    enum { OPERAND = 1 };
    bool has_command = false;
    for (int flag, at = 1; (flag = getopt_long(argc, argv, "-:h", FLAGS, NULL)) != -1;
         at = optind) {
        if (flag != OPERAND) {
            if (!read_flag(arguments, flag, argv[at], error)) {
                return false;
            }
            continue;
        }
        arguments->is_bench = strcmp(optarg, "bench") == 0;
        if (has_command || !(arguments->is_bench || strcmp(optarg, "uci") == 0)) {
            return FAIL(error, "unexpected \"%.40s\"; see tremolo-engine --help", optarg);
        }
        has_command = true;
    }
    return optind == argc || FAIL(error, "unexpected \"%.40s\"", argv[optind]);
}

static bool run(const EngineArguments *arguments, Error *error) {
    if (arguments->answer) {
        puts(arguments->answer);
        return true;
    }
    if (arguments->is_bench) {
        Stop never;
        stop_reset(&never);
        return bench_run(arguments->presets.rules, &never, arguments->as_json, error);
    }
    if (process_is_at_terminal()) {
        puts("Tremolo " TREMOLO_VERSION " is a UCI engine, for a chess GUI or a bot to start.\n"
             "Here you can type uci, go movetime 1000, or quit.");
        fflush(stdout);
    }
    return uci_run(&arguments->presets, error);
}

int main(int argc, char **argv) {
    EngineArguments arguments = {0};
    Error error;
    if (!read_arguments(&arguments, argc, argv, &error)) {
        print_error("%s", error.message);
        return EXIT_USAGE;
    }
    bool is_done = run(&arguments, &error) && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                                               FAIL(&error, "cannot write the output: %m"));
    if (!is_done) {
        print_error("%s", error.message);
    }
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
