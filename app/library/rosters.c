#include "library/rosters.h"

typedef struct RosterChange {
    int64_t games;
    char name[]; // as it was first spelled
} RosterChange;

GHashTable *roster_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static RosterChange *change_of(GHashTable *roster, const char *name) {
    g_autofree char *folded = name_folded(name);
    RosterChange *change = g_hash_table_lookup(roster, folded);
    if (!change) {
        size_t size = strlen(name) + 1;
        change = g_malloc0(sizeof *change + size);
        memcpy(change->name, name, size);
        g_hash_table_insert(roster, g_steal_pointer(&folded), change);
    }
    return change;
}

void roster_count(GHashTable *roster, const char *white, const char *black, int change) {
    RosterChange *first = *white ? change_of(roster, white) : NULL;
    RosterChange *second = *black ? change_of(roster, black) : NULL;
    if (first) {
        first->games += change;
    }
    if (second && second != first) {
        second->games += change;
    }
}

bool roster_save(GHashTable *roster, Library *library, int64_t collection, Error *error) {
    Database *database = library_database(library);
    GHashTableIter players;
    g_hash_table_iter_init(&players, roster);
    for (void *folded, *value; g_hash_table_iter_next(&players, &folded, &value);) {
        const RosterChange *change = value;
        SqlValue values[] = {SQL_NUMBER(collection), SQL_TEXT(folded), SQL_TEXT(change->name),
                             SQL_NUMBER(change->games)};
        if (!database_run(database,
                          "INSERT INTO players VALUES (?1, ?2, ?3, ?4) ON CONFLICT"
                          " (collection, folded) DO UPDATE SET games = games + ?4",
                          values, error) ||
            (change->games < 0 &&
             !database_run(database,
                           "DELETE FROM players WHERE collection = ? AND folded = ? AND games = 0",
                           values, error))) {
            return false;
        }
    }
    return true;
}

bool collection_grow(Library *library, int64_t collection, int64_t bytes, Error *error) {
    return database_run(library_database(library),
                        "UPDATE collections SET bytes = bytes + ? WHERE id = ?",
                        (SqlValue[]){SQL_NUMBER(bytes), SQL_NUMBER(collection)}, error);
}
