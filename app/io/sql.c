#include "io/sql.h"

// SQLite's "unable to open database file" leaves out the system's reason.
static bool fail(Database *database, Error *error) {
    sqlite3 *connection = database->connection;
    int cause =
        sqlite3_errcode(connection) == SQLITE_CANTOPEN ? sqlite3_system_errno(connection) : 0;
    database->failures++;
    return FAIL(error, "%s failed: %s%s%s", database->name, sqlite3_errmsg(connection),
                cause ? ": " : "", cause ? g_strerror(cause) : "");
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

bool database_connect(Database *database, const char *path, int flags, const char *name,
                      Error *error) {
    *database =
        (Database){.name = name,
                   .statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize)};
    // SQLite gives names such as ":memory:" a meaning, unless the path is absolute.
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
    g_autofree char *immutable = g_strconcat(uri, "?immutable=1", NULL);
    return sqlite3_open_v2(flags == DATABASE_IMMUTABLE ? immutable : absolute,
                           &database->connection, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK ||
           fail(database, error);
}

void database_disconnect(Database *database) {
    g_clear_pointer(&database->statements, g_hash_table_destroy);
    g_clear_pointer(&database->connection, sqlite3_close);
}

static sqlite3_stmt *prepare(Database *database, const char *sql) {
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);
    if (!statement &&
        sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) == SQLITE_OK) {
        g_hash_table_insert(database->statements, g_strdup(sql), statement);
    }
    return statement;
}

bool database_query(Database *database, const char *sql, const SqlValue *values, RowReader *reader,
                    void *context, Error *error) {
    sqlite3_stmt *statement = prepare(database, sql);
    if (!statement) {
        return fail(database, error);
    }
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++) {
        if (values[i].blob) {
            sqlite3_bind_blob64(statement, i + 1, values[i].blob, (uint64_t)values[i].number,
                                SQLITE_STATIC);
        } else if (values[i].text) {
            sqlite3_bind_text(statement, i + 1, values[i].text, -1, SQLITE_STATIC);
        } else {
            sqlite3_bind_int64(statement, i + 1, values[i].number);
        }
    }
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (reader) {
            reader(statement, context);
        }
    }
    bool is_done = status == SQLITE_DONE || fail(database, error);
    sqlite3_reset(statement);
    return is_done;
}

static void read_number(sqlite3_stmt *row, void *number) {
    *(int64_t *)number = sqlite3_column_int64(row, 0);
}

bool database_number(Database *database, const char *sql, const SqlValue *values, int64_t *number,
                     Error *error) {
    *number = 0;
    return database_query(database, sql, values, read_number, number, error);
}

bool database_script(Database *database, const char *script, Error *error) {
    return sqlite3_exec(database->connection, script, NULL, NULL, NULL) == SQLITE_OK ||
           fail(database, error);
}

bool database_begin(Database *database, Error *error) {
    return database_run(database, "BEGIN IMMEDIATE", NULL, error);
}

bool database_end(Database *database, bool went_well, Error *error) {
    if (went_well && database_run(database, "COMMIT", NULL, error)) {
        return true;
    }
    // After some failures SQLite has rolled back already, and refuses this.
    sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

bool database_read_version(Database *database, const Schema *schema, int *version, Error *error) {
    int64_t found = 0;
    int64_t owner = 0;
    int64_t tables = 0;
    // In one transaction, as another program may be creating the file.
    bool is_read =
        database_run(database, "BEGIN", NULL, error) &&
        database_number(database, "PRAGMA user_version", NULL, &found, error) &&
        database_number(database, "PRAGMA application_id", NULL, &owner, error) &&
        database_number(database, "SELECT count(*) FROM sqlite_master", NULL, &tables, error);
    if (!database_end(database, is_read, error)) {
        return false;
    }
    *version = (int)found;
    if (!(owner == schema->application_id && found > 0) && !(tables == 0 && found == 0)) {
        return FAIL(error, "%s", schema->if_foreign);
    }
    return *version <= schema->version ||
           FAIL(error,
                "its schema has version %d, so it needs a newer Tremolo than this, which knows "
                "version %d",
                *version, schema->version);
}

bool database_migrate(Database *database, const Schema *schema, int version, Error *error) {
    for (int step = version; step < schema->version; step++) {
        g_autofree char *script =
            g_strdup_printf("%s PRAGMA user_version = %d; PRAGMA application_id = %d",
                            schema->migrations[step], step + 1, schema->application_id);
        if (!database_begin(database, error) ||
            !database_end(database, database_script(database, script, error), error)) {
            return false;
        }
    }
    return true;
}
