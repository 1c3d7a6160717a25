// The library's file, in SQLite's WAL mode, so that readers never wait for a writer.
//
// Before SQLite 3.51.3, a checkpoint on one connection can race a commit on another, and lose it
// (sqlite.org/wal.html, "The WAL-Reset Bug"). So a writer also holds a lock of ours, on a file
// beside the library, until its commit and the checkpoint that SQLite runs within it are over. The
// only other checkpoint is that of the last connection to close, which excludes all others.
#include "library/library.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "io/files.h"

// "TreL", which marks the file as a library.
enum { APPLICATION_ID = 0x5472654c };

enum { LOCK_POLL = 2 * MILLISECOND, LOCK_PATIENCE = 60 * SECOND };

// Step n takes the schema from version n to n + 1. A released step is never changed.
static const char *const MIGRATIONS[] = {
    "CREATE TABLE collections (id INTEGER PRIMARY KEY, owner TEXT UNIQUE, bytes INTEGER);"
    "INSERT INTO collections VALUES (0, '', 0);"
    // A twin is a key's game that the host has too. record.h describes `line` and `notes`.
    "CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER,"
    "  fingerprint INTEGER, is_twin INTEGER, bytes INTEGER, moment INTEGER, result INTEGER,"
    "  speed INTEGER, white TEXT, black TEXT, white_elo INTEGER, black_elo INTEGER,"
    "  site_game TEXT, seats INTEGER, line BLOB, notes BLOB);"
    "CREATE UNIQUE INDEX games_by_fingerprint ON games (fingerprint, collection);"
    "CREATE INDEX twins ON games (collection) WHERE is_twin;"
    // The index of positions and players: see segment.h.
    "CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER,"
    "  games INTEGER, postings INTEGER, bucket_bits INTEGER);"
    "CREATE INDEX segments_of_collection ON segments (collection);"
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB);"
    "CREATE TABLE players (collection INTEGER, folded TEXT, name TEXT, games INTEGER,"
    "  PRIMARY KEY (collection, folded)) WITHOUT ROWID;"
    // The site's games that have been entered, so that one which was removed stays away.
    "CREATE TABLE site_games (id TEXT, owner TEXT, PRIMARY KEY (id, owner)) WITHOUT ROWID;"
    // A row for each ReviewStep of a reviewed game, and the games that the site is asked to review.
    "CREATE TABLE review_steps (game INTEGER REFERENCES games ON DELETE CASCADE, ply INTEGER,"
    "  side INTEGER, score INTEGER, mark INTEGER, verdict INTEGER, throws_win INTEGER,"
    "  traits INTEGER, best TEXT, turn_length INTEGER, PRIMARY KEY (game, ply)) WITHOUT ROWID;"
    "CREATE TABLE review_queue (game INTEGER REFERENCES games ON DELETE CASCADE, owner TEXT,"
    "  turn INTEGER, PRIMARY KEY (game, owner)) WITHOUT ROWID;"
    "CREATE INDEX review_turns ON review_queue (turn);"
    "CREATE INDEX reviews_of_owner ON review_queue (owner, turn);",
};

static const Schema SCHEMA = {APPLICATION_ID, MIGRATIONS, COUNT_OF(MIGRATIONS),
                              "it is not a library of games"};

struct Library {
    Database database;
    char *path;
    char *name; // in errors
    bool is_absent;
    FileLock lock;
    Microseconds unlocked; // when it last gave the lock up
};

char *library_path(const char *given) {
    if (given) {
        return g_strdup(given);
    }
    return g_build_filename(g_get_user_data_dir(), "tremolo", "library.db", NULL);
}

// A writer that comes straight back first lets those in who have been waiting.
static bool lock(Library *library, Error *error) {
    Microseconds start = clock_now();
    if (start - library->unlocked < LOCK_POLL) {
        g_usleep(2 * (gulong)LOCK_POLL);
    }
    Error refusal;
    while (!library->is_absent && !file_lock(&library->lock, library->path, &refusal)) {
        if (errno != EWOULDBLOCK || clock_now() - start > LOCK_PATIENCE) {
            library->database.failures++;
            *error = refusal;
            return false;
        }
        g_usleep(LOCK_POLL);
    }
    return true;
}

