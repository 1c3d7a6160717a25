#include "server/store/games.h"

#include <stddef.h>

#include "base/array.h"

const char *const OFFER_NAMES[] = {"draw", "takeback", "rematch", NULL};

// Where a column of the table `games` lies in a GameRecord.
typedef struct RecordColumn {
    size_t offset;
    size_t text_size; // 0 for a number
} RecordColumn;

#define TEXT_COLUMN(member)                                                                        \
    { offsetof(GameRecord, member), sizeof(((GameRecord *)0)->member) }
#define NUMBER_COLUMN(member)                                                                      \
    { offsetof(GameRecord, member), 0 }

// In the table's order.
static const RecordColumn COLUMNS[] = {
    TEXT_COLUMN(id),
    TEXT_COLUMN(variant),
    TEXT_COLUMN(start),
    NUMBER_COLUMN(ten_series),
    NUMBER_COLUMN(is_public),
    NUMBER_COLUMN(initial_ms),
    NUMBER_COLUMN(increment_ms),
    NUMBER_COLUMN(days),
    NUMBER_COLUMN(level),
    TEXT_COLUMN(players[WHITE]),
    TEXT_COLUMN(players[BLACK]),
    TEXT_COLUMN(names[WHITE]),
    TEXT_COLUMN(names[BLACK]),
    NUMBER_COLUMN(created),
    NUMBER_COLUMN(status),
    NUMBER_COLUMN(updated),
    TEXT_COLUMN(result),
    TEXT_COLUMN(reason),
    TEXT_COLUMN(fen),
    TEXT_COLUMN(awaited),
    NUMBER_COLUMN(clocks_ms[WHITE]),
    NUMBER_COLUMN(clocks_ms[BLACK]),
    NUMBER_COLUMN(turn_started),
    NUMBER_COLUMN(offers),
    TEXT_COLUMN(rematch),
};

bool games_save(Database *database, const GameRecord *record, bool keeps_status, Error *error) {
    SqlValue values[COUNT_OF(COLUMNS)];
    for (int i = 0; i < COUNT_OF(COLUMNS); i++) {
        const void *member = (const char *)record + COLUMNS[i].offset;
        values[i] = COLUMNS[i].text_size ? SQL_TEXT(member) : SQL_NUMBER(*(const int64_t *)member);
    }
    // Setting an indexed column costs a write even if it stays the same, so most changes set none.
    return database_run(
        database,
        keeps_status
            ? "UPDATE games SET (updated, result, reason, fen, awaited, white_ms, black_ms, "
              "turn_started, offers, rematch) "
              "= (?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23, ?24, ?25) WHERE id = ?1"
            : "REPLACE INTO games VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        values, error);
}

static void read_record(sqlite3_stmt *row, void *records) {
    GameRecord record = {0};
    for (int i = 0; i < COUNT_OF(COLUMNS); i++) {
        void *member = (char *)&record + COLUMNS[i].offset;
        if (COLUMNS[i].text_size) {
            g_strlcpy(member, (const char *)sqlite3_column_text(row, i), COLUMNS[i].text_size);
        } else {
            *(int64_t *)member = sqlite3_column_int64(row, i);
        }
    }
    g_array_append_val((GArray *)records, record);
}

static GArray *select_records(Database *database, const char *sql, const SqlValue *values,
                              Error *error) {
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(GameRecord));
    return database_query(database, sql, values, read_record, records, error) ? g_array_ref(records)
                                                                              : NULL;
}

bool games_find(Database *database, const char *id, GameRecord *record, Error *error) {
    g_autoptr(GArray) found =
        select_records(database, "SELECT * FROM games WHERE id = ?", &SQL_TEXT(id), error);
    if (!found || found->len == 0) {
        return found && FAIL(error, "there is no game \"%.40s\"", id);
    }
    *record = g_array_index(found, GameRecord, 0);
    return true;
}

GArray *games_before_rematch(Database *database, const GameRecord *rematch, Error *error) {
    Color person = strcmp(rematch->players[WHITE].text, ENGINE_ID) == 0 ? BLACK : WHITE;
    return select_records(
        database, "SELECT * FROM games WHERE (white = ?1 OR black = ?1) AND rematch = ?2",
        (SqlValue[]){SQL_TEXT(rematch->players[person].text), SQL_TEXT(rematch->id.text)}, error);
}

