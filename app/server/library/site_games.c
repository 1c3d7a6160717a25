#include "server/library/site_games.h"

#include "io/diagnostics.h"
#include "library/import.h"
#include "server/store/game_pgn.h"

struct SiteGames {
    GMutex lock; // guards the rest
    Database database;
    const char *site_url;
    int64_t mark; // of games_finished_since
    Game game;
};

SiteGames *site_games_open(const char *database_path, const char *site_url, Error *error) {
    SiteGames *games = g_new0(SiteGames, 1);
    g_mutex_init(&games->lock);
    games->site_url = site_url;
    if (!database_connect(&games->database, database_path, SQLITE_OPEN_READONLY, "the database",
                          error)) {
        site_games_close(games);
        return NULL;
    }
    return games;
}

void site_games_close(SiteGames *games) {
    database_disconnect(&games->database);
    game_free(&games->game);
    g_mutex_clear(&games->lock);
    g_free(games);
}

static Moment moment_of_milliseconds(int64_t milliseconds) {
    struct tm time = {0};
    gmtime_r(&(time_t){milliseconds / 1000}, &time);
    return moment_of((CalendarDate){time.tm_year + 1900, time.tm_mon + 1, time.tm_mday},
                     (time.tm_hour * 60 + time.tm_min) * 60 + time.tm_sec);
}

// One damaged game must not keep the later ones out.
static bool add_for(SiteGames *games, GameImport *import, const GameRecord *record,
                    const PlayerId *player, Error *error) {
    GameOrigin origin = {player->text, record->id.text,
                         (unsigned)record_seats(record, WHITE, player) << WHITE |
                             (unsigned)record_seats(record, BLACK, player) << BLACK,
                         moment_of_milliseconds(record->created)};
    bool is_known;
    if (!import_knows_site_game(import, origin, &is_known, error)) {
        return false;
    }
    uint64_t failures = database_failures(&games->database);
    g_autofree char *link = g_strconcat(games->site_url, "/game/", record->id.text, NULL);
    g_autoptr(GArray) turns = is_known ? NULL : turns_of(&games->database, &record->id, error);
    if (!is_known && !(turns && record_to_game(record, turns, link, &games->game, error) &&
                       import_add(import, &games->game, origin, error))) {
        print_error("game %s: %s", record->id.text, error->message);
    }
    return database_failures(&games->database) == failures && import_commit_if_due(import, error);
}

static bool enter(SiteGames *games, Library *library, const GArray *records, Error *error) {
    ImportCounts counts = {0};
    g_autoptr(GameImport) import = import_new(library, (LibraryQuota){0}, &counts);
    for (guint i = 0; i < records->len; i++) {
        const GameRecord *record = &g_array_index(records, GameRecord, i);
        for (Color color = WHITE; color <= BLACK; color++) {
            const PlayerId *player = &record->players[color];
            bool is_key = player->text[0] && strcmp(player->text, ENGINE_ID) != 0;
            if (is_key && !add_for(games, import, record, player, error)) {
                return false;
            }
        }
    }
    return import_commit(import, error);
}

static bool enter_all(SiteGames *games, Library *library, Error *error) {
    for (;;) {
        int64_t mark = games->mark;
        g_autoptr(GArray) records = games_finished_since(&games->database, &mark, error);
        if (!records || !enter(games, library, records, error)) {
            return false;
        }
        games->mark = mark;
        if (records->len == 0) {
            return true;
        }
    }
}

void site_games_enter(SiteGames *games, Library *library) {
    Error error;
    g_mutex_lock(&games->lock);
    if (!enter_all(games, library, &error)) {
        print_error("finished games are not yet in the library: %s", error.message);
    }
    g_mutex_unlock(&games->lock);
}
