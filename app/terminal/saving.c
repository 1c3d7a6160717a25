#include "terminal/saving.h"

#include "game/pgn_writer.h"
#include "io/files.h"
#include "io/pgn_file.h"
#include "terminal/prompt.h"

bool table_save(Table *table, const char *path, Error *error) {
    bool holds_other =
        g_strcmp0(path, table->saved_path) != 0 && g_file_test(path, G_FILE_TEST_EXISTS);
    if (holds_other && !prompt_confirm("The file exists. Replace it?")) {
        return FAIL(error, "not saved");
    }
    char *pgn = pgn_to_string(&table->game, error);
    bool is_saved = pgn && file_save(path, pgn, error);
    free(pgn);
    if (!is_saved) {
        return FAIL_AT(error, "not saved");
    }
    g_free(table->saved_path);
    table->saved_path = g_strdup(path);
    return true;
}

static bool read_numbered_game(PgnReader *reader, int number, Game *game, Error *error) {
    for (;;) {
        PgnStatus status = pgn_read_game(reader, game, error);
        if (status == PGN_FINISHED) {
            return FAIL(error, "there is no game %d", number);
        }
        if (status == PGN_UNREADABLE || pgn_game_number(reader) == number) {
            return status == PGN_GAME;
        }
    }
}

// A game that was saved against the engine goes on against it, at the same level.
static void seat_engine_as_tagged(Table *table) {
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *name = game_tag(&table->game, color_name(color));
        int level;
        if (name && g_str_has_prefix(name, ENGINE_PLAYER) &&
            word_to_number(word_of(name + strlen(ENGINE_PLAYER)), MAX_LEVEL, &level) && level > 0) {
            table->settings.engine_color = color;
            table->settings.level = level;
        }
    }
}

bool table_load(Table *table, const char *path, int number, const Rules *untagged, Error *error) {
    PgnFile file;
    if (!pgn_file_open(&file, path, table->settings.encoding, (PgnDefaults){.rules = untagged},
                       error)) {
        return FAIL_AT(error, "%s", path);
    }
    Game loaded = {0};
    bool is_read = read_numbered_game(file.reader, number, &loaded, error);
    pgn_file_close(&file);
    if (!is_read) {
        game_free(&loaded);
        return FAIL_AT(error, "%s", path);
    }
    game_free(&table->game);
    table->game = loaded;
    seat_engine_as_tagged(table);
    return table_sit_down(table, error);
}
