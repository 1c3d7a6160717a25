#include "cli/command.h"
#include "cli/game_files.h"
#include "engine/capabilities.h"
#include "io/json.h"
#include "io/proof_inputs.h"
#include "io/puzzle_file.h"
#include "rules/variants.h"
#include "study/puzzle.h"

enum {
    USUAL_NODES = 200000,
    USUAL_PROVING_NODES = 10000000,
    USUAL_HASH_MB = 1,
    TWO_SERIES_HASH_MB = 16
};

static GameFileFlags file_flags;
static char *check_path;
static char *keep_path;
static char *store_flag;
static char *per_grade_flag;
static gboolean prove_flag;
static gboolean two_series_flag;

static json_t *grades_json(const PuzzleSet *set, bool is_two_series) {
    json_t *variants = json_object();
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        json_t *counts = json_array();
        for (int grade = 1; grade <= MAX_GRADE; grade++) {
            json_array_append_new(
                counts, json_integer(puzzle_set_count(set, *rules, is_two_series, grade)));
        }
        json_object_set_new(variants, (*rules)->name, counts);
    }
    return variants;
}

static int count_retired(const PuzzleSet *set) {
    int count = 0;
    for (size_t i = 0; i < set->count; i++) {
        count += set->items[i].is_retired;
    }
    return count;
}

// A row of mates in two series is left out if it is empty.
static void print_row(FILE *out, const PuzzleSet *set, const Rules *rules, bool is_two_series) {
    g_autoptr(GString) row = g_string_new("");
    int total = 0;
    for (int grade = 1; grade <= MAX_GRADE; grade++) {
        int count = puzzle_set_count(set, rules, is_two_series, grade);
        g_string_append_printf(row, " %5d", count);
        total += count;
    }
    if (total > 0 || !is_two_series) {
        fprintf(out, "  %-10s%s%s\n", rules->name, row->str,
                is_two_series ? "  in two series" : "");
    }
}

static void print_grades(FILE *out, const PuzzleSet *set) {
    fprintf(out, "%zu good puzzle%s, by grade:\n", set->count, set->count == 1 ? "" : "s");
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        print_row(out, set, *rules, false);
        print_row(out, set, *rules, true);
    }
    if (count_retired(set) > 0) {
        fprintf(out, "  and %d retired\n", count_retired(set));
    }
}

// Replaying a solution proves a mate within the series. The Losing puzzles take long, and so need
// --prove.
static bool prove(const Flags *flags, const ProofInputs *inputs, const PuzzleSet *set,
                  Error *error) {
    QuickSolveRequest limits = {
        flags_stop(flags), flags->nodes ? flags->nodes : USUAL_PROVING_NODES,
        .oracle = proof_inputs_oracle(inputs), .proof_sink = store_sink(inputs->store)};
    MateRequest series_limits = {.hash_mb = flags_hash_mb(flags, TWO_SERIES_HASH_MB),
                                 .nodes = limits.nodes,
                                 .stop = limits.stop};
    int first = 1;
    if (!flag_number("from", file_flags.from, 1, (int)set->count, &first, error)) {
        return false;
    }
    for (size_t number = (size_t)first; number <= set->count; number++) {
        const Puzzle *puzzle = &set->items[number - 1];
        bool is_losing = capabilities_of(puzzle->position.rules)->puzzles == WIN_PUZZLES;
        if ((is_losing && prove_flag && !losing_puzzle_prove(puzzle, limits, error)) ||
            (puzzle->is_two_series && !two_series_puzzle_prove(puzzle, &series_limits, error))) {
            return stop_is_due(limits.stop)
                       ? FAIL(error, "stopped with no fault so far; to go on, use --from %zu",
                              number)
                       : FAIL_AT(error, "puzzle " PUZZLE_ID_FORMAT, puzzle->id);
        }
    }
    return true;
}

static bool check(const Flags *flags, const ProofInputs *inputs, Error *error) {
    PuzzleSet set = {0};
    bool is_valid = (puzzle_file_read(check_path, file_flags.encoding, &set, error) &&
                     prove(flags, inputs, &set, error)) ||
                    FAIL_AT(error, "%s", check_path);
    if (flags->json) {
        json_print(json_pack("{sb sI so so si}", "valid", is_valid, "puzzles",
                             (json_int_t)set.count, "grades", grades_json(&set, false),
                             "two_series", grades_json(&set, true), "retired",
                             count_retired(&set)));
    } else if (is_valid) {
        print_grades(stdout, &set);
    }
    puzzle_set_free(&set);
    return is_valid;
}

