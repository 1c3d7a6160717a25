// Each game carries the match's settings in its tags, so the file alone is enough to resume.
// Resuming takes two passes over it: the first finds the last match whose games all have the
// current settings and the expected openings, and the second counts that match's games.
#include "match/record.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/array.h"
#include "game/pgn_writer.h"
#include "io/diagnostics.h"

enum { LONGEST_VALUE = 255 }; // of a tag, in the PGN standard

static char *checksum_of(const void *bytes, size_t size) {
    return g_strdup_printf("%016" PRIx64, (uint64_t)XXH3_64bits(bytes, size));
}

// Text that a tag might not preserve exactly is replaced by its checksum.
static char *tag_value_of(const char *text) {
    bool is_plain = strlen(text) <= LONGEST_VALUE && g_utf8_validate(text, -1, NULL);
    for (const char *c = text; is_plain && *c; c++) {
        is_plain = !g_ascii_iscntrl(*c);
    }
    return is_plain ? g_strdup(text) : checksum_of(text, strlen(text));
}

// An engine is identified by the checksum of its program: two builds often share a name and even a
// path, and one build may be moved.
static char *describe_engine(const EngineSettings *engine) {
    g_autofree char *path = g_find_program_in_path(engine->arguments[0]);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autofree char *program =
        file ? checksum_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
             : g_strdup(engine->arguments[0]);
    g_autofree char *arguments = g_strjoinv(" ", engine->arguments + 1);
    g_autofree char *text = g_strjoin(" ", program, arguments, NULL);
    return tag_value_of(g_strstrip(text));
}

static int compare_names(const void *a, const void *b, void *unused) {
    (void)unused;
    return strcmp(a, b);
}

static gboolean append_option(void *name, void *value, void *context) {
    GString *text = context;
    g_string_append_printf(text, "%s%s=%s", text->len ? "; " : "", (char *)name, (char *)value);
    return FALSE;
}

// Neither the order of options nor the case of their names matters, and the last value holds.
static char *describe_options(const GPtrArray *options) {
    g_autoptr(GTree) values = g_tree_new_full(compare_names, NULL, g_free, g_free);
    for (guint i = 0; i < options->len; i++) {
        g_auto(GStrv) parts = g_strsplit(options->pdata[i], "=", 2);
        g_tree_insert(values, g_ascii_strdown(g_strstrip(parts[0]), -1),
                      g_strdup(g_strstrip(parts[1])));
    }
    g_autoptr(GString) text = g_string_new("");
    g_tree_foreach(values, append_option, text);
    return tag_value_of(text->len ? text->str : "-");
}

static char *exact_time_control(const TimeControl *limits) {
    if (limits->clock) {
        return g_strdup_printf("%.10g+%.10g", (double)limits->clock / SECOND,
                               (double)limits->increment / SECOND);
    }
    return limits->move_time ? g_strdup_printf("1/%.10g", (double)limits->move_time / SECOND)
                             : g_strdup("-");
}

static void append_limit(GString *text, const char *name, uint64_t value) {
    if (value > 0) {
        g_string_append_printf(text, " --%s %" PRIu64, name, value);
    }
}

static char *describe_limits(const MatchSettings *settings) {
    const TimeControl *limits = &settings->limits;
    g_autoptr(GString) text = g_string_new("");
    if (limits->clock) {
        g_autofree char *clock = exact_time_control(limits);
        g_string_append_printf(text, " --clock %s", clock);
    }
    append_limit(text, "movetime", (uint64_t)(limits->move_time / MILLISECOND));
    append_limit(text, "nodes", limits->nodes);
    append_limit(text, "depth", (uint64_t)limits->depth);
    if (time_control_is_timed(limits)) {
        g_string_append_printf(text, " --grace %" PRId64, limits->grace / MILLISECOND);
    }
    g_string_append(text, settings->adjudicates ? " --adjudicate" : "");
    return g_strdup(g_strstrip(text->str));
}

