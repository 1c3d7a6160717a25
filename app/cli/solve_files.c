#include "cli/solve_files.h"

#include <unistd.h>

#include "engine/timing.h"
#include "io/diagnostics.h"
#include "io/fen_list.h"
#include "io/json.h"
#include "io/line_file.h"
#include "notation/fen.h"

typedef struct SolveFilesRun {
    const Flags *flags;
    PositionSolver *solve;
    void *context;
    const char *path;
    bool has_fens; // in this file
    bool has_printed;
    bool has_failed;
} SolveFilesRun;

Stop *solve_stop(const Flags *flags) {
    static Stop *stop;
    stop = stop ? stop : flags_stop(flags);
    stop->last_start = NEVER;
    stop->deadline = NEVER;
    if (flags->time) {
        timing_limit_to(stop, flags->started, flags->time);
    }
    return stop;
}

static Stop *untimed_stop(void) {
    return solve_stop(&(Flags){0});
}

void solve_print_json(const Flags *flags, const Position *position, json_t *answer) {
    if (flags->operands) {
        json_t *named = json_pack("{ss}", "fen", fen_write(position).text);
        json_object_update_new(named, answer);
        answer = named;
    }
    json_print(answer);
}

static bool solve_position(SolveFilesRun *run, const Position *position, Error *error) {
    Flags flags = *run->flags;
    flags.started = clock_now();
    if (!flags.json) {
        printf("%s%s\n", run->has_printed ? "\n" : "", fen_write(position).text);
        fflush(stdout);
        run->has_printed = true;
    }
    return run->solve(run->context, &flags, position, error);
}

// Without a message, the solver has reported the fault.
static void report_line(SolveFilesRun *run, long number, Error *fault) {
    run->has_failed = true;
    if (!fault->message[0]) {
        return;
    }
    error_locate(fault, "%s: line %ld", run->path, number);
    print_error("%s", fault->message);
    if (run->flags->json) {
        json_print(json_pack("{so}", "error", json_text(fault->message)));
    }
}

static bool solve_line(void *context, const char *text, long number, Error *error) {
    SolveFilesRun *run = context;
    if (fen_list_is_comment(text)) {
        return true;
    }
    run->has_fens = true;
    Position position;
    Error fault = {""};
    if (!fen_list_read(run->flags->rules, text, &position, &fault) ||
        !solve_position(run, &position, &fault)) {
        report_line(run, number, &fault);
    }
    fflush(stdout);
    return !untimed_stop()->requested || FAIL(error, "stopped");
}

bool solve_files(const Flags *flags, const char *encoding, PositionSolver *solve, void *context,
                 Error *error) {
    // A wrong name must not show only after hours.
    for (char **path = flags->operands; *path; path++) {
        if (strcmp(*path, "-") != 0 && access(*path, R_OK) != 0) {
            return FAIL_SYSTEM(error, *path);
        }
    }
    SolveFilesRun run = {flags, solve, context};
    for (char **path = flags->operands; *path; path++) {
        run.path = *path;
        run.has_fens = false;
        if (!lines_visit(*path, encoding, untimed_stop(), solve_line, &run, error)) {
            return FAIL_AT(error, "%s", *path);
        }
        if (!run.has_fens) {
            print_error("%s holds no FEN", *path);
            run.has_failed = true;
        }
    }
    // The failures have been reported.
    error->message[0] = '\0';
    return !run.has_failed;
}
