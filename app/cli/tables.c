#include <glib/gstdio.h>

#include "base/sealed.h"
#include "cli/actions.h"
#include "cli/command.h"
#include "cli/tables_probe.h"
#include "core/rules.h"
#include "engine/capabilities.h"
#include "io/diagnostics.h"
#include "io/input.h"
#include "io/json.h"
#include "io/tables_folder.h"
#include "losing/tablebase/job.h"
#include "losing/tablebase/tablebase.h"

#define REPORT_PERIOD (2 * SECOND)

static char *dir_flag;
static char *men_flag;
static char *from_flag;
static char *file_flag;
static char *encoding_flag;

typedef struct Reporter {
    Microseconds started;
    Microseconds reported;
} Reporter;

static void report_progress(void *context, const TablebaseProgress *progress) {
    Reporter *reporter = context;
    Microseconds now = clock_now();
    if (now - reporter->reported >= REPORT_PERIOD) {
        reporter->reported = now;
        double work_left = (double)(progress->total_work - progress->finished_work);
        double seconds = (double)(now - reporter->started) / SECOND;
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

// Up to the most men that any table there has, so that a gap is found and not passed over.
static int men_in_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int men = MIN_TABLEBASE_MEN;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *stem = g_strndup(name, strcspn(name, "."));
        Ending ending;
        if (g_str_has_suffix(name, TABLE_SUFFIX) && ending_read(stem, &ending, &(Error){""})) {
            men = max_int(men, ending.count);
        }
    }
    return men;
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
    g_autofree Ending *chosen = g_new(Ending, g_strv_length(names));
    Reporter reporter = {clock_now(), clock_now()};
    TablebaseJob job = {folder,
                        .chosen = chosen,
                        .threads = flags_threads_or_cores(flags),
                        .on_progress = report_progress,
                        .on_damage = report_damage,
                        .context = &reporter};
    for (; *names; names++) {
        if (!ending_read(*names, &chosen[job.chosen_count++], error)) {
            return EXIT_BAD_USAGE;
        }
    }
    if (job.chosen_count == 0) {
        job.men = builds ? MAX_TABLEBASE_MEN : men_in_folder(folder);
    }
    if (!flag_number("men", men_flag, MIN_TABLEBASE_MEN, MAX_TABLEBASE_MEN, &job.men, error)) {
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

static ExitStatus run_probe(const Flags *flags, const char *folder, Error *error) {
    FenFile file = {file_flag, encoding_flag, .first_line = 1};
    if (!input_check_encoding(encoding_flag, error) ||
        !flag_number("from", from_flag, 1, INT_MAX, &file.first_line, error)) {
        return EXIT_BAD_USAGE;
    }
    return exit_status_of(probe_positions(flags, folder, file, error));
}

static ExitStatus run(const Flags *flags, Error *error) {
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
            TEXT_FLAG("men", &men_flag, "Build or verify all endings of up to so many (4)", "N"),
            TEXT_FLAG("from", &from_flag, "Go on where verify or probe was stopped", "PLACE"),
            TEXT_FLAG("file", &file_flag, "Probe each FEN of a file; - is standard input", "FILE"),
            TEXT_FLAG("encoding", &encoding_flag, "Its encoding, if it is not UTF-8", "NAME"),
            {NULL},
        },
    .idle_flags = "ten-series no-ten-series nodes seed",
    .run = run,
};
