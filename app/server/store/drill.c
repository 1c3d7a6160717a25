#include "server/store/drill.h"

#include <string.h>

// What a row counts towards the quotas, beside its texts.
enum { ROW_BYTES = 24 };

// One transaction that adds to a player's progress.
typedef struct ProgressWriter {
    Database *database;
    const PlayerId *player;
    int64_t added_bytes;
    Error *error;
} ProgressWriter;

static bool insert_if_new(ProgressWriter *writer, const char *sql, const SqlValue *values,
                          size_t text_bytes) {
    int64_t rows;
    if (!database_run(writer->database, sql, values, writer->error) ||
        !database_number(writer->database, "SELECT changes()", NULL, &rows, writer->error)) {
        return false;
    }
    writer->added_bytes += rows * (int64_t)(ROW_BYTES + text_bytes);
    return true;
}

static bool read_size(Database *database, const char *player, int64_t *bytes, Error *error) {
    return database_number(database, "SELECT bytes FROM progress_sizes WHERE player = ?",
                           &SQL_TEXT(player), bytes, error);
}

static bool change_sizes(Database *database, const PlayerId *player, int64_t bytes, Error *error) {
    return bytes == 0 ||
           database_run(database,
                        "INSERT INTO progress_sizes VALUES (?1, ?2), ('', ?2)"
                        " ON CONFLICT (player) DO UPDATE SET bytes = bytes + ?2",
                        (SqlValue[]){SQL_TEXT(player->text), SQL_NUMBER(bytes)}, error);
}

static bool check_quotas(const ProgressWriter *writer) {
    Error *error = writer->error;
    const char *player = writer->player->text;
    int64_t own;
    int64_t all;
    int64_t drills;
    return read_size(writer->database, player, &own, error) &&
           read_size(writer->database, "", &all, error) &&
           database_number(writer->database, "SELECT count(*) FROM drills WHERE player = ?",
                           &SQL_TEXT(player), &drills, error) &&
           (drills <= MAX_DRILLS ||
            FAIL(error, "a key may have %d drills: remove one to make room", MAX_DRILLS)) &&
           (own <= MAX_PROGRESS_BYTES ||
            FAIL(error, "a key may keep %d MB of progress: remove a drill to make room",
                 MAX_PROGRESS_BYTES >> 20)) &&
           (all <= MAX_ALL_PROGRESS_BYTES ||
            FAIL(error, "the site's %d MB for the progress of all players are full",
                 MAX_ALL_PROGRESS_BYTES >> 20));
}

// The id is 0 if the player has no such drill.
static bool find_drill(Database *database, const PlayerId *player, const char *name, int64_t *id,
                       Error *error) {
    return database_number(database, "SELECT id FROM drills WHERE player = ? AND name = ?",
                           (SqlValue[]){SQL_TEXT(player->text), SQL_TEXT(name)}, id, error);
}

// A title may change, so each counts as the longest.
static bool save_answers(ProgressWriter *writer, const ProgressUpdate *update) {
    int64_t bytes_before = writer->added_bytes;
    int64_t id;
    int64_t latest = 0;
    if (!insert_if_new(writer, "INSERT OR IGNORE INTO drills VALUES (NULL, ?, ?, '', 0, 0)",
                       (SqlValue[]){SQL_TEXT(writer->player->text), SQL_TEXT(update->drill)},
                       KEY_LENGTH + strlen(update->drill) + MAX_DRILL_TITLE) ||
        !find_drill(writer->database, writer->player, update->drill, &id, writer->error)) {
        return false;
    }
    for (size_t i = 0; i < update->answer_count; i++) {
        const DrillAnswer *answer = &update->answers[i];
        SqlValue values[] = {SQL_NUMBER(id), SQL_TEXT(answer->card), SQL_NUMBER(answer->at),
                             SQL_NUMBER(answer->is_right), SQL_TEXT(answer->line)};
        if (!insert_if_new(writer, "INSERT OR IGNORE INTO drill_answers VALUES (?, ?, ?, ?, ?)",
                           values, strlen(answer->card) + strlen(answer->line))) {
            return false;
        }
        latest = answer->at > latest ? answer->at : latest;
    }
    return database_run(writer->database,
                        "UPDATE drills SET title = coalesce(nullif(?, ''), title),"
                        " updated = max(updated, ?), bytes = bytes + ? WHERE id = ?",
                        (SqlValue[]){SQL_TEXT(update->title), SQL_NUMBER(latest),
                                     SQL_NUMBER(writer->added_bytes - bytes_before),
                                     SQL_NUMBER(id)},
                        writer->error);
}

