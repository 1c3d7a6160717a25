// SQLite in WAL mode, on one connection that does all commits and checkpoints. A commit writes to
// the write-ahead log without waiting for the disk. A thread of its own, the flusher, syncs the log
// every second, so a power cut loses about a second of play. That thread knows the log only as a
// file, so no reader of the database can hold it up.
#include "server/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "io/diagnostics.h"
#include "server/store/drill.h"
#include "server/store/studies.h"

// Long, because the network loop waits for the disk during a checkpoint.
#define CHECKPOINT_INTERVAL (10 * SECOND)

// "Trem", which marks the file as ours.
enum { APPLICATION_ID = 0x5472656d };

// Step n takes the schema from version n to n + 1. A released step is never changed.
static const char *const MIGRATIONS[] = {
    "CREATE TABLE games ("
    "  id TEXT PRIMARY KEY, variant TEXT, start TEXT, ten_series INTEGER, is_public INTEGER,"
    "  initial_ms INTEGER, increment_ms INTEGER, days INTEGER, level INTEGER,"
    "  white TEXT, black TEXT, white_name TEXT, black_name TEXT, created INTEGER, status INTEGER,"
    "  updated INTEGER, result TEXT, reason TEXT, fen TEXT, awaited TEXT,"
    "  white_ms INTEGER, black_ms INTEGER, turn_started INTEGER, offers INTEGER, rematch TEXT);"
    "CREATE INDEX games_of_white ON games (white);"
    "CREATE INDEX games_of_black ON games (black);"
    "CREATE INDEX unfinished_games ON games (status) WHERE status < 2;"
    "CREATE TABLE turns (game TEXT, ply INTEGER, moves TEXT, clock_ms INTEGER,"
    "  PRIMARY KEY (game, ply)) WITHOUT ROWID;"
    "CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;"
    "CREATE TABLE starts (player TEXT, variant TEXT, fen TEXT,"
    "  PRIMARY KEY (player, variant)) WITHOUT ROWID;"
    "CREATE TABLE uptime (ms INTEGER);"
    "INSERT INTO uptime VALUES (0);",

    STUDY_TABLES DRILL_TABLES,
};

typedef struct WalFlusher {
    int log;              // SQLite locks only its other files, so closing this releases no lock
    atomic_bool is_dirty; // so that an idle site leaves the disk alone
    pthread_t thread;
    sem_t stop;
} WalFlusher;

struct Database {
    sqlite3 *connection;
    int lock; // a descriptor of the file, which keeps a second server out
    GHashTable *statements;
    uint64_t failures;
    WalFlusher *flusher;
    Microseconds next_checkpoint;
};

