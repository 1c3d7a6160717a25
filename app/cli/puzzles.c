#include "cli/command.h"
#include "io/json.h"
#include "io/pgn_file.h"
#include "io/puzzle_file.h"
#include "rules/variants.h"
#include "study/losing_puzzle.h"
#include "study/miner.h"

enum { USUAL_NODES = 200000, USUAL_PROVING_NODES = 10000000, USUAL_HASH_MB = 1 };

static char *check_path;
static char *per_grade_flag;
static gboolean prove_flag;

static json_t *grades_json(const PuzzleSet *set) {
    json_t *variants = json_object();
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        json_t *counts = json_array();
        for (int grade = 1; grade <= MAX_GRADE; grade++) {
            json_array_append_new(counts, json_integer(puzzle_set_count(set, *rules, grade)));
        }
        json_object_set_new(variants, (*rules)->name, counts);
    }
    return variants;
}

static void print_grades(FILE *out, const PuzzleSet *set) {
    fprintf(out, "%zu good puzzle%s, by grade:\n", set->count, set->count == 1 ? "" : "s");
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        fprintf(out, "  %-10s", (*rules)->name);
        for (int grade = 1; grade <= MAX_GRADE; grade++) {
            fprintf(out, " %5d", puzzle_set_count(set, *rules, grade));
        }
        fputc('\n', out);
    }
}

static bool prove(const Flags *flags, const PuzzleSet *set, Error *error) {
    PuzzleLimits limits = {flags_stop(flags), flags->nodes ? flags->nodes : USUAL_PROVING_NODES};
    for (size_t i = 0; i < set->count; i++) {
        const Puzzle *puzzle = &set->items[i];
        if (!puzzle->position.rules->has_series && !losing_puzzle_prove(puzzle, limits, error)) {
            return FAIL_AT(error, "puzzle " PUZZLE_ID_FORMAT, puzzle->id);
        }
    }
    return true;
}

static bool check(const Flags *flags, Error *error) {
    PuzzleSet set = {0};
    bool is_valid =
        (puzzle_file_read(check_path, &set, error) && (!prove_flag || prove(flags, &set, error))) ||
        FAIL_AT(error, "%s", check_path);
    if (flags->json) {
        json_print(json_pack("{sb sI so}", "valid", is_valid, "puzzles", (json_int_t)set.count,
                             "grades", grades_json(&set)));
    } else if (is_valid) {
        print_grades(stdout, &set);
    }
    puzzle_set_free(&set);
    return is_valid;
}

static bool take_game(void *miner, const Game *game, Error *error) {
    return miner_take_game(miner, &game->main_line, error);
}

// What was found before a bad game, or before Ctrl-C, is still written.
static bool mine(const Flags *flags, int per_grade, Error *error) {
    Miner miner = {.search = {.threads = flags->threads,
                              .hash_mb = flags_hash_mb(flags, USUAL_HASH_MB),
                              .nodes = flags->nodes ? flags->nodes : USUAL_NODES,
                              .seed = flags->seed,
                              .stop = flags_stop(flags)},
                   .per_grade = per_grade};
    bool is_done = true;
    for (char **path = flags->operands; is_done && *path; path++) {
        is_done = pgn_file_visit(*path, flags->rules, take_game, &miner, error) ||
                  FAIL_AT(error, "%s", *path);
    }
    if (is_done || miner.set.count > 0) {
        puzzle_set_sort(&miner.set);
        puzzle_file_print(&miner.set);
        print_grades(stderr, &miner.set);
    }
    puzzle_set_free(&miner.set);
    return is_done;
}

static bool check_usage(const Flags *flags, Error *error) {
    if (flags_have_start(flags) || flags->moves) {
        return FAIL(error, "puzzles takes its positions and moves from the files");
    }
    if (check_path) {
        return (!flags->operands && !per_grade_flag) ||
               FAIL(error, "--check: it takes one puzzle file, and no games or --per-grade");
    }
    if (prove_flag) {
        return FAIL(error, "--prove: it goes with --check");
    }
    return flags->operands || FAIL(error, "name a PGN file to mine, or --check a puzzle file");
}

static ExitStatus run(const Flags *flags, Error *error) {
    int per_grade = MAX_PUZZLES;
    if (!check_usage(flags, error) ||
        !flag_number("per-grade", per_grade_flag, 1, MAX_PUZZLES, &per_grade, error)) {
        return EXIT_BAD_USAGE;
    }
    return exit_status_of(check_path ? check(flags, error) : mine(flags, per_grade, error));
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
            TEXT_FLAG("check", &check_path, "Replay the solutions of a puzzle file", "FILE"),
            SWITCH_FLAG("prove", &prove_flag, "With --check, prove the Losing puzzles afresh"),
            {NULL},
        },
    .run = run,
};
