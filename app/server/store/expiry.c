#include "server/store/expiry.h"

static bool write_expiry(Database *database, const char *sql, const GameRecord *record,
                         int64_t uptime, Error *error) {
    const int64_t day_ms = INT64_C(24) * 60 * 60 * 1000;
    bool is_brief = record_is_real_time(record) || record->status == STATUS_OVER;
    int64_t due = uptime + day_ms * (is_brief ? UNPLAYED_CLOCK_DAYS : UNPLAYED_DAYS);
    return database_run(database, sql, (SqlValue[]){SQL_TEXT(record->id.text), SQL_NUMBER(due)},
                        error);
}

bool expiry_add(Database *database, const GameRecord *record, int64_t uptime, Error *error) {
    return write_expiry(database, "INSERT INTO expiries VALUES (?1, ?2)", record, uptime, error);
}

bool expiry_renew(Database *database, const GameRecord *record, int64_t uptime, Error *error) {
    return write_expiry(database, "UPDATE expiries SET due = ?2 WHERE game = ?1", record, uptime,
                        error);
}

bool expiry_remove(Database *database, const GameId *game, Error *error) {
    return database_run(database, "DELETE FROM expiries WHERE game = ?", &SQL_TEXT(game->text),
                        error);
}

typedef struct ExpirySink {
    GameId *game;
    int64_t *due;
} ExpirySink;

static void read_expiry(sqlite3_stmt *row, void *context) {
    const ExpirySink *sink = context;
    g_strlcpy(sink->game->text, row_text(row, 0), sizeof sink->game->text);
    *sink->due = sqlite3_column_int64(row, 1);
}

bool expiry_next(Database *database, GameId *game, int64_t *due, Error *error) {
    *game = (GameId){""};
    *due = INT64_MAX;
    return database_query(database, "SELECT game, due FROM expiries ORDER BY due LIMIT 1", NULL,
                          read_expiry, &(ExpirySink){game, due}, error);
}

bool expiry_delete_game(Database *database, const GameId *game, Error *error) {
    return database_begin(database, error) &&
           database_end(database,
                        expiry_remove(database, game, error) &&
                            turns_remove_from(database, game, 0, error) &&
                            database_run(database, "DELETE FROM games WHERE id = ?",
                                         &SQL_TEXT(game->text), error),
                        error);
}
