#include "match/match.h"

#include <math.h>
#include <sys/stat.h>

#include "base/array.h"
#include "cli/command.h"
#include "io/diagnostics.h"
#include "io/files.h"
#include "io/input.h"
#include "match/stats.h"

enum {
    USUAL_GAMES = 100,
    USUAL_MOVE_TIME_MS = 100,
    USUAL_GRACE_MS = 100,
    USUAL_TIMEOUT_MS = 10000,
    USUAL_RANDOM_SERIES = 2,
    USUAL_RANDOM_PLIES = 4,
    NOT_CHOSEN = -1,
};

#define USUAL_ERROR_RATE 0.05

static struct {
    char **engines, **options, **own_options[ENGINE_COUNT];
    char *games, *move_time, *clock, *depth, *grace, *timeout, *openings, *encoding, *random_turns,
        *concurrency, *pgn, *sprt;
    gboolean resume, adjudicate, scores;
} given;

static bool add_options(GPtrArray *options, char **texts, Error *error) {
    for (; texts && *texts; texts++) {
        if (!strchr(*texts, '=') || **texts == '=' || strpbrk(*texts, "\r\n")) {
            return FAIL(error, "an engine's option is NAME=VALUE, not \"%.40s\"", *texts);
        }
        g_ptr_array_add(options, g_strdup(*texts));
    }
    return true;
}

static bool read_engine(const Flags *flags, int index, EngineSettings *engine, Error *error) {
    engine->command = given.engines[index];
    engine->options = g_ptr_array_new_with_free_func(g_free);
    if (flags->threads) {
        g_ptr_array_add(engine->options, g_strdup_printf("Threads=%d", flags->threads));
    }
    if (flags->hash_mb) {
        g_ptr_array_add(engine->options, g_strdup_printf("Hash=%d", flags->hash_mb));
    }
    GError *cause = NULL;
    if (!g_shell_parse_argv(engine->command, NULL, &engine->arguments, &cause)) {
        error_take(error, cause);
        return FAIL_AT(error, "--engine \"%.200s\"", engine->command);
    }
    return add_options(engine->options, given.options, error) &&
           add_options(engine->options, given.own_options[index], error);
}

static bool read_engines(const Flags *flags, MatchSettings *settings, Error *error) {
    if (!given.engines || g_strv_length(given.engines) != ENGINE_COUNT) {
        return FAIL(error, "give --engine twice, each time with an engine's command");
    }
    return read_engine(flags, 0, &settings->engines[0], error) &&
           read_engine(flags, 1, &settings->engines[1], error);
}

// Returns how many decimals the list has, or 0 if it has too many or anything else.
static int read_decimals(const char *text, char separator, double *numbers, int capacity) {
    for (int count = 0; count < capacity; count++) {
        char *end;
        numbers[count] = g_ascii_strtod(text, &end);
        if (end == text || *end != separator) {
            return end == text || *end ? 0 : count + 1;
        }
        text = end + 1;
    }
    return 0;
}

static bool read_clock(TimeControl *limits, Error *error) {
    double seconds[2] = {0};
    if (!read_decimals(given.clock, '+', seconds, COUNT_OF(seconds)) ||
        !(seconds[0] >= 0.001 && seconds[1] >= 0 && seconds[0] + seconds[1] <= MAX_CLOCK_SECONDS)) {
        return FAIL(error,
                    "--clock: expected seconds and an increment, such as 10+0.1, of at most %d "
                    "in all, not \"%.40s\"",
                    MAX_CLOCK_SECONDS, given.clock);
    }
    limits->clock = llround(seconds[0] * SECOND);
    limits->increment = llround(seconds[1] * SECOND);
    return !given.move_time || FAIL(error, "give --clock or --movetime, not both");
}

static bool read_duration(const char *name, const char *text, int min_ms, int usual_ms,
                          Microseconds *duration, Error *error) {
    bool is_read = flag_number(name, text, min_ms, INT_MAX, &usual_ms, error);
    *duration = usual_ms * MILLISECOND;
    return is_read;
}

