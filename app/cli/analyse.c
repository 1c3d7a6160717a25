#include <inttypes.h>

#include "cli/analyse_games.h"
#include "cli/command.h"
#include "engine/capabilities.h"
#include "engine/chances.h"
#include "engine/engine.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "io/pgn_file.h"
#include "io/position_json.h"
#include "io/proof_inputs.h"
#include "series/solve/referee.h"
#include "terminal/text_view.h"

#define USUAL_TIME SECOND

static char *lines_flag;
static char *depth_flag;
static char *level_flag;
static GameFileFlags file_flags;
static char *tables_flag;
static char *store_flag;
static char **known_flag;

static bool allows_mate(const SearchLine *line) {
    return !line->mate && line->score < ALLOWS_MATE_SCORE + MATE_RANGE;
}

static char *describe_score(const Rules *rules, const SearchLine *line) {
    if (line->mate) {
        return g_strdup_printf("%s in %d%s:", line->mate > 0 ? "wins" : "loses", abs(line->mate),
                               rules->has_series && line->mate != 1 ? " series" : "");
    }
    if (capabilities_of(rules)->has_tablebase && score_is_decisive(line->score)) {
        return g_strdup_printf("%s, by the tables:", line->score > 0 ? "wins" : "loses");
    }
    return allows_mate(line) ? g_strdup("allows mate:")
                             : g_strdup_printf("%+.2f:", line->score / 100.0);
}

static bool print_search_line(Position position, const SearchLine *line, Error *error) {
    g_autofree char *score = describe_score(position.rules, line);
    bool is_mated_next = position.rules->has_series && (allows_mate(line) || line->mate == -1);
    int length = is_mated_next ? line->turn_length : line->length;
    if (!print_line(score, &position, line->moves, length, error)) {
        return false;
    }
    for (int i = 0; i < length; i++) {
        position.rules->play(&position, line->moves[i]);
    }
    return length == line->length ||
           print_line("  the mate:", &position, &line->moves[length], line->length - length, error);
}

static void warn_of_last_series(const History *history, const SearchLine *best) {
    const Position *position = &history->position;
    if (position->rules->has_series && history->count > 0 && position->played == 0 &&
        best->mate == 1) {
        puts("The last series allows mate.");
    }
}

static void print_chances(const Position *position, const SearchLine *line) {
    WdlEstimate chances;
    if (chances_estimate(position, line, &chances)) {
        printf("%s's chances: win %.0f%%, draw %.0f%%, loss %.0f%%\n", color_name(position->side),
               chances.win / 10.0, chances.draw / 10.0, chances.loss / 10.0);
    }
}

static bool print_plain(const History *history, const SearchReport *report, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!referee_outcome(history, &outcome, error)) {
        return false;
    }
    if (report->line_count == 0) {
        print_outcome(outcome);
        return true;
    }
    warn_of_last_series(history, &report->lines[0]);
    print_turn(position);
    for (int i = 0; i < report->line_count; i++) {
        if (!print_search_line(*position, &report->lines[i], error)) {
            return false;
        }
    }
    print_chances(position, &report->lines[0]);
    printf("Depth %d, %" PRIu64 " nodes\n", report->depth, report->nodes);
    return true;
}

static bool analyse(const EngineTask *task, bool as_json, Error *error) {
    Engine *engine = engine_new(error);
    const SearchReport *report = engine ? engine_search(engine, task, error) : NULL;
    if (report && report->warning.message[0]) {
        print_warning("%s", report->warning.message);
    }
    if (report && as_json) {
        json_print(report_json(&task->request.history->position, report));
    }
    bool is_done = report && (as_json || print_plain(task->request.history, report, error));
    engine_free(engine);
    return is_done;
}

// Many lines of a long series take a while to write.
static const Stop *stop_for(const Flags *flags, const SearchRequest *request) {
    const Microseconds per_move = 3;
    Microseconds writing =
        per_move * request->lines * position_moves_left(&request->history->position);
    Flags timed = *flags;
    timed.time = flags->time || flags->nodes || depth_flag ? flags->time : USUAL_TIME;
    timed.time -= min_int64(writing, timed.time / 2);
    return flags_stop(&timed);
}

static bool analyse_position(const Flags *flags, EngineTask task, Error *error) {
    History history = {0};
    bool is_done = flags_history(flags, &history, error);
    if (is_done) {
        task.request.history = &history;
        task.request.stop = stop_for(flags, &task.request);
        is_done = analyse(&task, flags->json, error);
    }
    history_free(&history);
    return is_done;
}

static bool check_usage(const Flags *flags, Error *error) {
    if (flags->operands && (flags->moves || lines_flag)) {
        return FAIL(error, "--%s: it is for one position, and goes with no file",
                    flags->moves ? "moves" : "lines");
    }
    if (!flags->operands && file_flags.from) {
        return FAIL(error, "--from: it goes with files of games");
    }
    return game_files_check_flags(&file_flags, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    EngineTask task = {
        .request = {.lines = 1,
                    .threads = flags_search_threads(flags),
                    .nodes = flags->nodes,
                    .seed = flags->seed},
        .hash_mb = flags_hash_mb(flags, DEFAULT_HASH_MB),
        .level = MAX_LEVEL,
    };
    if (!flag_number("lines", lines_flag, 1, MAX_LINES, &task.request.lines, error) ||
        !flag_number("depth", depth_flag, 1, MAX_SEARCH_DEPTH, &task.request.depth, error) ||
        !flag_number("level", level_flag, 1, MAX_LEVEL, &task.level, error) ||
        !check_usage(flags, error)) {
        return EXIT_BAD_USAGE;
    }
    ProofInputs inputs;
    bool is_done = proof_inputs_open_for_engine(&inputs, tables_flag, known_flag, error) &&
                   proof_inputs_open_store(&inputs, store_flag, flags->nodes != 0, error);
    task.oracle = proof_inputs_oracle(&inputs);
    is_done =
        is_done && (flags->operands ? analyse_games(flags, &task, inputs.store, &file_flags, error)
                                    : analyse_position(flags, task, error));
    proof_inputs_close(&inputs);
    return exit_status_of(is_done);
}

const Command ANALYSE_COMMAND = {
    .name = "analyse",
    .operands = "[FILE...]",
    .summary = "Give the engine's choice, or mark the mistakes in PGN files",
    .example = "tremolo analyse --moves \"e4\" --time 2 --lines 3\n"
               "  tremolo analyse games.pgn > annotated.pgn",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("lines", &lines_flag, "Give the best N moves or series", "N"),
            TEXT_FLAG("depth", &depth_flag, "Stop at this depth", "N"),
            TEXT_FLAG("level", &level_flag, "Choose as level 1 to 8 would (8)", "N"),
            FROM_GAME_FLAG(&file_flags.from),
            ENCODING_FLAG(&file_flags.encoding),
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            STORE_FLAG(&store_flag),
            LIST_FLAG("known", &known_flag, "Follow this proof; may be repeated", "FILE"),
            {NULL},
        },
    .run = run,
};
