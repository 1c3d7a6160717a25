// `tremolo tables`: builds, verifies and probes the endgame tablebase.
#include <glib/gstdio.h>

#include "base/sealed.h"
#include "cli/actions.h"
#include "cli/command.h"
#include "core/rules.h"
#include "engine/capabilities.h"
#include "io/diagnostics.h"
#include "io/fen_list.h"
#include "io/folders.h"
#include "io/input.h"
#include "io/json.h"
#include "io/line_file.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/job.h"
#include "losing/tablebase/tablebase.h"
#include "notation/fen.h"
#include "terminal/text_view.h"

#define REPORT_PERIOD (2 * SECOND)

static char *dir_flag;
static char *men_flag;
static char *from_flag;
static char *file_flag;
static char *encoding_flag;

typedef struct TablesProgressClock {
    Microseconds started;
    Microseconds reported;
} TablesProgressClock;

static void report_progress(void *context, const TablebaseProgress *progress) {
    TablesProgressClock *times = context;
    Microseconds now = clock_now();
    if (now - times->reported >= REPORT_PERIOD) {
        times->reported = now;
        double work_left = (double)(progress->total_work - progress->finished_work);
        double seconds = (double)(now - times->started) / SECOND;
        int left = (int)(seconds * work_left / (double)progress->finished_work);
        fprintf(stderr, "%d of %d tables, about %d:%02d left\n",
                progress->kept + progress->finished, progress->total, left / 60, left % 60);
    }
}

static void report_damage(void *context, const Error *damage) {
    (void)context;
    print_warning("%s; it will be built anew", damage->message);
}

static bool build(const Flags *flags, TablebaseJob *job, Error *error) {
    if (g_mkdir_with_parents(job->directory, 0777) != 0) {
        return FAIL_SYSTEM(error, job->directory);
    }
    TablebaseProgress progress;
    if (!tablebase_build(job, &progress, error)) {
        return false;
    }
    if (!tablebase_job_is_complete(&progress)) {
        return FAIL(error,
                    "stopped with %d of %d tables saved; the same command goes on from there",
                    progress.kept + progress.finished, progress.total);
    }
    if (flags->json) {
        json_print(json_pack("{so si si}", "dir", json_text(job->directory), "tables",
                             progress.total, "built", progress.finished));
    } else {
        printf("%d tables are in %s, %d of them new.\n", progress.total, job->directory,
               progress.finished);
    }
    return true;
}

// Up to USUAL_TABLE_MEN, a folder is checked as a full set of its largest ending's men, so that a
// gap is found and not passed over. Of five men there is seldom a full set, so a folder with any is
// checked for what it has.
static void choose_all_in_folder(TablebaseJob *job, Ending *chosen) {
    EndingSet found[METRIC_COUNT];
    table_files_list(job->directory, found);
    endings_list(chosen);
    job->men = MIN_TABLE_MEN;
    for (int i = 0; i < ALL_ENDINGS; i++) {
        if (ending_set_has(&found[METRIC_DTZ], &chosen[i])) {
            job->men = chosen[i].count <= USUAL_TABLE_MEN ? chosen[i].count : 0;
            chosen[job->chosen_count++] = chosen[i];
        }
    }
}

static bool verify(const Flags *flags, TablebaseJob *job, Error *error) {
    TablebaseProgress progress;
    bool is_valid = tablebase_verify(job, &progress, error);
    if (is_valid && !tablebase_job_is_complete(&progress)) {
        return FAIL(
            error,
            "stopped with %d of %d tables checked, and no fault so far; to go on, use --from %s",
            progress.finished, progress.total, ending_name(&progress.next).text);
    }
    if (flags->json) {
        json_print(json_pack("{so si sb}", "dir", json_text(job->directory), "tables",
                             progress.finished, "valid", is_valid));
    } else if (is_valid) {
        printf("Every value is right. Tables checked in %s: %d\n", job->directory, progress.total);
    }
    return is_valid;
}

