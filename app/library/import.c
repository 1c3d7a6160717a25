#include "library/import.h"

#include "base/clock.h"
#include "library/rosters.h"
#include "library/segment.h"

enum {
    MAX_BATCH_BYTES = 32 << 20,
    MAX_BATCH_AGE = 3 * SECOND,
    // What quotas count for a game besides its blobs: its row, a posting for each position, and its
    // names, which are in the row and twice in the table of players.
    BYTES_PER_ROW = 100,
    COPIES_OF_NAME = 3,
    BYTES_PER_POSTING = 4,
};

typedef struct PackedGame {
    GameFacts facts;
    GameOrigin origin;
    int64_t fingerprint;
    const char *names[2];
    int ratings[2];
    int64_t postings;
    size_t line; // offsets in the batch's blobs
    size_t notes;
    size_t end;
} PackedGame;

struct GameImport {
    Library *library;
    LibraryQuota quota;
    ImportCounts *counts;
    StartCache start;
    GArray *games; // of PackedGame
    GString *blobs;
    GStringChunk *texts;
    int64_t postings;
    Microseconds begun; // when the batch got its first game
};

GameImport *import_new(Library *library, LibraryQuota quota, ImportCounts *counts) {
    GameImport *import = g_new(GameImport, 1);
    *import = (GameImport){library,
                           quota,
                           counts,
                           .games = g_array_new(FALSE, FALSE, sizeof(PackedGame)),
                           .blobs = g_string_new(""),
                           .texts = g_string_chunk_new(1 << 16)};
    return import;
}

void import_free(GameImport *import) {
    g_array_unref(import->games);
    g_string_free(import->blobs, TRUE);
    g_string_chunk_free(import->texts);
    g_free(import);
}

bool import_add(GameImport *import, const Game *game, GameOrigin origin, Error *error) {
    GString *blobs = import->blobs;
    PackedGame packed = {
        .facts = {{origin.moment ? origin.moment : game_moment(game)}, .speed = game_speed(game)},
        .origin = origin,
        .postings = (int64_t)game->main_line.count + 1,
        .line = blobs->len};
    if (!game_written_result(game, &packed.facts.result, error)) {
        return false;
    }
    record_pack_line(blobs, &game->main_line, &import->start);
    packed.notes = blobs->len;
    record_pack_notes(blobs, game);
    packed.end = blobs->len;
    packed.fingerprint =
        (int64_t)XXH3_64bits_withSeed(blobs->str + packed.line, packed.notes - packed.line,
                                      game_identity(game) + packed.facts.result);
    packed.origin.owner = g_string_chunk_insert_const(import->texts, origin.owner);
    packed.origin.site_game =
        g_string_chunk_insert(import->texts, origin.site_game ? origin.site_game : "");
    for (Color color = WHITE; color <= BLACK; color++) {
        g_autofree char *name = name_in_utf8(game_player(game, color));
        packed.names[color] = g_string_chunk_insert(import->texts, g_strstrip(name));
        packed.ratings[color] = game_rating(game, color);
    }
    import->begun = import->games->len ? import->begun : clock_now();
    import->postings += packed.postings;
    g_array_append_val(import->games, packed);
    return true;
}

bool import_add_read(GameImport *import, const PgnReader *reader, const Game *game,
                     const char *owner, Error *error) {
    bool is_added = pgn_seems_cut_short(reader, game)
                        ? FAIL(error, "the text ends before the result, so it may be cut short")
                        : import_add(import, game, (GameOrigin){owner}, error);
    return is_added || FAIL_AT(error, "game %ld", pgn_game_number(reader));
}

// What one transaction adds to one collection.
typedef struct Accession {
    GameImport *import;
    int64_t collection;
    int64_t room; // in bytes, under the quota
    const char *fullness;
    GArray *added; // of GameFacts
    int64_t postings;
    int64_t bytes;
    int64_t duplicates;
    GHashTable *roster;
    bool is_over_quota;
} Accession;