static bool read_time_control(const Flags *flags, TimeControl *limits, Error *error) {
    limits->nodes = flags->nodes;
    int move_time = given.clock || given.depth || flags->nodes ? 0 : USUAL_MOVE_TIME_MS;
    return (!given.clock || read_clock(limits, error)) &&
           flag_number("depth", given.depth, 1, MAX_SEARCH_DEPTH, &limits->depth, error) &&
           read_duration("movetime", given.move_time, 1, move_time, &limits->move_time, error) &&
           read_duration("grace", given.grace, 0, USUAL_GRACE_MS, &limits->grace, error) &&
           read_duration("timeout", given.timeout, 1, USUAL_TIMEOUT_MS, &limits->timeout, error);
}

static bool is_error_rate(double rate) {
    return rate > 0 && rate < 0.5;
}

static bool read_sprt(Sprt *sprt, Error *error) {
    double numbers[] = {0, 0, USUAL_ERROR_RATE, USUAL_ERROR_RATE};
    int count = read_decimals(given.sprt, ',', numbers, COUNT_OF(numbers));
    *sprt = (Sprt){numbers[0], numbers[1], numbers[2], numbers[3]};
    return ((count == 2 || count == 4) && sprt->elo0 >= -MAX_SPRT_ELO && sprt->elo0 < sprt->elo1 &&
            sprt->elo1 <= MAX_SPRT_ELO && is_error_rate(sprt->alpha) &&
            is_error_rate(sprt->beta)) ||
           FAIL(error,
                "--sprt: expected two rising Elo differences within %d, and perhaps two error "
                "rates below 0.5, such as 0,10 or 0,10,0.05,0.1, not \"%.40s\"",
                MAX_SPRT_ELO, given.sprt);
}

static bool are_one_file(const char *path, const char *other_path) {
    struct stat file, other;
    return path && other_path && stat(path, &file) == 0 && stat(other_path, &other) == 0 &&
           S_ISREG(file.st_mode) && file.st_dev == other.st_dev && file.st_ino == other.st_ino;
}

static bool read_settings(const Flags *flags, MatchSettings *settings, Sprt *sprt, Error *error) {
    *settings = (MatchSettings){.ten_series = flags->ten_series,
                                .games = given.sprt ? MAX_MATCH_GAMES : USUAL_GAMES,
                                .concurrency = 1,
                                .sprt = given.sprt ? sprt : NULL,
                                .pgn_path = given.pgn,
                                .resumes = given.resume,
                                .adjudicates = given.adjudicate,
                                .keeps_scores = given.scores};
    if ((given.resume || given.scores) && !given.pgn) {
        return FAIL(error, "--%s: name the match's file with --pgn",
                    given.resume ? "resume" : "scores");
    }
    if (given.openings && flags_have_position(flags)) {
        return FAIL(error, "--openings: it goes with no other start position or moves");
    }
    if (are_one_file(given.openings, given.pgn)) {
        return FAIL(error, "--pgn: %s holds the openings; name another file", given.pgn);
    }
    return input_check_encoding(given.encoding, error) && read_engines(flags, settings, error) &&
           read_time_control(flags, &settings->limits, error) &&
           flag_number("games", given.games, 1, MAX_MATCH_GAMES, &settings->games, error) &&
           flag_number("concurrency", given.concurrency, 1, MAX_THREADS, &settings->concurrency,
                       error) &&
           (!given.sprt || read_sprt(sprt, error));
}

static bool add_start(const Flags *flags, Openings *openings, Error *error) {
    History start = {0};
    bool is_added = flags_history(flags, &start, error) && openings_add(openings, &start, error);
    history_free(&start);
    return is_added;
}

static bool read_openings(const Flags *flags, Openings *openings, Error *error) {
    if (given.openings ? !openings_load(openings, given.openings, given.encoding, error)
                       : !add_start(flags, openings, error)) {
        return false;
    }
    if (flags->has_seed) {
        openings_shuffle(openings);
    }
    if (openings->random_turns == NOT_CHOSEN) {
        int usual = openings->rules->has_series ? USUAL_RANDOM_SERIES : USUAL_RANDOM_PLIES;
        openings->random_turns = given.openings ? 0 : usual;
    }
    return true;
}

