#include "server/rooms/lobby.h"

#include "server/rooms/views.h"

enum { MAX_LISTED = 30 };

// Nobody wants to accept a game of minutes from someone who has gone.
static bool is_open_seek(const Room *room) {
    const GameRecord *record = &room->record;
    bool is_attended = record->initial_ms == 0 || record->days > 0;
    for (guint i = 0; i < room->watchers->len; i++) {
        is_attended |= record_has_player(record, &((Watcher *)room->watchers->pdata[i])->player);
    }
    return record_is_seek(record) && is_attended;
}

static bool is_public_game(const Room *room) {
    return room->record.is_public && room->record.status == STATUS_PLAYING;
}

static int newest_first(const void *a, const void *b) {
    int64_t lead =
        (*(const GameRecord *const *)b)->created - (*(const GameRecord *const *)a)->created;
    return (lead > 0) - (lead < 0);
}

static GPtrArray *select_records(const Hall *hall, bool (*belongs)(const Room *room)) {
    GPtrArray *records = g_ptr_array_new();
    GHashTableIter rooms;
    g_hash_table_iter_init(&rooms, hall->rooms);
    for (void *room; g_hash_table_iter_next(&rooms, NULL, &room);) {
        if (belongs(room)) {
            g_ptr_array_add(records, &((Room *)room)->record);
        }
    }
    g_ptr_array_sort(records, newest_first);
    g_ptr_array_set_size(records, min_int((int)records->len, MAX_LISTED));
    return records;
}

static json_t *list_json(const Hall *hall, bool (*belongs)(const Room *room)) {
    g_autoptr(GPtrArray) records = select_records(hall, belongs);
    json_t *list = json_array();
    for (guint i = 0; i < records->len; i++) {
        json_array_append_new(list, summary_json(records->pdata[i]));
    }
    return list;
}

json_t *lobby_json(const Hall *hall) {
    return json_pack("{so so}", "seeks", list_json(hall, is_open_seek), "games",
                     list_json(hall, is_public_game));
}

void lobby_broadcast(Hall *hall) {
    if (!hall->lobby_has_changed) {
        return;
    }
    hall->lobby_has_changed = false;
    json_auto_t *lobby = lobby_json(hall);
    json_object_set_new(lobby, "event", json_string("lobby"));
    g_autofree char *message = json_dumps(lobby, JSON_COMPACT);
    GHashTableIter lobbyists;
    g_hash_table_iter_init(&lobbyists, hall->lobbyists);
    for (void *watcher; g_hash_table_iter_next(&lobbyists, &watcher, NULL);) {
        ((Watcher *)watcher)->send(watcher, message);
    }
}