static bool measure_room(Accession *accession, Error *error) {
    Database *database = library_database(accession->import->library);
    LibraryQuota quota = accession->import->quota;
    int64_t own = 0;
    int64_t all = 0;
    if ((quota.of_owner && !database_number(database, "SELECT bytes FROM collections WHERE id = ?",
                                            &SQL_NUMBER(accession->collection), &own, error)) ||
        (quota.of_all_keys &&
         !database_number(database, "SELECT sum(bytes) FROM collections WHERE id > 0", NULL, &all,
                          error))) {
        return false;
    }
    int64_t own_room = quota.of_owner ? quota.of_owner - own : INT64_MAX;
    accession->room = MIN(own_room, quota.of_all_keys ? quota.of_all_keys - all : INT64_MAX);
    accession->fullness = accession->room == own_room
                              ? "your library is full; remove some games to make room"
                              : "this site has no more room for its visitors' games";
    return true;
}

static bool insert_row(Accession *accession, const PackedGame *game, bool is_twin, int64_t bytes,
                       Error *error) {
    Database *database = library_database(accession->import->library);
    const char *blobs = accession->import->blobs->str;
    GameFacts facts = game->facts;
    SqlValue values[] = {SQL_NUMBER(accession->collection),
                         SQL_NUMBER(game->fingerprint),
                         SQL_NUMBER(is_twin),
                         SQL_NUMBER(bytes),
                         SQL_NUMBER(facts.placing.moment),
                         SQL_NUMBER(facts.result),
                         SQL_NUMBER(facts.speed),
                         SQL_TEXT(game->names[WHITE]),
                         SQL_TEXT(game->names[BLACK]),
                         SQL_NUMBER(game->ratings[WHITE]),
                         SQL_NUMBER(game->ratings[BLACK]),
                         SQL_TEXT(game->origin.site_game),
                         SQL_NUMBER(game->origin.seats),
                         SQL_BLOB(blobs + game->line, game->notes - game->line),
                         SQL_BLOB(blobs + game->notes, game->end - game->notes)};
    if (!database_run(database, "INSERT INTO games VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                      values, error)) {
        return false;
    }
    facts.placing.id = sqlite3_last_insert_rowid(database->connection);
    g_array_append_val(accession->added, facts);
    accession->postings += game->postings;
    accession->bytes += bytes;
    roster_count(accession->roster, game->names[WHITE], game->names[BLACK], 1);
    return true;
}

// Who has a game already.
typedef struct GameHolders {
    int64_t collection;
    bool has_collection;
    bool has_host;
    bool has_key;
} GameHolders;

static void read_holder(sqlite3_stmt *row, void *context) {
    GameHolders *holders = context;
    int64_t collection = sqlite3_column_int64(row, 0);
    holders->has_collection |= collection == holders->collection;
    holders->has_host |= collection == HOST_COLLECTION;
    holders->has_key |= collection != HOST_COLLECTION;
}

static bool store_game(Accession *accession, const PackedGame *game, Error *error) {
    Database *database = library_database(accession->import->library);
    const SqlValue *fingerprint = &SQL_NUMBER(game->fingerprint);
    SqlValue origin[] = {SQL_TEXT(game->origin.site_game), SQL_TEXT(game->origin.owner)};
    GameHolders holders = {accession->collection};
    if (!database_query(database, "SELECT collection FROM games WHERE fingerprint = ?", fingerprint,
                        read_holder, &holders, error) ||
        (*game->origin.site_game &&
         !database_run(database, "REPLACE INTO site_games VALUES (?, ?)", origin, error))) {
        return false;
    }
    if (holders.has_collection) {
        accession->duplicates++;
        return true;
    }
    size_t names = strlen(game->names[WHITE]) + strlen(game->names[BLACK]);
    int64_t bytes = (int64_t)(game->end - game->line + COPIES_OF_NAME * names) + BYTES_PER_ROW +
                    BYTES_PER_POSTING * game->postings;
    accession->is_over_quota = accession->bytes + bytes > accession->room;
    bool makes_twins = accession->collection == HOST_COLLECTION && holders.has_key;
    return accession->is_over_quota ||
           ((!makes_twins ||
             database_run(database, "UPDATE games SET is_twin = 1 WHERE fingerprint = ?",
                          fingerprint, error)) &&
            insert_row(accession, game, holders.has_host, bytes, error));
}

static bool store_games(Accession *accession, const PackedGame *games, guint count, Error *error) {
    Library *library = accession->import->library;
    Database *database = library_database(library);
    const char *owner = games->origin.owner;
    bool went_well = database_run(database, "INSERT OR IGNORE INTO collections VALUES (NULL, ?, 0)",
                                  &SQL_TEXT(owner), error) &&
                     collection_of(&(LibraryView){library, owner}, &accession->collection, error) &&
                     measure_room(accession, error);
    for (guint i = 0; went_well && i < count && !accession->is_over_quota; i++) {
        went_well = store_game(accession, &games[i], error);
    }
    return went_well && roster_save(accession->roster, library, accession->collection, error) &&
           collection_grow(library, accession->collection, accession->bytes, error);
}

static void free_blobs(GameImport *import) {
    g_string_free(import->blobs, TRUE);
    import->blobs = g_string_new("");
}

// Stores the batch, one run of games with the same owner at a time. `fullness` stays NULL unless a
// quota ends it.
static bool store_batch(GameImport *import, ImportCounts *counts, const char **fullness,
                        Error *error) {
    const PackedGame *games = (const PackedGame *)import->games->data;
    for (guint first = 0, end = 0; first < import->games->len && !*fullness; first = end) {
        while (end < import->games->len && games[end].origin.owner == games[first].origin.owner) {
            end++;
        }
        g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(GameFacts));
        g_autoptr(GHashTable) roster = roster_new();
        Accession accession = {import, .added = added, .roster = roster};
        if (!store_games(&accession, games + first, end - first, error)) {
            return false;
        }
        counts->added += added->len;
        counts->duplicates += accession.duplicates;
        *fullness = accession.is_over_quota ? accession.fullness : NULL;
        if (end == import->games->len) {
            free_blobs(import); // before the index takes its memory
        }
        if (!segment_add(import->library, accession.collection, added, accession.postings, error)) {
            return false;
        }
    }
    return true;
}

