#include "server/store/players.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static const char ALPHABET[] = "abcdefghijkmnpqrstuvwxyz23456789";

void secret_text(char *text, int length) {
    if (getentropy(text, (size_t)length) != 0) {
        g_error("the system gives no random numbers");
    }
    for (int i = 0; i < length; i++) {
        text[i] = ALPHABET[(unsigned char)text[i] % (sizeof ALPHABET - 1)];
    }
    text[length] = '\0';
}

bool player_of_key(const char *key, PlayerId *player, Error *error) {
    if (strlen(key) != KEY_LENGTH || strspn(key, ALPHABET) != KEY_LENGTH) {
        return FAIL(error, "key: that is not a key of %d letters and digits from this site",
                    KEY_LENGTH);
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_strlcpy(player->text, hash, sizeof player->text);
    return true;
}

static void read_member(sqlite3_stmt *row, void *object) {
    json_object_set_new(object, (const char *)sqlite3_column_text(row, 0),
                        json_string((const char *)sqlite3_column_text(row, 1)));
}

json_t *player_profile(Database *database, const PlayerId *player, Error *error) {
    json_auto_t *profile = json_pack("{ss s{}}", "name", "", "starts");
    SqlValue id = SQL_TEXT(player->text);
    bool is_read = database_query(database, "SELECT 'name', name FROM players WHERE id = ?", &id,
                                  read_member, profile, error) &&
                   database_query(database, "SELECT variant, fen FROM starts WHERE player = ?", &id,
                                  read_member, json_object_get(profile, "starts"), error);
    return is_read ? json_incref(profile) : NULL;
}

bool player_save_name(Database *database, const PlayerId *player, const char *name, Error *error) {
    return database_run(database, "REPLACE INTO players VALUES (?, ?)",
                        (SqlValue[]){SQL_TEXT(player->text), SQL_TEXT(name)}, error);
}

bool player_save_start(Database *database, const PlayerId *player, const char *variant,
                       const char *fen, Error *error) {
    return database_run(database,
                        fen ? "REPLACE INTO starts VALUES (?, ?, ?)"
                            : "DELETE FROM starts WHERE player = ? AND variant = ?",
                        (SqlValue[]){SQL_TEXT(player->text), SQL_TEXT(variant), SQL_TEXT(fen)},
                        error);
}
