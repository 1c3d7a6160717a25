// A connection to an SQLite file, as the site's database and the library of games use it. One
// thread at a time may use a connection.
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Database {
    sqlite3 *connection;
    const char *name; // as errors call it
    GHashTable *statements;
    uint64_t failures;
} Database;

// As flags, this reads a file that nobody changes, without locks or files beside it.
enum { DATABASE_IMMUTABLE = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI };

// `flags` are those of sqlite3_open_v2. Disconnect after a failure too.
bool database_connect(Database *database, const char *path, int flags, const char *name,
                      Error *error);

// A zeroed Database is allowed.
void database_disconnect(Database *database);

// A value for a statement's parameter: a blob or text unless that is NULL, and otherwise the
// number.
typedef struct SqlValue {
    const char *text;
    int64_t number; // or the blob's size
    const void *blob;
} SqlValue;

#define SQL_TEXT(value) ((SqlValue){.text = (value)})
#define SQL_NUMBER(value) ((SqlValue){.number = (int64_t)(value)})
#define SQL_BLOB(bytes, size) ((SqlValue){.blob = (bytes), .number = (int64_t)(size)})

typedef void RowReader(sqlite3_stmt *row, void *context);

// Runs one statement, with a value for each of its parameters. `reader` may be NULL.
bool database_query(Database *database, const char *sql, const SqlValue *values, RowReader *reader,
                    void *context, Error *error);

static inline bool database_run(Database *database, const char *sql, const SqlValue *values,
                                Error *error) {
    return database_query(database, sql, values, NULL, NULL, error);
}

// Runs a query whose answer is one number. It is 0 if there is no row.
bool database_number(Database *database, const char *sql, const SqlValue *values, int64_t *number,
                     Error *error);

// Runs statements without parameters.
bool database_script(Database *database, const char *script, Error *error);

// A column's text, or "" for NULL.
static inline const char *row_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

bool database_begin(Database *database, Error *error);

// Commits if all went well since the beginning, and otherwise undoes it all.
bool database_end(Database *database, bool went_well, Error *error);

// How many statements have failed so far, to tell the server's faults from a client's.
static inline uint64_t database_failures(const Database *database) {
    return database->failures;
}

typedef struct Schema {
    int application_id; // which marks a file as ours
    // Step n takes the schema from version n to n + 1. A released step is never changed.
    const char *const *migrations;
    int version;
    const char *if_foreign; // the error for a file that is not ours
} Schema;

// Fails for a file of a later version, or of another program. An empty file has version 0.
bool database_read_version(Database *database, const Schema *schema, int *version, Error *error);

bool database_migrate(Database *database, const Schema *schema, int version, Error *error);