static ExitStatus run_job(const Flags *flags, const char *folder, bool builds, Error *error) {
    char **names = flags->operands + 1;
    g_autofree Ending *chosen = g_new(Ending, g_strv_length(names) + ALL_ENDINGS);
    TablesProgressClock times = {clock_now(), clock_now()};
    TablebaseJob job = {folder,
                        .chosen = chosen,
                        .threads = flags_threads_or_cores(flags),
                        .on_progress = report_progress,
                        .on_damage = report_damage,
                        .context = &times,
                        .memory_mb = flags_hash_mb(flags, USUAL_BUILD_MB)};
    for (; *names; names++) {
        if (!ending_read(*names, &chosen[job.chosen_count++], error)) {
            return EXIT_BAD_USAGE;
        }
    }
    if (job.chosen_count == 0 && builds) {
        job.men = USUAL_TABLE_MEN;
    } else if (job.chosen_count == 0 && !men_flag) {
        choose_all_in_folder(&job, chosen);
    }
    if (!flag_number("men", men_flag, MIN_TABLE_MEN, MAX_TABLE_MEN, &job.men, error)) {
        return EXIT_BAD_USAGE;
    }
    Ending first;
    if (from_flag && !ending_read(from_flag, &first, error)) {
        error_locate(error, "--from");
        return EXIT_BAD_USAGE;
    }
    job.first = from_flag ? &first : NULL;
    job.stop = flags_stop(flags);
    return exit_status_of((builds ? build : verify)(flags, &job, error));
}

typedef struct ProbeRun {
    const Flags *flags;
    Tablebase *tables;
    long next_line; // of --file, to resume from
    bool has_fens;
    bool has_failed;
} ProbeRun;

static const char *wdl_name(Wdl wdl) {
    static const char *const NAMES[] = {"loss", "blessed loss", "draw", "cursed win", "win"};
    return NAMES[wdl - WDL_LOSS];
}

static json_t *move_json(LosingMove move) {
    return json_move(losing_move_unpack(move));
}

static json_t *dtw_json(int dtw) {
    return dtw == NO_DTW ? json_null() : json_integer(dtw);
}

static void print_json(const Position *position, TablebaseValue value, int dtw,
                       const TablebaseMoves *ranked) {
    json_t *legal = json_array();
    for (const TablebaseMove *move = ranked->moves; move < ranked->moves + ranked->count; move++) {
        json_array_append_new(legal, json_pack("{so si si so}", "uci", move_json(move->move), "wdl",
                                               move->value.wdl, "dtz", move->value.dtz, "dtw",
                                               dtw_json(move->dtw)));
    }
    json_print(json_pack("{ss si si so so? ss so sn}", "fen", fen_write(position).text, "wdl",
                         value.wdl, "dtz", value.dtz, "dtw", dtw_json(dtw), "move",
                         ranked->count ? move_json(ranked->moves[0].move) : NULL, "verdict",
                         wdl_name(wdl_at_clock(value, position->clock)), "legal", legal, "error"));
}

static void print_value(TablebaseValue value, int dtw, int clock) {
    fputs(wdl_name(value.wdl), stdout);
    if (value.dtz) {
        printf(", dtz %d", value.dtz);
    }
    if (dtw != NO_DTW && dtw != 0) {
        printf(", dtw %d", dtw);
    }
    if (abs(value.wdl) == WDL_WIN && wdl_at_clock(value, clock) == WDL_DRAW) {
        printf(", but a draw with the clock at %d", clock);
    }
}

// A file gets a line for each position, and a single position one for each move too.
static bool print_plain(const Position *position, TablebaseValue value, int dtw,
                        const TablebaseMoves *ranked, Error *error) {
    printf("%s: ", fen_write(position).text);
    print_value(value, dtw, position->clock);
    if (ranked->count == 0) {
        puts("; the game is over");
        return true;
    }
    Move best = losing_move_unpack(ranked->moves[0].move);
    if (!print_line("; best move", position, &best, 1, error)) {
        return false;
    }
    for (int i = 0; !file_flag && i < ranked->count; i++) {
        Move move = losing_move_unpack(ranked->moves[i].move);
        fputs("  ", stdout);
        print_value(ranked->moves[i].value, ranked->moves[i].dtw, position->clock);
        if (!print_line(":", position, &move, 1, error)) {
            return false;
        }
    }
    return true;
}

static bool probe(const ProbeRun *run, const Position *position, Error *error) {
    TablebaseValue value;
    TablebaseMoves ranked;
    LosingBoard board = losing_board_of(position);
    int dtw;
    if (!tablebase_probe_position(run->tables, position, &value, &ranked, error) ||
        !tablebase_probe_dtw(run->tables, &board, &dtw, error)) {
        return false;
    }
    if (run->flags->json) {
        print_json(position, value, dtw, &ranked);
        return true;
    }
    return print_plain(position, value, dtw, &ranked, error);
}

static void report_line(const ProbeRun *run, long number, Error *error) {
    error_locate(error, "line %ld", number);
    print_error("%s: %s", file_flag, error->message);
    if (run->flags->json) {
        json_print(json_pack("{so}", "error", json_text(error->message)));
    }
}

