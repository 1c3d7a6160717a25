// The site's SQLite file. A finished commit survives the end of the process, however it ends.
#pragma once

#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Database Database;

// Creates the file if need be. One of a later version, or another program's, is left untouched.
Database *database_open(const char *path, Error *error);

void database_close(Database *database);

// Checkpoints the write-ahead log, if some seconds have passed. Call it often, between
// transactions.
void database_checkpoint_if_due(Database *database);

// A value for a statement's parameter: text unless that is NULL, and otherwise the number.
typedef struct SqlValue {
    const char *text;
    int64_t number;
} SqlValue;

#define SQL_TEXT(value) ((SqlValue){.text = (value)})
#define SQL_NUMBER(value) ((SqlValue){.number = (int64_t)(value)})

typedef void RowReader(sqlite3_stmt *row, void *context);

// Runs one statement, with a value for each of its parameters. `reader` may be NULL.
bool database_query(Database *database, const char *sql, const SqlValue *values, RowReader *reader,
                    void *context, Error *error);

static inline bool database_run(Database *database, const char *sql, const SqlValue *values,
                                Error *error) {
    return database_query(database, sql, values, NULL, NULL, error);
}

// Runs a query whose answer is one number.
bool database_number(Database *database, const char *sql, const SqlValue *values, int64_t *number,
                     Error *error);

bool database_begin(Database *database, Error *error);

// Commits if all went well since the beginning, and otherwise undoes it all.
bool database_end(Database *database, bool went_well, Error *error);

// How many statements have failed so far, to tell the server's faults from a client's.
uint64_t database_failures(const Database *database);
