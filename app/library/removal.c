// Removes games, in a transaction for each segment that has some, which is then built afresh.
#include "library/rosters.h"
#include "library/segment.h"

typedef struct Removal {
    Library *library;
    int64_t collection;
    GHashTable *doomed; // the ids that have not been met yet
    int64_t last_segment;
    // The rest is of the current transaction.
    GHashTable *roster;
    int64_t bytes;
    int64_t fingerprint; // of the last game
    int64_t count;
} Removal;

static void read_doomed(sqlite3_stmt *row, void *context) {
    Removal *removal = context;
    roster_count(removal->roster, row_text(row, 0), row_text(row, 1), -1);
    removal->bytes += sqlite3_column_int64(row, 2);
    removal->fingerprint = sqlite3_column_int64(row, 3);
    removal->count++;
}

static bool delete_game(Removal *removal, int64_t id, Error *error) {
    Database *database = library_database(removal->library);
    return database_query(database,
                          "SELECT white, black, bytes, fingerprint FROM games WHERE id = ?",
                          &SQL_NUMBER(id), read_doomed, removal, error) &&
           database_run(database, "DELETE FROM games WHERE id = ?", &SQL_NUMBER(id), error) &&
           (removal->collection != HOST_COLLECTION ||
            database_run(database, "UPDATE games SET is_twin = 0 WHERE fingerprint = ?",
                         &SQL_NUMBER(removal->fingerprint), error));
}

static bool remove_from(Removal *removal, const IndexSegment *segment, Error *error) {
    g_autoptr(GArray) games = g_array_new(FALSE, FALSE, sizeof(GameFacts));
    g_autoptr(GHashTable) roster = roster_new();
    removal->roster = roster;
    bool went_well = segment_dissolve(removal->library, segment, games, error);
    for (guint i = games->len; went_well && i-- > 0;) {
        int64_t id = g_array_index(games, GameFacts, i).placing.id;
        if (g_hash_table_remove(removal->doomed, &id)) {
            went_well = delete_game(removal, id, error);
            g_array_remove_index_fast(games, i);
        }
    }
    removal->roster = NULL;
    int64_t postings = segment->postings / segment->games * games->len; // about
    return went_well && roster_save(roster, removal->library, removal->collection, error) &&
           collection_grow(removal->library, removal->collection, -removal->bytes, error) &&
           segment_add(removal->library, removal->collection, games, postings, error);
}

static bool holds_doomed(const Removal *removal, const IndexSegment *segment, bool *holds,
                         Error *error) {
    IndexReader reader = {removal->library, *segment, error};
    for (int ordinal = 0; ordinal < segment->games && !*holds; ordinal++) {
        int64_t id = segment_facts(&reader, ordinal).placing.id;
        *holds = g_hash_table_contains(removal->doomed, &id);
    }
    return segment_reader_finish(&reader);
}

// Another writer may move games between two transactions, but only into a later segment.
static bool remove_from_next(Removal *removal, Error *error) {
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(IndexSegment));
    if (!segments_of(removal->library, removal->collection, segments, error)) {
        return false;
    }
    for (guint i = 0; i < segments->len; i++) {
        const IndexSegment *segment = &g_array_index(segments, IndexSegment, i);
        bool holds = false;
        if (segment->id > removal->last_segment && !holds_doomed(removal, segment, &holds, error)) {
            return false;
        }
        if (holds) {
            removal->last_segment = segment->id;
            return remove_from(removal, segment, error);
        }
    }
    g_hash_table_remove_all(removal->doomed);
    return true;
}

bool library_remove(const LibraryView *view, const GArray *selection, int64_t *removed,
                    Error *error) {
    g_autoptr(GHashTable) doomed = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < selection->len; i++) {
        g_hash_table_add(doomed, &g_array_index(selection, GamePlacing, i).id);
    }
    Removal removal = {view->library, .doomed = doomed};
    if (!collection_of(view, &removal.collection, error)) {
        return false;
    }
    while (g_hash_table_size(doomed) > 0) {
        removal.bytes = removal.count = 0;
        if (!library_begin(view->library, error) ||
            !library_end(view->library, remove_from_next(&removal, error), error)) {
            return false;
        }
        *removed += removal.count;
    }
    return true;
}