static bool mine_games(Miner *miner, GameFiles *files, Error *error) {
    Game game = {0};
    PgnStatus status;
    while ((status = game_files_next(files, &game, error)) == PGN_GAME) {
        if (!miner_take_game(miner, &game.main_line, error)) {
            error_locate(error, "game %ld", files->place.number);
            break;
        }
        if (stop_is_due(files->stop)) {
            break;
        }
    }
    game_free(&game);
    if (stop_is_due(files->stop) && *files->place.path) {
        game_files_tell_stop(files, files->place);
    } else if (status != PGN_FINISHED) {
        return FAIL_AT(error, "%s", *files->place.path);
    }
    *error = (Error){""};
    return !files->has_failed;
}

static bool keep_puzzles(Miner *miner, Error *error) {
    PuzzleSet kept = {0};
    bool is_done = !keep_path || puzzle_file_read(keep_path, NULL, &kept, error);
    for (size_t i = 0; is_done && i < kept.count; i++) {
        is_done = miner_keep(miner, &kept.items[i], error);
    }
    puzzle_set_free(&kept);
    if (!is_done) {
        puzzle_set_free(&miner->set); // a part of the file must not pass for the whole
    }
    return is_done || FAIL_AT(error, "%s", keep_path);
}

// What was found before a bad game, or before Ctrl-C, is still written.
static bool mine(const Flags *flags, const ProofInputs *inputs, int per_grade, Error *error) {
    GameFiles files;
    if (!game_files_open(&files, flags, &file_flags, error)) {
        return false;
    }
    Miner miner = {.search = {.threads = flags->threads,
                              .hash_mb = flags_hash_mb(flags, two_series_flag ? TWO_SERIES_HASH_MB
                                                                              : USUAL_HASH_MB),
                              .nodes = flags->nodes ? flags->nodes : USUAL_NODES,
                              .seed = flags->seed,
                              .stop = files.stop},
                   .per_grade = per_grade,
                   .wants_two_series = two_series_flag,
                   .oracle = proof_inputs_oracle(inputs),
                   .proof_sink = store_sink(inputs->store)};
    bool is_done = keep_puzzles(&miner, error) && mine_games(&miner, &files, error);
    game_files_close(&files);
    if (is_done || miner.set.count > 0) {
        puzzle_set_sort(&miner.set);
        puzzle_file_print(&miner.set);
        print_grades(stderr, &miner.set);
    }
    puzzle_set_free(&miner.set);
    return is_done;
}

static bool check_usage(const Flags *flags, Error *error) {
    if (flags_have_position(flags)) {
        return FAIL(error, "puzzles takes its positions and moves from the files");
    }
    if (check_path) {
        return (!flags->operands && !per_grade_flag && !keep_path && !two_series_flag) ||
               FAIL(error, "--check: it takes one puzzle file, and no games or flags for mining");
    }
    if (prove_flag) {
        return FAIL(error, "--prove: it goes with --check");
    }
    return flags->operands || FAIL(error, "name a PGN file to mine, or --check a puzzle file");
}

static ExitStatus run(const Flags *flags, Error *error) {
    int per_grade = MAX_PUZZLES;
    if (!check_usage(flags, error) || !game_files_check_flags(&file_flags, error) ||
        !flag_number("per-grade", per_grade_flag, 1, MAX_PUZZLES, &per_grade, error)) {
        return EXIT_BAD_USAGE;
    }
    ProofInputs inputs = {0};
    bool is_done =
        proof_inputs_open_store(&inputs, store_flag, flags->nodes != 0, error) &&
        (check_path ? check(flags, &inputs, error) : mine(flags, &inputs, per_grade, error));
    proof_inputs_close(&inputs);
    return exit_status_of(is_done);
}

const Command PUZZLES_COMMAND = {
    .name = "puzzles",
    .operands = "FILE...",
    .summary = "Mine puzzles from games, or check a file of them",
    .example = "tremolo puzzles games.pgn --per-grade 25 > puzzles.jsonl",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("per-grade", &per_grade_flag, "Keep at most N of each variant and grade",
                      "N"),
            SWITCH_FLAG("two-series", &two_series_flag,
                        "In series games, find mates in two series"),
            TEXT_FLAG("keep", &keep_path, "Add to the puzzles of this file, whose ids stay",
                      "FILE"),
            TEXT_FLAG("check", &check_path, "Replay a file's solutions, and prove its mates",
                      "FILE"),
            SWITCH_FLAG("prove", &prove_flag, "With --check, prove the Losing puzzles"),
            TEXT_FLAG("from", &file_flags.from, "Begin at this game, or prove from this puzzle",
                      "N"),
            STORE_FLAG(&store_flag),
            ENCODING_FLAG(&file_flags.encoding),
            {NULL},
        },
    .idle_flags = "fen antichess960 moves ten-series no-ten-series",
    .run = run,
};