static void unlock(Library *library) {
    if (!library->is_absent) {
        file_unlock(&library->lock);
    }
    library->unlocked = clock_now();
}

// A large cache keeps an import from writing pages twice, but would only slow a reader down.
bool library_begin(Library *library, Error *error) {
    if (!lock(library, error)) {
        return false;
    }
    if (database_script(&library->database, "PRAGMA cache_size = -16384", error) &&
        database_begin(&library->database, error)) {
        return true;
    }
    unlock(library);
    return false;
}

bool library_end(Library *library, bool went_well, Error *error) {
    bool is_committed = database_end(&library->database, went_well, error);
    unlock(library);
    database_script(&library->database, "PRAGMA cache_size = -500", &(Error){""});
    return is_committed;
}

static bool upgrade(Library *library, Error *error) {
    Database *database = &library->database;
    int version;
    if (!lock(library, error)) {
        return false;
    }
    bool is_done =
        database_read_version(database, &SCHEMA, &version, error) &&
        database_script(database, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL", error) &&
        database_migrate(database, &SCHEMA, version, error);
    unlock(library);
    return is_done;
}

// SQLite would make a file that others can read, and would take one of a single byte for empty. A
// file that exists is not opened here: closing it would release the locks of other connections.
static bool create(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return (S_ISREG(status.st_mode) && status.st_size != 1) ||
               FAIL(error, "%s: %s", path, SCHEMA.if_foreign);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = g_mkdir_with_parents(folder, 0700) == 0
                         ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                         : -1;
    return (descriptor >= 0 && close(descriptor) == 0) || FAIL_SYSTEM(error, path);
}

// SQLite makes a log and its index beside the file even to read it. Where it may not write, and no
// writer has a log there, the file is read as it stands.
static bool is_frozen(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    return (access(path, W_OK) != 0 || access(folder, W_OK) != 0) && access(log, F_OK) != 0;
}

static bool connect_to(Library *library, Error *error) {
    Database *database = &library->database;
    int flags = library->is_absent         ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY
                : is_frozen(library->path) ? DATABASE_IMMUTABLE
                                           : SQLITE_OPEN_READWRITE;
    int version;
    if (!database_connect(database, library->path, flags, "the library", error)) {
        return false;
    }
    sqlite3_busy_timeout(database->connection, LOCK_PATIENCE / MILLISECOND);
    // Closing a file that is not ours must not change it.
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!database_read_version(database, &SCHEMA, &version, error)) {
        return false;
    }
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return database_script(database,
                           "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                           "PRAGMA journal_size_limit = 4000000; PRAGMA cache_size = -500",
                           error) &&
           (version == SCHEMA.version || upgrade(library, error));
}

Library *library_open(const char *path, LibraryAbsence if_absent, Error *error) {
    bool is_absent =
        if_absent == LIBRARY_READ_AS_EMPTY && access(path, F_OK) != 0 && errno == ENOENT;
    if (!is_absent && !create(path, error)) {
        return NULL;
    }
    if (if_absent == LIBRARY_CREATE && is_frozen(path)) {
        error_set(error, "%s: the library or its folder is read-only", path);
        return NULL;
    }
    Library *library = g_new(Library, 1);
    *library = (Library){.path = g_strdup(path), .is_absent = is_absent};
    if (!connect_to(library, error)) {
        error_locate(error, "%s", path);
        library_close(library);
        return NULL;
    }
    library->database.name = library->name = g_strconcat("the library ", path, NULL);
    return library;
}

void library_close(Library *library) {
    if (library) {
        database_disconnect(&library->database);
        g_free(library->path);
        g_free(library->name);
        g_free(library);
    }
}

Database *library_database(Library *library) {
    return &library->database;
}

bool library_fail_damaged(Library *library, const char *part, int64_t number, Error *error) {
    library->database.failures++;
    return FAIL(error, "%s is damaged, in %s %" PRId64, library->name, part, number);
}
