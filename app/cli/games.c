// The library of games on the command line. The commands see the host's collection alone.
#include <inttypes.h>
#include <unistd.h>

#include "cli/actions.h"
#include "cli/command.h"
#include "cli/game_files.h"
#include "cli/games_review.h"
#include "game/pgn_writer.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "library/answers.h"
#include "library/import.h"
#include "library/reviews.h"

enum { USUAL_LIST_LENGTH = 50, PROGRESS_INTERVAL = 200 * MILLISECOND };

static char *library_flag;
static FilterTexts filter_flags;
static GameFileFlags file_flags;
static char *limit_flag;
static char *tables_flag;
static char *store_flag;
static gboolean removes_all;
static gboolean exports_reviews;

typedef struct GamesTask {
    const Flags *flags;
    char **operands; // after the action
    const char *path;
    LibraryView view;
    ProofInputs inputs; // for explore and review
    GameFilter filter;
    History line; // to the filter's position
    int limit;
    GArray *named; // a selection of the games whose ids are the operands, or NULL
} GamesTask;

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

typedef struct FileImport {
    GameFiles files;
    GameImport *batch;
    ImportCounts counts;
    int64_t refused;
    char **warned_of; // the last file that was found not to be UTF-8
    bool shows_progress;
    Microseconds next_progress;
} FileImport;

// The code that clears the line stays in the stream's buffer, and so comes just before whatever is
// printed next.
static void show_progress(FileImport *import) {
    if (import->shows_progress && clock_now() >= import->next_progress) {
        import->next_progress = clock_now() + PROGRESS_INTERVAL;
        int percent = input_percent_read(&import->files.file.input);
        if (percent >= 0) {
            fprintf(stderr, "%d%%, ", percent);
        }
        fprintf(stderr,
                "game %ld: %" PRId64 " added, %" PRId64 " already there, %" PRId64 " refused\r",
                import->files.place.number, import->counts.added, import->counts.duplicates,
                import->refused);
        fflush(stderr);
        fputs("\033[K", stderr);
    }
}

static void warn_of_encoding(FileImport *import, const Game *game) {
    GamePlace place = import->files.place;
    if (import->warned_of != place.path && !(g_utf8_validate(game_player(game, WHITE), -1, NULL) &&
                                             g_utf8_validate(game_player(game, BLACK), -1, NULL))) {
        import->warned_of = place.path;
        print_warning("%s: game %ld: names that are not UTF-8 are listed as Latin-1; --encoding "
                      "names another",
                      *place.path, place.number);
    }
}

static bool import_games(FileImport *import, TenSeries ten_series, Error *error) {
    GameFiles *files = &import->files;
    Game game = {0};
    Error cause;
    PgnStatus status;
    bool went_well = true;
    while (went_well && (status = game_files_next(files, &game, &cause)) != PGN_FINISHED) {
        history_override_ten_series(&game.main_line, ten_series);
        if (status != PGN_GAME ||
            !import_add_read(import->batch, files->file.reader, &game, HOST_OWNER, &cause)) {
            import->refused++;
            print_error("%s: %s", *files->place.path, cause.message);
        } else {
            warn_of_encoding(import, &game);
        }
        went_well = import_commit_if_due(import->batch, error);
        show_progress(import);
    }
    game_free(&game);
    return went_well && import_commit(import->batch, error);
}

static bool do_import(GamesTask *task, Error *error) {
    Flags flags = *task->flags;
    flags.operands = task->operands;
    FileImport import = {.shows_progress = isatty(STDERR_FILENO)};
    if (!game_files_open(&import.files, &flags, &file_flags, error)) {
        return false;
    }
    g_autoptr(GameImport) batch = import_new(task->view.library, (LibraryQuota){0}, &import.counts);
    import.batch = batch;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    bool is_stored = import_games(&import, flags.ten_series, error);
    game_files_close(&import.files);
    fflush(stderr);
    if (is_stored && import.files.is_stopped) {
        game_files_tell_stop(&import.files, import.files.place);
    }
    ImportCounts counts = import.counts;
    if (flags.json) {
        json_print(json_pack("{sI sI sI}", "added", (json_int_t)counts.added, "duplicates",
                             (json_int_t)counts.duplicates, "refused", (json_int_t)import.refused));
    } else {
        printf("%" PRId64 " game%s added, %" PRId64 " already there, %" PRId64 " refused\n",
               counts.added, plural(counts.added), counts.duplicates, import.refused);
    }
    return is_stored && !import.refused && !import.files.has_failed && !import.files.is_stopped;
}