static void tell_if_stopped(const MatchSettings *settings, const MatchResult *result) {
    const MatchStats *stats = &result->stats;
    if (result->has_only_repeats) {
        print_error("stopped after %d games: only repeats are left; for more evidence, give more "
                    "--openings or --random-turns",
                    stats->games);
    } else if (stats->games < settings->games && !sprt_is_decided(settings->sprt, stats)) {
        print_error("stopped after %d game%s; %s", stats->games, stats->games == 1 ? "" : "s",
                    settings->pgn_path
                        ? "to go on, use --resume"
                        : "a match can be resumed only if --pgn FILE keeps its games");
    }
}

static bool play(const Flags *flags, MatchSettings *settings, Openings *openings, Error *error) {
    if (!read_openings(flags, openings, error)) {
        return false;
    }
    settings->rules = openings->rules;
    Stop *stop = flags_stop(flags);
    MatchResult *result = g_new0(MatchResult, 1);
    bool is_played = match_play(settings, openings, stop, result, error);
    if (is_played || (result->has_begun && result->stats.games > 0)) {
        (flags->json ? summary_print_json : summary_print)(settings, result);
    }
    if (is_played) {
        tell_if_stopped(settings, result);
    }
    match_result_free(result);
    return is_played;
}

static ExitStatus run(const Flags *flags, Error *error) {
    MatchSettings settings;
    Sprt sprt;
    Openings openings = {flags->rules, flags->ten_series, NOT_CHOSEN, flags->seed};
    bool is_usable = read_settings(flags, &settings, &sprt, error) &&
                     flag_number("random-turns", given.random_turns, 0, MAX_RANDOM_TURNS,
                                 &openings.random_turns, error);
    ExitStatus status =
        is_usable ? exit_status_of(play(flags, &settings, &openings, error)) : EXIT_BAD_USAGE;
    openings_free(&openings);
    for (int i = 0; i < ENGINE_COUNT; i++) {
        g_strfreev(settings.engines[i].arguments);
        g_clear_pointer(&settings.engines[i].options, g_ptr_array_unref);
    }
    return status;
}

const Command MATCH_COMMAND = {
    .name = "match",
    .summary = "Play two UCI engines against each other, and rate the first",
    .example = "tremolo match --engine ./new --engine ./old --games 200 --movetime 100",
    .own_flags =
        (const GOptionEntry[]){
            LIST_FLAG("engine", &given.engines, "An engine's command line; give two", "CMD"),
            LIST_FLAG("option", &given.options, "A UCI option for both engines", "NAME=VALUE"),
            LIST_FLAG("option1", &given.own_options[0], "One for the first", "NAME=VALUE"),
            LIST_FLAG("option2", &given.own_options[1], "One for the second", "NAME=VALUE"),
            TEXT_FLAG("games", &given.games, "Games to play (100; with --sprt, any)", "N"),
            TEXT_FLAG("movetime", &given.move_time, "The time for each turn (100)", "MS"),
            TEXT_FLAG("clock", &given.clock, "Clocks instead, such as 10+0.1", "SECONDS+INC"),
            TEXT_FLAG("depth", &given.depth, "A depth limit for each turn", "N"),
            TEXT_FLAG("grace", &given.grace, "How late an answer may be (100)", "MS"),
            TEXT_FLAG("timeout", &given.timeout, "The wait for an untimed answer (10000)", "MS"),
            TEXT_FLAG("openings", &given.openings, "FEN or EPD lines, or a *.pgn", "FILE"),
            TEXT_FLAG("encoding", &given.encoding, "Its encoding, if it is not UTF-8", "NAME"),
            TEXT_FLAG("random-turns", &given.random_turns, "Random turns to open with", "N"),
            TEXT_FLAG("concurrency", &given.concurrency, "Games at a time (1)", "N"),
            TEXT_FLAG("sprt", &given.sprt, "Stop once one Elo difference is likelier", "ELO0,ELO1"),
            TEXT_FLAG("pgn", &given.pgn, "Append each finished game to this file", "FILE"),
            SWITCH_FLAG("adjudicate", &given.adjudicate,
                        "Play forced moves at once, and end a game once both engines see its end"),
            SWITCH_FLAG("scores", &given.scores,
                        "Write the engines' scores into that file's games"),
            SWITCH_FLAG("resume", &given.resume, "Go on with that file's match"),
            {NULL},
        },
    .run = run,
};