bool import_commit(GameImport *import, Error *error) {
    if (import->games->len == 0) {
        return true;
    }
    ImportCounts counts = *import->counts;
    const char *fullness = NULL;
    bool is_committed =
        library_begin(import->library, error) &&
        library_end(import->library, store_batch(import, &counts, &fullness, error), error);
    if (is_committed) {
        *import->counts = counts;
    }
    g_array_set_size(import->games, 0);
    free_blobs(import);
    g_string_chunk_clear(import->texts);
    import->postings = 0;
    return is_committed && (!fullness || FAIL(error, "%s", fullness));
}

bool import_commit_if_due(GameImport *import, Error *error) {
    bool is_due =
        import->games->len >= MAX_SEGMENT_GAMES || import->postings >= MAX_SEGMENT_POSTINGS ||
        import->blobs->len >= MAX_BATCH_BYTES || clock_now() - import->begun >= MAX_BATCH_AGE;
    return !is_due || import_commit(import, error);
}

bool import_knows_site_game(GameImport *import, GameOrigin origin, bool *is_known, Error *error) {
    int64_t count;
    bool is_read = database_number(
        library_database(import->library), "SELECT 1 FROM site_games WHERE id = ? AND owner = ?",
        (SqlValue[]){SQL_TEXT(origin.site_game), SQL_TEXT(origin.owner)}, &count, error);
    *is_known = count > 0;
    return is_read;
}