static MatchConditions conditions_of(const MatchSettings *settings) {
    const TimeControl *limits = &settings->limits;
    // PGN's periods are whole seconds, and its readers take a fraction only in the increment.
    bool has_fraction = limits->clock % SECOND || limits->move_time % SECOND;
    MatchConditions conditions = {has_fraction ? g_strdup("?") : exact_time_control(limits),
                                  exact_time_control(limits), describe_limits(settings)};
    for (int i = 0; i < ENGINE_COUNT; i++) {
        conditions.engines[i] = describe_engine(&settings->engines[i]);
        conditions.options[i] = describe_options(settings->engines[i].options);
    }
    return conditions;
}

static void conditions_free(MatchConditions *conditions) {
    g_free(conditions->time_control);
    g_free(conditions->exact_time_control);
    g_free(conditions->limits);
    for (int i = 0; i < ENGINE_COUNT; i++) {
        g_free(conditions->engines[i]);
        g_free(conditions->options[i]);
    }
}

#define MATCH_FORMAT "1"
#define BOOK_COMMENT "book"

enum { MAX_MATCH_NUMBER = 1000000 };

typedef enum SettingsFit { FIT_ABSENT, FIT_SAME, FIT_OTHER } SettingsFit;

// The state of a scan over the games that the file already holds.
typedef struct FileScan {
    MatchRecord *record;
    MatchStats *stats;
    Game expected;
    GArray *fits;   // a SettingsFit for each match in the file, by its number
    Error mismatch; // why the file's last match does not fit the settings
    long games;
    int unchecked;       // counted games that do not record all their settings
    bool has_ten_series; // the first match began when Tremendous Chess had that rule by default
} FileScan;

static bool set_conditions(const MatchRecord *record, int index, Game *game, Error *error) {
    const MatchConditions *conditions = &record->conditions;
    int white = engine_playing(index, WHITE);
    int black = engine_playing(index, BLACK);
    g_autofree char *number = g_strdup_printf("%d", record->number);
    return game_set_tag(game, "TimeControl", conditions->time_control, error) &&
           game_set_tag(game, "MatchFormat", MATCH_FORMAT, error) &&
           game_set_tag(game, "MatchNumber", number, error) &&
           game_set_tag(game, "Limits", conditions->limits, error) &&
           game_set_tag(game, "WhiteEngine", conditions->engines[white], error) &&
           game_set_tag(game, "WhiteOptions", conditions->options[white], error) &&
           game_set_tag(game, "BlackEngine", conditions->engines[black], error) &&
           game_set_tag(game, "BlackOptions", conditions->options[black], error);
}