static bool probe_line(void *context, const char *text, long number, Error *error) {
    (void)error;
    ProbeRun *run = context;
    if (number < run->next_line || fen_list_is_comment(text)) {
        return true;
    }
    run->next_line = number + 1;
    run->has_fens = true;
    Position position;
    Error fault;
    if (!fen_list_read(run->flags->rules, text, &position, &fault) ||
        !probe(run, &position, &fault)) {
        report_line(run, number, &fault);
        run->has_failed = true;
    }
    return true;
}

// A bad line is reported, and fails the command without ending it.
static bool probe_file(ProbeRun *run, Error *error) {
    const Stop *stop = flags_stop(run->flags);
    if (!lines_visit(file_flag, encoding_flag, stop, probe_line, run, error)) {
        if (stop_is_due(stop)) {
            error_set(error, "stopped; to go on, use --from %ld", run->next_line);
        }
        return FAIL_AT(error, "%s", file_flag);
    }
    if (!run->has_fens) {
        return FAIL(error, "%s holds no FEN%s", file_flag,
                    run->next_line > 1 ? " from that line on" : "");
    }
    // Bad lines have been reported.
    error->message[0] = '\0';
    return !run->has_failed;
}

static bool probe_flags(const ProbeRun *run, Error *error) {
    History history = {0};
    bool is_found =
        flags_history(run->flags, &history, error) && probe(run, &history.position, error);
    history_free(&history);
    return is_found;
}

static ExitStatus run_probe(const Flags *flags, const char *folder, Error *error) {
    int first_line = 1;
    if (!input_check_encoding(encoding_flag, error) ||
        !flag_number("from", from_flag, 1, INT_MAX, &first_line, error)) {
        return EXIT_BAD_USAGE;
    }
    Tablebase *tables = tablebase_open(folder, flags_hash_mb(flags, USUAL_TABLE_CACHE_MB), error);
    ProbeRun run = {flags, tables, first_line};
    bool is_done = tables && (file_flag ? probe_file(&run, error) : probe_flags(&run, error));
    tablebase_close(tables);
    return exit_status_of(is_done);
}

enum { BUILD, VERIFY, PROBE };

static const Action ACTIONS[] = {
    [BUILD] = {"build", "[ENDING...]", 0, ANY_OPERANDS},
    [VERIFY] = {"verify", "[ENDING...]", 0, ANY_OPERANDS},
    [PROBE] = {"probe", "--fen FEN, or --file FILE", 0, 0},
    {NULL},
};

static bool check_usage(const Flags *flags, int action, Error *error) {
    if (flags->rules && !capabilities_of(flags->rules)->has_tablebase) {
        return FAIL(error, "only Losing Chess has endgame tables");
    }
    if (action != PROBE && (flags_have_position(flags) || file_flag)) {
        return FAIL(error, "positions go with probe; %s takes --men, or endings such as KRvN",
                    ACTIONS[action].name);
    }
    if (action == PROBE && (men_flag || flags_have_position(flags) == (file_flag != NULL))) {
        return FAIL(error, "usage: tremolo tables probe %s", ACTIONS[PROBE].usage);
    }
    return !from_flag || action == VERIFY || file_flag ||
           FAIL(error, "--from: it goes with verify, or with probe --file");
}

static ExitStatus run_tables(const Flags *flags, Error *error) {
    int action = actions_choose("tables", ACTIONS, flags->operands, false, error);
    if (action == NO_ACTION || !check_usage(flags, action, error)) {
        return EXIT_BAD_USAGE;
    }
    g_autofree char *folder = tables_folder(dir_flag);
    return action == PROBE ? run_probe(flags, folder, error)
                           : run_job(flags, folder, action == BUILD, error);
}

const Command TABLES_COMMAND = {
    .name = "tables",
    .operands = "build|verify|probe [ENDING...]",
    .summary = "Build, check or look up the endgame tables of Losing Chess",
    .example = "tremolo tables build --men 4\n"
               "  tremolo tables probe --fen \"8/8/8/8/2k5/8/8/R7 w\"",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("dir", &dir_flag, "The tables' folder (in your data directory)", "DIR"),
            TEXT_FLAG("men", &men_flag, "Build or verify all endings of up to so many, 2 to 5 (4)",
                      "N"),
            TEXT_FLAG("from", &from_flag, "Go on where verify or probe was stopped", "PLACE"),
            TEXT_FLAG("file", &file_flag, "Probe each FEN of a file; - is standard input", "FILE"),
            TEXT_FLAG("encoding", &encoding_flag, "Its encoding, if it is not UTF-8", "NAME"),
            {NULL},
        },
    .idle_flags = "ten-series no-ten-series nodes seed",
    .run = run_tables,
};