static void print_tally(const char *label, const json_t *tally) {
    static const char *const RESULTS[] = {"white", "draws", "black"};
    json_int_t games = json_integer_value(json_object_get(tally, "games"));
    printf("%-10s %9" JSON_INTEGER_FORMAT, label, games);
    for (size_t i = 0; i < G_N_ELEMENTS(RESULTS); i++) {
        json_int_t count = json_integer_value(json_object_get(tally, RESULTS[i]));
        printf(" %5.0f%%", 100.0 * (double)count / (double)games);
    }
    const char *verdict = json_string_value(json_object_get(tally, "verdict"));
    if (verdict && strcmp(verdict, "unknown") != 0) {
        json_int_t moves = json_integer_value(json_object_get(tally, "wins_in"));
        bool is_lower_bound = json_is_true(json_object_get(tally, "at_least"));
        printf(moves ? "  a proved %s in %d%s" : "  a proved %s", verdict, (int)moves,
               is_lower_bound ? "+" : "");
    }
    putchar('\n');
}

static bool do_explore(GamesTask *task, Error *error) {
    json_auto_t *answer = exploration_json(&task->view, &task->filter, error);
    if (!answer || !exploration_add_values(answer, task->filter.position, &task->inputs, error)) {
        return false;
    }
    const json_t *moves = json_object_get(answer, "moves");
    if (task->flags->json) {
        json_print(json_incref(answer));
    } else if (json_integer_value(json_object_get(answer, "games")) == 0) {
        puts("No game reached this position.");
    } else {
        printf("%-10s %9s %6s %6s %6s\n", "Move", "Games", "White", "Draws", "Black");
        for (size_t i = 0; i < json_array_size(moves); i++) {
            const json_t *move = json_array_get(moves, i);
            print_tally(json_string_value(json_object_get(move, "san")), move);
        }
        print_tally("All", answer);
    }
    return true;
}

static GArray *select_games(const GamesTask *task, Error *error) {
    return task->named
               ? g_array_ref(task->named)
               : library_select(&task->view, &task->filter, NULL, (size_t)task->limit, error);
}

// Without the control characters that would steer a terminal. The caller frees it.
static char *printable_name(const char *name) {
    char *text = g_strdup(*name ? name : "?");
    for (char *c = text; *c; c++) {
        *c = g_ascii_iscntrl(*c) ? '?' : *c;
    }
    return text;
}

static bool print_summary(void *context, const LibraryGame *summary, Game *game, Error *error) {
    (void)game;
    (void)error;
    const GamesTask *task = context;
    json_auto_t *object = library_game_json(summary);
    if (task->flags->json) {
        json_print(json_incref(object));
        return !ferror(stdout);
    }
    const char *date = json_string_value(json_object_get(object, "date"));
    g_autofree char *white = printable_name(summary->names[WHITE]);
    g_autofree char *black = printable_name(summary->names[BLACK]);
    printf("%8" PRId64 "  %-10s  %-10s %-7s %4zu plies  %s - %s\n", summary->id, date ? date : "?",
           summary->rules->name, result_text(summary->result), summary->plies, white, black);
    return !ferror(stdout);
}

static bool do_list(GamesTask *task, Error *error) {
    task->limit = limit_flag || task->flags->json ? task->limit : USUAL_LIST_LENGTH;
    g_autoptr(GArray) selection = select_games(task, error);
    GameTally tally;
    if (!selection || !library_visit(&task->view, &task->filter, selection, VISIT_SUMMARIES,
                                     print_summary, task, error)) {
        return false;
    }
    if (task->flags->json) {
        return true;
    }
    if (!library_explore(&task->view, &task->filter, &tally, NULL, error)) {
        return false;
    }
    int64_t total = tally_games(&tally);
    printf("%" PRId64 " game%s%s\n", total, plural(total),
           total > selection->len ? ", of which these are the newest; --limit 0 lists all" : "");
    return true;
}