static bool save_update(ProgressWriter *writer, const ProgressUpdate *update) {
    for (size_t i = 0; i < json_array_size(update->puzzles); i++) {
        const char *puzzle = json_string_value(json_array_get(update->puzzles, i));
        if (!insert_if_new(writer, "INSERT OR IGNORE INTO solved_puzzles VALUES (?, ?)",
                           (SqlValue[]){SQL_TEXT(writer->player->text), SQL_TEXT(puzzle)},
                           KEY_LENGTH + strlen(puzzle))) {
            return false;
        }
    }
    return (!update->drill || save_answers(writer, update)) &&
           change_sizes(writer->database, writer->player, writer->added_bytes, writer->error) &&
           (writer->added_bytes == 0 || check_quotas(writer));
}

bool progress_save(Database *database, const PlayerId *player, const ProgressUpdate *update,
                   Error *error) {
    ProgressWriter writer = {database, player, 0, error};
    return database_begin(database, error) &&
           database_end(database, save_update(&writer, update), error);
}

static void read_puzzle(sqlite3_stmt *row, void *puzzles) {
    json_array_append_new(puzzles, json_string((const char *)sqlite3_column_text(row, 0)));
}

static void read_drill(sqlite3_stmt *row, void *drills) {
    json_array_append_new(drills, json_pack("{ss ss sI}", "drill", sqlite3_column_text(row, 0),
                                            "title", sqlite3_column_text(row, 1), "updated",
                                            (json_int_t)sqlite3_column_int64(row, 2)));
}

json_t *progress_of(Database *database, const PlayerId *player, Error *error) {
    json_auto_t *puzzles = json_array();
    json_auto_t *drills = json_array();
    SqlValue id = SQL_TEXT(player->text);
    int64_t bytes;
    bool is_read = database_query(database, "SELECT puzzle FROM solved_puzzles WHERE player = ?",
                                  &id, read_puzzle, puzzles, error) &&
                   database_query(database,
                                  "SELECT name, title, updated FROM drills WHERE player = ?"
                                  " ORDER BY updated DESC",
                                  &id, read_drill, drills, error) &&
                   read_size(database, player->text, &bytes, error);
    return is_read ? json_pack("{sO sO sI}", "puzzles", puzzles, "drills", drills, "bytes",
                               (json_int_t)bytes)
                   : NULL;
}

static void read_answer(sqlite3_stmt *row, void *answers) {
    const char *line = (const char *)sqlite3_column_text(row, 3);
    json_array_append_new(answers,
                          json_pack("{ss sI sb ss*}", "card", sqlite3_column_text(row, 0), "at",
                                    (json_int_t)sqlite3_column_int64(row, 1), "right",
                                    sqlite3_column_int(row, 2), "line", *line ? line : NULL));
}

json_t *drill_answers(Database *database, const PlayerId *player, const char *drill, int offset,
                      Error *error) {
    json_auto_t *answers = json_array();
    int64_t id;
    if (!find_drill(database, player, drill, &id, error) ||
        !database_query(
            database,
            "SELECT card, at, is_right, line FROM drill_answers WHERE drill = ?"
            " ORDER BY card, at LIMIT ? OFFSET ?",
            (SqlValue[]){SQL_NUMBER(id), SQL_NUMBER(ANSWERS_ON_A_PAGE + 1), SQL_NUMBER(offset)},
            read_answer, answers, error)) {
        return NULL;
    }
    bool has_more = json_array_remove(answers, ANSWERS_ON_A_PAGE) == 0;
    return json_pack("{sO sb}", "answers", answers, "more", has_more);
}

static bool delete_drill(Database *database, const PlayerId *player, int64_t id, Error *error) {
    SqlValue drill = SQL_NUMBER(id);
    int64_t bytes;
    return database_number(database, "SELECT bytes FROM drills WHERE id = ?", &drill, &bytes,
                           error) &&
           database_run(database, "DELETE FROM drill_answers WHERE drill = ?", &drill, error) &&
           database_run(database, "DELETE FROM drills WHERE id = ?", &drill, error) &&
           change_sizes(database, player, -bytes, error);
}

bool drill_remove(Database *database, const PlayerId *player, const char *drill, Error *error) {
    int64_t id;
    return find_drill(database, player, drill, &id, error) && database_begin(database, error) &&
           database_end(database, delete_drill(database, player, id, error), error);
}
