// Saves and loads the terminal game, without overwriting a file that holds more than it.
#include <sys/stat.h>

#include "game/pgn_writer.h"
#include "io/files.h"
#include "io/pgn_file.h"
#include "terminal/prompt.h"
#include "terminal/session.h"

static const char NO_SAVED_GAME[] = "holds something other than a saved game";

static bool is_path(const char *known, const char *path) {
    return known && file_is_same(known, path);
}

static bool was_begun_here(const Game *game) {
    bool has_engine = false;
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *name = game_tag(game, color_name(color));
        has_engine |= name && g_str_has_prefix(name, ENGINE_PLAYER);
    }
    const char *event = game_tag(game, "Event");
    return g_strcmp0(event, TWO_PLAYER_EVENT) == 0 ||
           (has_engine && g_strcmp0(event, ENGINE_EVENT) == 0);
}

static bool has_notes(const Game *game) {
    bool has_any = game->node_count > game->main_line.count + 1;
    for (const GameNode *node = game->nodes; node < game->nodes + game->node_count; node++) {
        has_any |= node->comment != NO_TEXT || node->preface != NO_TEXT || node->nag_count > 0;
    }
    return has_any;
}

static bool begins_with(const History *line, const History *beginning) {
    bool is_same = beginning->count <= line->count && beginning->start.rules == line->start.rules &&
                   position_key(&beginning->start) == position_key(&line->start);
    for (size_t i = 0; is_same && i < beginning->count; i++) {
        is_same = move_equals(beginning->steps[i].move, line->steps[i].move);
    }
    return is_same;
}

// What would be lost if `game` replaced `old`, or NULL. The reader also finds games in a bare FEN
// or in a letter that quotes moves, so a saved game is known by its tags.
static const char *loss_in_other_game(const Game *old, const Game *game) {
    if (!game_tag(old, "Event") && !game_tag(old, "Result")) {
        return NO_SAVED_GAME;
    }
    if (old->main_line.count > game->main_line.count) {
        return "holds a longer game";
    }
    if (!was_begun_here(old) && !begins_with(&game->main_line, &old->main_line)) {
        return "holds another game";
    }
    return has_notes(old) ? "holds comments or variations" : NULL;
}

static bool is_utf8_text(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && g_utf8_validate_len(g_mapped_file_get_contents(file),
                                       g_mapped_file_get_length(file), NULL);
}

// What a file holds that saving this game would destroy, in words; NULL if nothing.
static const char *loss_if_replaced(const PlaySession *session, const char *path) {
    bool is_last_save = is_path(session->saved_path, path);
    bool is_as_loaded = !is_last_save && is_path(session->loaded_path, path);
    const char *encoding = is_as_loaded ? session->settings.encoding : NULL;
    PgnFile file;
    Error ignored;
    PgnDefaults defaults = {.rules = session_position(session)->rules};
    if (!pgn_file_open(&file, path, encoding, defaults, &ignored)) {
        return "cannot be read";
    }
    Game game = {0};
    const char *loss = NO_SAVED_GAME;
    if (pgn_read_game(file.reader, &game, &ignored) == PGN_GAME) {
        loss = is_last_save || is_as_loaded ? NULL : loss_in_other_game(&game, &session->game);
        if (pgn_read_game(file.reader, &game, &ignored) != PGN_FINISHED) {
            loss = "holds several games";
        }
    }
    game_free(&game);
    pgn_file_close(&file);
    return loss || encoding || is_utf8_text(path) ? loss : "is compressed, or is not UTF-8";
}

// A person is asked about any other file. A script cannot be, and may replace only what holds no
// more than this game.
static bool check_replaceable(const PlaySession *session, const char *path, Error *error) {
    struct stat old;
    if (stat(path, &old) != 0 || !S_ISREG(old.st_mode) || old.st_size == 0) {
        return true;
    }
    bool is_last_save = is_path(session->saved_path, path);
    const char *loss = loss_if_replaced(session, path);
    if (!prompt_is_interactive()) {
        return !loss || FAIL(error, "%s %s; save! replaces it", path, loss);
    }
    g_autofree char *question = g_strdup_printf("The file %s. Replace it?", loss ? loss : "exists");
    return (is_last_save && !loss) || prompt_confirm(question) ||
           FAIL(error, "%s is as it was", path);
}

bool session_save(PlaySession *session, const char *path, bool is_forced, Error *error) {
    if (!is_forced && !check_replaceable(session, path, error)) {
        return FAIL_AT(error, "not saved");
    }
    char *pgn = pgn_to_string(&session->game, error);
    bool is_saved = pgn && file_save(path, pgn, error);
    free(pgn);
    if (!is_saved) {
        return FAIL_AT(error, "not saved");
    }
    g_free(session->saved_path);
    session->saved_path = g_strdup(path);
    return true;
}

// Restores the players and the engine's level from the tags of a loaded game.
static void restore_players(PlaySettings *settings, const Game *game) {
    if (!settings->has_chosen_sides) {
        settings->has_engine = g_strcmp0(game_tag(game, "Event"), TWO_PLAYER_EVENT) != 0;
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *name = game_tag(game, color_name(color));
        int level;
        if (name && g_str_has_prefix(name, ENGINE_PLAYER) &&
            word_to_number(word_of(name + strlen(ENGINE_PLAYER)), MAX_LEVEL, &level) && level > 0) {
            settings->engine_color = settings->has_chosen_sides ? settings->engine_color : color;
            settings->level = settings->has_chosen_level ? settings->level : level;
        }
    }
}

// Our saves state their ten-series rule in a tag. Those of version 0.1.0 did so only when it was
// off.
static void keep_rule_of_old_save(Game *game) {
    if (game->main_line.ten_series == TEN_SERIES_AS_VARIANT && was_begun_here(game)) {
        game->main_line.ten_series = TEN_SERIES_ON;
    }
}

static bool read_game(const char *path, int number, const char *encoding, PgnDefaults defaults,
                      Game *game, Error *error) {
    PgnFile file;
    if (!pgn_file_open(&file, path, encoding, defaults, error)) {
        return false;
    }
    bool is_read = pgn_read_numbered_game(file.reader, number, game, error);
    pgn_file_warn(&file, path, is_read ? PGN_GAME : PGN_UNREADABLE);
    pgn_file_close(&file);
    return is_read;
}

bool session_load(PlaySession *session, const char *path, int number, const Rules *untagged,
                  Error *error) {
    const char *encoding = session->settings.encoding;
    PgnDefaults typed = {.rules = untagged, .language = session->settings.language};
    // Games are saved in English, whatever the player's language.
    PgnDefaults saved = {.rules = untagged, .language = ENGLISH};
    Game loaded = {0};
    if (!read_game(path, number, encoding, typed, &loaded, error) &&
        !(typed.language > ENGLISH &&
          read_game(path, number, encoding, saved, &loaded, &(Error){""}))) {
        game_free(&loaded);
        return FAIL_AT(error, "%s", path);
    }
    game_free(&session->game);
    session->game = loaded;
    keep_rule_of_old_save(&session->game);
    history_override_ten_series(&session->game.main_line, session->settings.ten_series);
    restore_players(&session->settings, &session->game);
    bool is_ready = session_prepare(session, error);
    session->loaded_path = g_strdup(path);
    return is_ready;
}