static bool print_game(void *context, const LibraryGame *summary, Game *game, Error *error) {
    const GamesTask *task = context;
    return (!exports_reviews || reviews_annotate(task->view.library, summary->id, game, error)) &&
           pgn_write_game(stdout, game, error) && !ferror(stdout);
}

static bool do_export(GamesTask *task, Error *error) {
    g_autoptr(GArray) selection = select_games(task, error);
    if (selection && !task->named) {
        library_sort_by_id(selection);
    }
    return selection && library_visit(&task->view, &task->filter, selection, VISIT_GAMES,
                                      print_game, task, error);
}

static bool do_remove(GamesTask *task, Error *error) {
    g_autoptr(GArray) selection = select_games(task, error);
    int64_t removed = 0;
    if (!selection || !library_remove(&task->view, selection, &removed, error)) {
        return false;
    }
    if (task->flags->json) {
        json_print(json_pack("{sI}", "removed", (json_int_t)removed));
    } else {
        printf("%" PRId64 " game%s removed\n", removed, plural(removed));
    }
    return true;
}

static bool do_review(GamesTask *task, Error *error) {
    return games_review(task->flags, task->path, &task->filter, task->limit, &task->inputs, error);
}

static bool do_insight(GamesTask *task, Error *error) {
    return games_insight(task->flags, &task->view, &task->filter, error);
}

enum { IMPORT, EXPLORE, LIST, EXPORT, REMOVE, REVIEW, INSIGHT };

static const Action ACTIONS[] = {
    [IMPORT] = {"import", "FILE...", 1, ANY_OPERANDS},
    [EXPLORE] = {"explore", "[--moves MOVES] [FILTERS]", 0, 0},
    [LIST] = {"list", "[FILTERS]", 0, 0},
    [EXPORT] = {"export", "[ID...|FILTERS]", 0, ANY_OPERANDS},
    [REMOVE] = {"remove", "ID...|FILTERS|--all", 0, ANY_OPERANDS},
    [REVIEW] = {"review", "[FILTERS]", 0, 0},
    [INSIGHT] = {"insight", "[FILTERS]", 0, 0},
    {NULL},
};

static bool (*const HANDLERS[])(GamesTask *task, Error *error) = {
    [IMPORT] = do_import, [EXPLORE] = do_explore, [LIST] = do_list,      [EXPORT] = do_export,
    [REMOVE] = do_remove, [REVIEW] = do_review,   [INSIGHT] = do_insight};

static bool check_usage(const GamesTask *task, int action, Error *error) {
    const FilterTexts *given = &filter_flags;
    bool has_filter = given->player || given->color || given->result || given->since ||
                      given->until || given->speed || task->flags->moves || limit_flag;
    if (removes_all && action != REMOVE) {
        return FAIL(error, "--all: it goes with remove");
    }
    if (action == IMPORT) {
        return has_filter ? FAIL(error, "import takes every game of its files, and no filter")
                          : game_files_check_flags(&file_flags, error);
    }
    if (file_flags.encoding || file_flags.from) {
        return FAIL(error, "--encoding and --from go with import");
    }
    if (limit_flag && action != LIST && action != EXPORT && action != REVIEW) {
        return FAIL(error, "--limit: it goes with list, export and review");
    }
    if (exports_reviews && action != EXPORT) {
        return FAIL(error, "--reviews: it goes with export");
    }
    if (action == EXPORT && task->flags->json) {
        return FAIL(error, "--json: export prints PGN; list prints JSON");
    }
    has_filter |= task->flags->rules || flags_have_start(task->flags);
    int choices = has_filter + (task->operands[0] != NULL) + (removes_all != FALSE);
    return (choices <= 1 && (choices == 1 || action != REMOVE)) ||
           FAIL(error, "usage: tremolo games %s %s", ACTIONS[action].name, ACTIONS[action].usage);
}

static bool read_filter(GamesTask *task, Error *error) {
    Error cause;
    task->filter.rules = task->flags->rules;
    return (filter_read(&filter_flags, &task->filter, &cause) ||
            FAIL(error, "--%s", cause.message)) &&
           flag_number("limit", limit_flag, 0, INT_MAX, &task->limit, error);
}