bool record_begin_game(const MatchRecord *record, int index, Game *game, Error *error) {
    char date[16];
    strftime(date, sizeof date, "%Y.%m.%d", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    g_autofree char *round = g_strdup_printf("%d", index + 1);
    return openings_begin(record->openings, index / 2, game, error) &&
           (game->end == ROOT_NODE || game_append_text(game, &game->nodes[game->end].comment,
                                                       word_of(BOOK_COMMENT), error)) &&
           game_set_tag(game, "Event", MATCH_EVENT, error) &&
           game_set_tag(game, "Date", date, error) && game_set_tag(game, "Round", round, error) &&
           game_set_tag(game, "White", record->names[engine_playing(index, WHITE)], error) &&
           game_set_tag(game, "Black", record->names[engine_playing(index, BLACK)], error) &&
           (!record->log.file || set_conditions(record, index, game, error));
}

// Games from version 0.1.0 have no MatchFormat tag, and record only the names and the time control.
static bool has_conditions(const Game *game) {
    return game_tag(game, "MatchFormat") != NULL;
}

static bool read_count(const Game *game, const char *name, int max, int *count, Error *error) {
    const char *tag = game_tag(game, name);
    return (tag && word_to_number(word_of(tag), max, count) && *count > 0) ||
           FAIL(error, "its %s tag is not a number from 1 to %d", name, max);
}

static bool read_match_number(const Game *game, int *number, Error *error) {
    *number = 1;
    return !has_conditions(game) ||
           read_count(game, "MatchNumber", MAX_MATCH_NUMBER, number, error);
}

// Whether the game has this opening. The "book" comment must be at its end too, or a longer opening
// would match a shorter one.
static bool has_opening(const Game *game, const History *opening) {
    const History *line = &game->main_line;
    bool is_same = line->count >= opening->count &&
                   position_key(&line->start) == position_key(&opening->start) &&
                   line->start.number == opening->start.number &&
                   line->start.played == opening->start.played &&
                   line->start.clock == opening->start.clock;
    NodeId node = ROOT_NODE;
    for (size_t i = 0; is_same && i < line->count; i++) {
        node = game->nodes[node].first_child;
        bool ends_book = strcmp(game_text(game, game->nodes[node].comment), BOOK_COMMENT) == 0;
        is_same =
            (i >= opening->count || move_equals(line->steps[i].move, opening->steps[i].move)) &&
            (!ends_book || i + 1 == opening->count);
    }
    return is_same;
}

static bool check_tag(const Game *game, const char *name, const char *wanted, Error *error) {
    const char *found = game_tag(game, name);
    return g_strcmp0(found, wanted) == 0 || FAIL(error, "its %s tag is \"%.150s\", not \"%.150s\"",
                                                 name, found ? found : "", wanted);
}

static bool check_tags(const FileScan *scan, const Game *game, Error *error) {
    static const char *const TAGS[] = {"White",        "Black",       "MatchFormat",
                                       "Limits",       "WhiteEngine", "BlackEngine",
                                       "WhiteOptions", "BlackOptions"};
    int count = has_conditions(game) ? COUNT_OF(TAGS) : ENGINE_COUNT;
    for (int i = 0; i < count; i++) {
        if (!check_tag(game, TAGS[i], game_tag(&scan->expected, TAGS[i]), error)) {
            return false;
        }
    }
    return has_conditions(game) ||
           check_tag(game, "TimeControl", scan->record->conditions.exact_time_control, error);
}

static bool check_rules(FileScan *scan, int number, const Game *game, Error *error) {
    const MatchSettings *settings = scan->record->settings;
    const Rules *rules = game->main_line.start.rules;
    if (rules != settings->rules) {
        return FAIL(error, "it is %s, not %s", rules->title, settings->rules->title);
    }
    bool is_implied = rules->has_series && !rules->has_ten_series && !has_conditions(game) &&
                      game->main_line.ten_series == TEN_SERIES_AS_VARIANT;
    scan->has_ten_series |= is_implied;
    bool is_kept =
        number == 1 && scan->has_ten_series && settings->ten_series == TEN_SERIES_AS_VARIANT;
    bool had_rule = is_implied || history_has_ten_series(&game->main_line);
    return !rules->has_series ||
           had_rule == (is_kept || ten_series_applies(settings->ten_series, rules)) ||
           FAIL(error, "it was played %s",
                had_rule ? "with the ten-series draw (--ten-series)"
                         : "without the ten-series draw (--no-ten-series)");
}

// Finds the game's place in the match, and starts `expected` as that game would start.
static bool place_game(FileScan *scan, const Game *game, int *index, Error *error) {
    int round;
    if (!read_count(game, "Round", MAX_MATCH_GAMES, &round, error)) {
        return false;
    }
    *index = round - 1;
    return record_begin_game(scan->record, *index, &scan->expected, error);
}

static bool check_fits(FileScan *scan, int number, const Game *game, Error *error) {
    int index;
    return place_game(scan, game, &index, error) && check_rules(scan, number, game, error) &&
           check_tags(scan, game, error) &&
           (has_opening(game, &scan->expected.main_line) || FAIL(error, "its opening differs"));
}

static bool scan_game(void *context, const Game *game, Error *error) {
    FileScan *scan = context;
    int number;
    if (!read_match_number(game, &number, error)) {
        return false;
    }
    scan->games++;
    g_array_set_size(scan->fits, MAX(scan->fits->len, (guint)number + 1));
    SettingsFit *fit = &g_array_index(scan->fits, SettingsFit, number);
    if (scan->record->settings->resumes && *fit != FIT_OTHER) {
        Error mismatch;
        *fit = check_fits(scan, number, game, &mismatch) ? FIT_SAME : FIT_OTHER;
        if (*fit == FIT_OTHER && (guint)number + 1 == scan->fits->len) {
            error_set(&scan->mismatch, "game %ld: it is from another match: %s", scan->games,
                      mismatch.message);
        }
    }
    return true;
}

static bool count_game(void *context, const Game *game, Error *error) {
    FileScan *scan = context;
    int number, index;
    if (!read_match_number(game, &number, error) || number != scan->record->number) {
        return true;
    }
    if (!place_game(scan, game, &index, error)) {
        return false;
    }
    if (scan->stats->entries[index].is_finished) {
        return FAIL(error, "round %d is there twice", index + 1);
    }
    if (game->declared == RESULT_NONE) {
        return FAIL(error, "it has no result");
    }
    stats_add(scan->stats, index, game, scan->expected.main_line.count);
    scan->unchecked += !has_conditions(game);
    return true;
}

static bool resume(FileScan *scan, Error *error) {
    MatchRecord *record = scan->record;
    MatchSettings *settings = record->settings;
    do {
        record->number--;
    } while (record->number > 0 &&
             g_array_index(scan->fits, SettingsFit, record->number) != FIT_SAME);
    if (record->number == 0) {
        return FAIL(error, "%s", scan->mismatch.message);
    }
    if (record->number == 1 && scan->has_ten_series && settings->ten_series != TEN_SERIES_ON) {
        settings->ten_series = record->openings->ten_series = TEN_SERIES_ON;
        print_warning("%s began with the ten-series draw, and keeps it", settings->pgn_path);
    }
    if (!pgn_log_visit(&record->log, settings->rules, count_game, scan, error)) {
        return false;
    }
    if (scan->unchecked > 0) {
        print_warning("%s: games that do not record their options and limits, which are taken to "
                      "be the same: %d",
                      settings->pgn_path, scan->unchecked);
    }
    return true;
}

static bool join_file(FileScan *scan, Error *error) {
    MatchRecord *record = scan->record;
    const MatchSettings *settings = record->settings;
    if (!pgn_log_visit(&record->log, settings->rules, scan_game, scan, error)) {
        return false;
    }
    record->number = max_int(1, (int)scan->fits->len);
    if (scan->games > 0 && !settings->resumes) {
        print_warning("%s already holds games; without --resume, a new match follows them",
                      settings->pgn_path);
    }
    return scan->games == 0 || !settings->resumes || resume(scan, error);
}

bool record_open(MatchRecord *record, MatchStats *stats, Error *error) {
    const MatchSettings *settings = record->settings;
    if (!settings->pgn_path) {
        return true;
    }
    if (!pgn_log_open(&record->log, settings->pgn_path, error)) {
        return false;
    }
    record->conditions = conditions_of(settings);
    g_autoptr(GArray) fits = g_array_new(FALSE, TRUE, sizeof(SettingsFit));
    FileScan scan = {record, stats, .fits = fits};
    bool is_joined = join_file(&scan, error);
    game_free(&scan.expected);
    return is_joined ? pgn_log_make_ready(&record->log, error)
                     : FAIL_AT(error, "cannot %s %s", settings->resumes ? "resume" : "add games to",
                               settings->pgn_path);
}

void record_close(MatchRecord *record) {
    pgn_log_close(&record->log);
    conditions_free(&record->conditions);
}

bool record_add(MatchRecord *record, const Game *game, Error *error) {
    if (!record->log.file) {
        return true;
    }
    char *pgn = pgn_to_string(game, error);
    bool is_written = pgn && pgn_log_append(&record->log, pgn, error);
    free(pgn);
    return is_written;
}