GArray *games_active(Database *database, Error *error) {
    return select_records(database,
                          "SELECT * FROM games WHERE status < 2 AND (turn_started >= 0 OR "
                          "awaited = '" ENGINE_ID "' OR (is_public AND status = 0))",
                          NULL, error);
}

GArray *games_unfinished_of(Database *database, const PlayerId *player, Error *error) {
    return select_records(database,
                          "SELECT * FROM games WHERE (white = ?1 OR black = ?1) AND +status < 2",
                          &SQL_TEXT(player->text), error);
}

GArray *games_of(Database *database, const PlayerId *player, int offset, int count, Error *error) {
    return select_records(
        database,
        "SELECT * FROM games WHERE white = ?1 OR black = ?1 "
        "ORDER BY awaited = ?1 DESC, status = 2, updated DESC, id LIMIT ?2 OFFSET ?3",
        (SqlValue[]){SQL_TEXT(player->text), SQL_NUMBER(count), SQL_NUMBER(offset)}, error);
}

// A change of status replaces the row, and the new one has the highest rowid. The mark never
// rests on an aborted game, which may be deleted, and its rowid used again.
GArray *games_finished_since(Database *database, int64_t *mark, Error *error) {
    SqlValue range[] = {SQL_NUMBER(*mark), SQL_NUMBER(0)};
    if (!database_number(database,
                         "SELECT ifnull(max(rowid), ?1) FROM (SELECT rowid FROM games "
                         "WHERE rowid > ?1 AND status = 2 AND reason != 'aborted' "
                         "ORDER BY rowid LIMIT 256)",
                         range, mark, error)) {
        return NULL;
    }
    range[1] = SQL_NUMBER(*mark);
    return select_records(database,
                          "SELECT * FROM games WHERE rowid > ? AND rowid <= ? AND status = 2 "
                          "AND reason != 'aborted'",
                          range, error);
}

bool turns_add(Database *database, const GameId *game, StoredTurn turn, Error *error) {
    SqlValue values[] = {SQL_TEXT(game->text), SQL_NUMBER(turn.ply), SQL_TEXT(turn.moves),
                         SQL_NUMBER(turn.clock_ms)};
    return database_run(database, "INSERT INTO turns VALUES (?, ?, ?, ?)", values, error);
}

bool turns_remove_from(Database *database, const GameId *game, int64_t ply, Error *error) {
    return database_run(database, "DELETE FROM turns WHERE game = ? AND ply >= ?",
                        (SqlValue[]){SQL_TEXT(game->text), SQL_NUMBER(ply)}, error);
}

static void clear_turn(void *turn) {
    g_free((char *)((StoredTurn *)turn)->moves);
}

static void read_turn(sqlite3_stmt *row, void *turns) {
    StoredTurn turn = {sqlite3_column_int64(row, 0), g_strdup(row_text(row, 1)),
                       sqlite3_column_int64(row, 2)};
    g_array_append_val((GArray *)turns, turn);
}

static GArray *select_turns(Database *database, const char *sql, const GameId *game, Error *error) {
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(StoredTurn));
    g_array_set_clear_func(turns, clear_turn);
    return database_query(database, sql, &SQL_TEXT(game->text), read_turn, turns, error)
               ? g_array_ref(turns)
               : NULL;
}

GArray *turns_of(Database *database, const GameId *game, Error *error) {
    return select_turns(database,
                        "SELECT ply, moves, clock_ms FROM turns WHERE game = ? ORDER BY ply", game,
                        error);
}

GArray *turns_last_of(Database *database, const GameId *game, Error *error) {
    return select_turns(
        database, "SELECT ply, moves, clock_ms FROM turns WHERE game = ? ORDER BY ply DESC LIMIT 1",
        game, error);
}

// A move may have been made since the uptime was last saved.
bool uptime_load(Database *database, int64_t *uptime, Error *error) {
    return database_number(database,
                           "SELECT max(ms) FROM (SELECT ms FROM uptime UNION ALL "
                           "SELECT turn_started FROM games WHERE status < 2)",
                           NULL, uptime, error);
}

bool uptime_save(Database *database, int64_t uptime, Error *error) {
    return database_run(database, "UPDATE uptime SET ms = ?", &SQL_NUMBER(uptime), error);
}