// All the games must exist, so that a mistyped id removes nothing.
static bool read_ids(GamesTask *task, Error *error) {
    task->named = *task->operands ? g_array_new(FALSE, FALSE, sizeof(GamePlacing)) : NULL;
    for (char **operand = task->operands; *operand; operand++) {
        GamePlacing placing = {0};
        LibraryGame summary = {0};
        if (g_ascii_string_to_signed(*operand, 10, 1, INT64_MAX, &placing.id, NULL) &&
            !library_load(&task->view, placing.id, &summary, NULL, error)) {
            return false;
        }
        if (!summary.id) {
            return FAIL(error, "there is no game \"%.40s\"; games list gives the ids", *operand);
        }
        g_array_append_val(task->named, placing);
    }
    return true;
}

static bool run_action(GamesTask *task, int action, Error *error) {
    if (action == EXPLORE || (action != IMPORT && flags_have_position(task->flags))) {
        task->filter.position = &task->line.position;
        if (!flags_history(task->flags, &task->line, error)) {
            return false;
        }
    }
    g_autofree char *path = library_path(library_flag);
    if (action != IMPORT && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        print_warning("%s: there is no library yet; games import makes one", path);
    }
    g_autoptr(Library) library =
        library_open(path, action == IMPORT ? LIBRARY_CREATE : LIBRARY_READ_AS_EMPTY, error);
    task->path = path;
    task->view = library_host_view(library);
    bool needs_proofs = action == EXPLORE || action == REVIEW;
    return library &&
           (!needs_proofs ||
            (proof_inputs_open(&task->inputs, tables_flag, NULL, error) &&
             proof_inputs_open_store(&task->inputs, store_flag, task->flags->nodes != 0, error))) &&
           (action == IMPORT || read_ids(task, error)) && HANDLERS[action](task, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    int action = actions_choose("games", ACTIONS, flags->operands, false, error);
    if (action == NO_ACTION) {
        return EXIT_BAD_USAGE;
    }
    *error = (Error){""};
    GamesTask task = {flags, flags->operands + 1};
    if (!check_usage(&task, action, error) || !read_filter(&task, error)) {
        return EXIT_BAD_USAGE;
    }
    bool is_done = run_action(&task, action, error);
    proof_inputs_close(&task.inputs);
    history_free(&task.line);
    g_clear_pointer(&task.named, g_array_unref);
    return exit_status_of(is_done);
}

const Command GAMES_COMMAND = {
    .name = "games",
    .operands = "import|explore|list|export|remove|review|insight [FILE...|ID...]",
    .summary = "Keep a library of games, explore its openings, and review them",
    .example = "tremolo games explore --moves \"e3 b5\" --player anna --color white",
    .own_flags =
        (const GOptionEntry[]){
            LIBRARY_FLAG(&library_flag),
            TEXT_FLAG("player", &filter_flags.player, "Only this player's games", "NAME"),
            TEXT_FLAG("color", &filter_flags.color, "The player's colour: white or black", "NAME"),
            TEXT_FLAG("result", &filter_flags.result, "1-0, 0-1, draw, or the player's win or loss",
                      "RESULT"),
            TEXT_FLAG("since", &filter_flags.since, "From this day on, such as 2024-03-18", "DATE"),
            TEXT_FLAG("until", &filter_flags.until, "Up to this day, month or year", "DATE"),
            TEXT_FLAG("speed", &filter_flags.speed,
                      "bullet, blitz, rapid, classical or correspondence", "NAME"),
            TEXT_FLAG("limit", &limit_flag, "Take only the newest N; 0 for all", "N"),
            SWITCH_FLAG("all", &removes_all, "Remove every game"),
            SWITCH_FLAG("reviews", &exports_reviews, "Export the games with their reviews"),
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            STORE_FLAG(&store_flag),
            FROM_GAME_FLAG(&file_flags.from),
            ENCODING_FLAG(&file_flags.encoding),
            {NULL},
        },
    .idle_flags = "seed",
    .run = run,
};
