#include "base/random.h"
#include "cli/command.h"
#include "io/input.h"
#include "io/proof_inputs.h"
#include "io/saved_start.h"
#include "notation/fen.h"
#include "terminal/puzzles.h"

#define USUAL_TIME (2 * SECOND)

enum { USUAL_LEVEL = 4 };

static char *color_flag;
static char *level_flag;
static char *load_path;
static char *puzzle_flag;
static char *store_flag;
static char *encoding;
static gboolean has_two_players;
static gboolean hides_warnings;
static gboolean saves_start;
static gboolean forgets_start;

static bool read_color(PlaySettings *settings, Error *error) {
    const char *name = color_flag ? color_flag : "white";
    if (g_ascii_strcasecmp(name, "random") == 0) {
        settings->engine_color = (Color)(random_mix(settings->seed) & 1);
        return true;
    }
    settings->engine_color = g_ascii_strcasecmp(name, "black") == 0 ? WHITE : BLACK;
    return g_ascii_strcasecmp(name, color_name(opponent_of(settings->engine_color))) == 0 ||
           FAIL(error, "--color: expected white, black or random, not \"%.40s\"", name);
}

static bool check_usage(const Flags *flags, Error *error) {
    if (flags->json) {
        return FAIL(error, "--json: play is for people; programs use uci");
    }
    if (load_path && flags_have_position(flags)) {
        return FAIL(error, "--load: the file gives the position and the moves");
    }
    if (puzzle_flag && (load_path || flags_have_position(flags) || color_flag || has_two_players)) {
        return FAIL(error, "--puzzle: the puzzle gives the position and the sides");
    }
    if (saves_start && (forgets_start || !flags_have_start(flags))) {
        return FAIL(error, "--save-start: it needs --fen or --antichess960, and no --forget-start");
    }
    return input_check_encoding(encoding, error);
}

static bool read_settings(const Flags *flags, PlaySettings *settings, Error *error) {
    *settings = (PlaySettings){
        .has_engine = !has_two_players,
        .level = USUAL_LEVEL,
        .has_chosen_sides = color_flag || has_two_players,
        .has_chosen_level = level_flag != NULL,
        .warns_of_mate = !hides_warnings,
        .ten_series = flags->ten_series,
        .time = flags->time || flags->nodes ? flags->time : USUAL_TIME,
        .nodes = flags->nodes,
        .threads = flags_search_threads(flags),
        .hash_mb = flags_hash_mb(flags, DEFAULT_HASH_MB),
        .seed = flags->has_seed ? flags->seed : g_random_int(),
        .encoding = encoding,
        .language = flags->language,
        .puzzle = puzzle_flag,
    };
    return read_color(settings, error) &&
           flag_number("level", level_flag, 1, MAX_LEVEL, &settings->level, error);
}

static bool choose_opening(const Flags *flags, History *opening, Error *error) {
    Position start;
    bool takes_saved_start = !flags_have_start(flags) && !load_path && !forgets_start;
    if (!flags_start(flags, &start, error) ||
        (takes_saved_start && !saved_start_load(start.rules, &start, error)) ||
        !flags_play(flags, &start, opening, error)) {
        return false;
    }
    Position usual = fen_start_position(start.rules);
    return !(saves_start || forgets_start) ||
           saved_start_store(saves_start ? &start : &usual, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    PlaySettings settings;
    if (!check_usage(flags, error) || !read_settings(flags, &settings, error)) {
        return EXIT_BAD_USAGE;
    }
    History opening = {0};
    ProofInputs inputs;
    bool is_done = proof_inputs_open_for_engine(&inputs, NULL, NULL, error) &&
                   proof_inputs_open_store(&inputs, store_flag, flags->nodes != 0, error);
    settings.oracle = proof_inputs_oracle(&inputs);
    is_done = is_done && choose_opening(flags, &opening, error) &&
              terminal_play(&settings, &opening, load_path, error);
    proof_inputs_close(&inputs);
    history_free(&opening);
    return exit_status_of(is_done);
}

const Command PLAY_COMMAND = {
    .name = "play",
    .summary = "Play a game in the terminal",
    .example = "tremolo play --variant tremendous --color black --level 2",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("color", &color_flag, "Your side: white (the default), black or random",
                      "SIDE"),
            {"colour", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &color_flag, NULL, NULL},
            TEXT_FLAG("level", &level_flag, "The engine's strength, 1 to 8 (4)", "N"),
            SWITCH_FLAG("two-players", &has_two_players, "Two people play, without the engine"),
            SWITCH_FLAG("no-warnings", &hides_warnings,
                        "At levels 1 to 3, give no warning of mate"),
            TEXT_FLAG("load", &load_path, "Go on with the first game of a PGN file", "FILE"),
            TEXT_FLAG("puzzle", &puzzle_flag, "Solve one: " PUZZLE_CHOICES, "KIND"),
            TEXT_FLAG("encoding", &encoding, "The encoding of loaded files, if not UTF-8", "NAME"),
            STORE_FLAG(&store_flag),
            SWITCH_FLAG("save-start", &saves_start, "Keep this start position for new games"),
            SWITCH_FLAG("forget-start", &forgets_start, "Go back to the usual start position"),
            {NULL},
        },
    .idle_flags = "json",
    .run = run,
};
