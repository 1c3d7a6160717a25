#include "cli/command.h"
#include "cli/game_files.h"
#include "game/pgn_writer.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "notation/fen.h"
#include "picture/printable.h"

static gboolean writes_pgn;
static gboolean writes_html;
static gboolean flips;
static GameFileFlags file_flags;

typedef struct Replay {
    const Flags *flags;
    GameFiles files;
    Game game;
    bool has_begun_page;
    bool has_failed;
} Replay;

// One game, as far as it could be read.
typedef struct GameReport {
    const char *path;
    long number;
    const Game *game;
    bool has_position;
    Outcome outcome;
    const char *error; // or NULL
} GameReport;

static void print_json(const GameReport *report) {
    const Game *game = report->game;
    Fen fen = fen_write(&game->main_line.position);
    json_print(json_pack("{so sI sI ss? ss ss so}", "file", json_text(report->path), "game",
                         (json_int_t)report->number, "plies", (json_int_t)game->main_line.count,
                         "fen", report->has_position ? fen.text : NULL, "result",
                         result_text(report->outcome.result), "declared",
                         result_text(game->declared), "error", json_text(report->error)));
}

static void print_plain(const GameReport *report) {
    const Game *game = report->game;
    const char *reason = reason_name(report->outcome.reason);
    printf("%s: game %ld: %zu plies, %s (%s), declared %s\n", report->path, report->number,
           game->main_line.count, result_text(report->outcome.result),
           reason ? reason : "unfinished on the board", result_text(game->declared));
}

static bool print_html(Replay *replay, Error *error) {
    g_autoptr(GString) page = g_string_new("");
    if (!replay->has_begun_page) {
        printable_begin(page, &replay->game);
        replay->has_begun_page = true;
    }
    bool is_written = printable_add_game(page, &replay->game, flips, error);
    fputs(page->str, stdout);
    return is_written;
}

static bool conclude(Replay *replay, GameReport *report, Error *error) {
    const Position *end = &report->game->main_line.position;
    if (!end->rules->outcome(end, &report->outcome, error) ||
        (writes_pgn && !pgn_write_game(stdout, report->game, error)) ||
        (writes_html && !print_html(replay, error))) {
        return FAIL_AT(error, "game %ld", report->number);
    }
    if (!writes_pgn && !writes_html && !replay->flags->json) {
        print_plain(report);
    }
    return true;
}

static void report_game(Replay *replay, GameReport report, PgnStatus status, Error *error) {
    history_override_ten_series(&replay->game.main_line, replay->flags->ten_series);
    report.has_position = status != PGN_BAD_TAGS;
    if (status == PGN_BAD_MOVES) {
        const Position *reached = &replay->game.main_line.position;
        reached->rules->outcome(reached, &report.outcome, &(Error){""});
    }
    if (status != PGN_GAME || !conclude(replay, &report, error)) {
        report.error = error->message;
        replay->has_failed = true;
        print_error("%s: %s", report.path, error->message);
    }
    if (replay->flags->json) {
        print_json(&report);
    }
}

static void replay_games(Replay *replay) {
    GameFiles *files = &replay->files;
    Error error;
    PgnStatus status;
    while (!ferror(stdout) &&
           (status = game_files_next(files, &replay->game, &error)) != PGN_FINISHED) {
        GameReport report = {
            .path = *files->place.path, .number = files->place.number, .game = &replay->game};
        report_game(replay, report, status, &error);
    }
    if (replay->has_begun_page) {
        g_autoptr(GString) end = g_string_new("");
        printable_end(end);
        fputs(end->str, stdout);
    }
    if (files->is_stopped) {
        game_files_tell_stop(files, files->place);
    }
    replay->has_failed |= files->has_failed || files->is_stopped;
}

static bool check_usage(const Flags *flags, Error *error) {
    if (!flags->operands) {
        return FAIL(error, "name a PGN file, or - for standard input");
    }
    if (flags->moves) {
        return FAIL(error, "--moves: replay takes its moves from the files");
    }
    if (writes_pgn && flags->json) {
        return FAIL(error, "--pgn: it cannot share the output with --json");
    }
    if (writes_html && (writes_pgn || flags->json)) {
        return FAIL(error, "--html: it cannot share the output with --pgn or --json");
    }
    if (flips && !writes_html) {
        return FAIL(error, "--flip: it is for the diagrams of --html");
    }
    return game_files_check_flags(&file_flags, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    if (!check_usage(flags, error)) {
        return EXIT_BAD_USAGE;
    }
    Replay replay = {flags};
    if (!game_files_open(&replay.files, flags, &file_flags, error)) {
        return EXIT_BAD_INPUT;
    }
    replay_games(&replay);
    game_files_close(&replay.files);
    game_free(&replay.game);
    return exit_status_of(!replay.has_failed);
}

const Command REPLAY_COMMAND = {
    .name = "replay",
    .operands = "FILE...",
    .summary = "Check the games in PGN or typed files (- is standard input)",
    .example = "tremolo replay --pgn games.pgn > clean.pgn",
    .own_flags =
        (const GOptionEntry[]){
            SWITCH_FLAG("pgn", &writes_pgn, "Write the good games out as clean PGN"),
            SWITCH_FLAG("html", &writes_html, "Write them as a page to print, with diagrams"),
            SWITCH_FLAG("flip", &flips, "Turn that page's diagrams round"),
            FROM_GAME_FLAG(&file_flags.from),
            ENCODING_FLAG(&file_flags.encoding),
            {NULL},
        },
    .idle_flags = "moves nodes seed threads hash",
    .run = run,
};