static bool fail(Database *database, Error *error) {
    database->failures++;
    return FAIL(error, "the database failed: %s", sqlite3_errmsg(database->connection));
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
        if (values[i].text) {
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

uint64_t database_failures(const Database *database) {
    return database->failures;
}

static bool run_script(Database *database, const char *script, Error *error) {
    return sqlite3_exec(database->connection, script, NULL, NULL, NULL) == SQLITE_OK ||
           fail(database, error);
}

static bool read_version(Database *database, int64_t *version, Error *error) {
    int64_t owner;
    int64_t tables;
    if (!database_number(database, "PRAGMA user_version", NULL, version, error) ||
        !database_number(database, "PRAGMA application_id", NULL, &owner, error) ||
        !database_number(database, "SELECT count(*) FROM sqlite_master", NULL, &tables, error)) {
        return false;
    }
    if (*version > COUNT_OF(MIGRATIONS)) {
        return FAIL(error,
                    "its schema has version %ld, so it needs a newer Tremolo than this, which "
                    "knows version %d",
                    (long)*version, COUNT_OF(MIGRATIONS));
    }
    return (owner == APPLICATION_ID && *version > 0) || (tables == 0 && *version == 0) ||
           FAIL(error, "it is another program's database");
}

static bool migrate(Database *database, Error *error) {
    int64_t version;
    if (!read_version(database, &version, error) ||
        !run_script(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", error)) {
        return false;
    }
    for (int step = (int)version; step < COUNT_OF(MIGRATIONS); step++) {
        g_autofree char *script =
            g_strdup_printf("%s PRAGMA user_version = %d; PRAGMA application_id = %d",
                            MIGRATIONS[step], step + 1, APPLICATION_ID);
        if (!database_begin(database, error) ||
            !database_end(database, run_script(database, script, error), error)) {
            return false;
        }
    }
    // A file that has just changed to WAL mode, such as a backup, has no log until it is read.
    return run_script(database, "PRAGMA user_version", error);
}

// Games in play are held in memory, so two servers would overwrite each other's.
static bool lock(Database *database, const char *path, Error *error) {
    database->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (database->lock < 0) {
        return FAIL(error, "%s", g_strerror(errno));
    }
    return flock(database->lock, LOCK_EX | LOCK_NB) == 0 ||
           FAIL(error, "another Tremolo server is using it; choose another file with --db");
}

static void *flush_until_stopped(void *context) {
    WalFlusher *flusher = context;
    struct timespec due;
    do {
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec++;
        if (atomic_exchange(&flusher->is_dirty, false) && fdatasync(flusher->log) != 0) {
            print_error("cannot flush the database's log: %s", g_strerror(errno));
        }
    } while (sem_clockwait(&flusher->stop, CLOCK_MONOTONIC, &due) != 0);
    return NULL;
}

static void flusher_free(WalFlusher *flusher) {
    if (flusher->log >= 0) {
        close(flusher->log);
    }
    sem_destroy(&flusher->stop);
    g_free(flusher);
}

static WalFlusher *flusher_start(const char *log_path, Error *error) {
    WalFlusher *flusher = g_new0(WalFlusher, 1);
    sem_init(&flusher->stop, 0, 0);
    flusher->is_dirty = true; // a server that was killed may have left commits unflushed
    flusher->log = open(log_path, O_RDWR | O_CLOEXEC);
    int failure = flusher->log < 0
                      ? errno
                      : pthread_create(&flusher->thread, NULL, flush_until_stopped, flusher);
    if (failure) {
        error_set(error, "cannot begin to flush its log: %s", g_strerror(failure));
        flusher_free(flusher);
        return NULL;
    }
    return flusher;
}

static void flusher_stop(WalFlusher *flusher) {
    sem_post(&flusher->stop);
    pthread_join(flusher->thread, NULL);
    // SQLite's last checkpoint flushes nothing while another program has the database open.
    fdatasync(flusher->log);
    flusher_free(flusher);
}

static int note_commit(void *flusher, sqlite3 *connection, const char *schema, int pages) {
    (void)connection;
    (void)schema;
    (void)pages;
    ((WalFlusher *)flusher)->is_dirty = true;
    return SQLITE_OK;
}

// The hook takes the place of SQLite's automatic checkpoints.
static bool start_flushing(Database *database, Error *error) {
    database->flusher = flusher_start(
        sqlite3_filename_wal(sqlite3_db_filename(database->connection, "main")), error);
    if (database->flusher) {
        sqlite3_wal_hook(database->connection, note_commit, database->flusher);
    }
    return database->flusher != NULL;
}

// Before SQLite 3.51.3, a checkpoint on a second connection can race a commit, and lose later ones
// (sqlite.org/wal.html, "The WAL-Reset Bug"). One that fails leaves everything in the log.
void database_checkpoint_if_due(Database *database) {
    if (clock_now() >= database->next_checkpoint) {
        sqlite3_wal_checkpoint(database->connection, NULL);
        database->next_checkpoint = clock_now() + CHECKPOINT_INTERVAL;
    }
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

Database *database_open(const char *path, Error *error) {
    Database *database = g_new0(Database, 1);
    database->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    // SQLite gives names such as ":memory:" a meaning, unless the path is absolute.
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (lock(database, absolute, error) &&
        (sqlite3_open(absolute, &database->connection) == SQLITE_OK || fail(database, error)) &&
        migrate(database, error) && start_flushing(database, error)) {
        return database;
    }
    database_close(database);
    error_locate(error, "%s", path);
    return NULL;
}

void database_close(Database *database) {
    g_clear_pointer(&database->flusher, flusher_stop);
    g_hash_table_destroy(database->statements);
    sqlite3_close(database->connection);
    if (database->lock >= 0) {
        close(database->lock);
    }
    g_free(database);
}
