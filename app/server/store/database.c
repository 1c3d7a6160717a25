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
#include "server/store/expiry.h"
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

    EXPIRY_TABLE,
};

typedef struct WalFlusher {
    int log;              // SQLite locks only its other files, so closing this releases no lock
    atomic_bool is_dirty; // so that an idle site leaves the disk alone
    pthread_t thread;
    sem_t stop;
} WalFlusher;

typedef struct SiteDatabase {
    Database sql; // first, so that it leads back here
    int lock;     // a descriptor of the file, which keeps a second server out
    WalFlusher *flusher;
    Microseconds next_checkpoint;
} SiteDatabase;

static bool migrate(Database *database, Error *error) {
    static const Schema SCHEMA = {APPLICATION_ID, MIGRATIONS, COUNT_OF(MIGRATIONS),
                                  "it is another program's database"};
    int version;
    // A file that has just changed to WAL mode, such as a backup, has no log until it is read.
    return database_read_version(database, &SCHEMA, &version, error) &&
           database_script(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
                           error) &&
           database_migrate(database, &SCHEMA, version, error) &&
           database_script(database, "PRAGMA user_version", error);
}

// Games in play are held in memory, so two servers would overwrite each other's.
static bool lock(SiteDatabase *database, const char *path, Error *error) {
    database->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (database->lock < 0) {
        return FAIL(error, "%s", g_strerror(errno));
    }
    return flock(database->lock, LOCK_EX | LOCK_NB) == 0 ||
           FAIL(error, "another Tremolo server is using it; choose another file with --db");
}

// Commits overwrite the log in parts of pages. If the system has dropped one, the network loop
// would wait for it to be read, behind whatever else the disk is doing.
static void keep_in_memory(int log) {
    enum { STEP = 128 << 10 }; // Linux may read no more for one call
    off_t size = lseek(log, 0, SEEK_END);
    for (off_t offset = 0; offset < size; offset += STEP) {
        posix_fadvise(log, offset, STEP, POSIX_FADV_WILLNEED);
    }
}

static void *flush_until_stopped(void *context) {
    WalFlusher *flusher = context;
    struct timespec due;
    do {
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec++;
        if (atomic_exchange(&flusher->is_dirty, false)) {
            if (fdatasync(flusher->log) != 0) {
                print_error("cannot flush the database's log: %s", g_strerror(errno));
            }
            keep_in_memory(flusher->log);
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
static bool start_flushing(SiteDatabase *database, Error *error) {
    database->flusher = flusher_start(
        sqlite3_filename_wal(sqlite3_db_filename(database->sql.connection, "main")), error);
    if (database->flusher) {
        sqlite3_wal_hook(database->sql.connection, note_commit, database->flusher);
    }
    return database->flusher != NULL;
}

// Before SQLite 3.51.3, a checkpoint on a second connection can race a commit, and lose later ones
// (sqlite.org/wal.html, "The WAL-Reset Bug"). One that fails leaves everything in the log.
void database_checkpoint_if_due(Database *database) {
    SiteDatabase *site = (SiteDatabase *)database;
    if (clock_now() >= site->next_checkpoint) {
        sqlite3_wal_checkpoint(database->connection, NULL);
        site->next_checkpoint = clock_now() + CHECKPOINT_INTERVAL;
    }
}

Database *database_open(const char *path, Error *error) {
    SiteDatabase *site = g_new0(SiteDatabase, 1);
    if (lock(site, path, error) &&
        database_connect(&site->sql, path, SQLITE_OPEN_READWRITE, "the database", error) &&
        migrate(&site->sql, error) && start_flushing(site, error)) {
        return &site->sql;
    }
    database_close(&site->sql);
    error_locate(error, "%s", path);
    return NULL;
}

void database_close(Database *database) {
    SiteDatabase *site = (SiteDatabase *)database;
    g_clear_pointer(&site->flusher, flusher_stop);
    database_disconnect(database);
    if (site->lock >= 0) {
        close(site->lock);
    }
    g_free(site);
}
