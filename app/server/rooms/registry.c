#include "server/rooms/registry.h"

#include "io/diagnostics.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "rules/variants.h"

static void room_free(void *context) {
    Room *room = context;
    pool_cancel(room->registry->settings.pool, room->engine_job);
    history_free(&room->history);
    g_array_unref(room->turns);
    g_ptr_array_unref(room->watchers);
    json_decref(room->san);
    g_free(room);
}

bool room_apply_turn(Room *room, StoredTurn stored, Error *error) {
    const Position *position = &room->history.position;
    RoomTurn turn = {room->history.count, position->side, stored.clock_ms};
    g_array_append_val(room->turns, turn);
    room->before_last_turn = *position;
    for (Word word = word_next(&stored.moves, ""); word.length > 0;
         word = word_next(&stored.moves, "")) {
        Move move;
        MoveText san;
        if (!move_read(position, word, &move, error) || !san_write(position, move, &san, error) ||
            !history_play(&room->history, move, error)) {
            return FAIL_AT(error, "the stored move %.*s", WORD_SHOWN(word));
        }
        json_array_append_new(room->san, json_string(san.text));
    }
    return true;
}

bool room_reload(Room *room, Error *error) {
    const Rules *rules = variant_named(room->record.variant, error);
    Position start;
    if (!rules || !fen_read(rules, room->record.start.text, &start, error)) {
        return false;
    }
    history_start(&room->history, &start);
    room->history.ten_series = ten_series_of(rules, room->record.ten_series);
    g_array_set_size(room->turns, 0);
    json_array_clear(room->san);
    g_autoptr(GArray) turns = turns_of(room->registry->settings.database, &room->record.id, error);
    bool is_valid = turns != NULL;
    for (guint i = 0; is_valid && i < turns->len; i++) {
        is_valid = room_apply_turn(room, g_array_index(turns, StoredTurn, i), error);
    }
    return is_valid;
}

Room *registry_add(GameRegistry *registry, const GameRecord *record, Error *error) {
    Room *room = g_new(Room, 1);
    *room = (Room){.registry = registry,
                   .record = *record,
                   .turns = g_array_new(FALSE, FALSE, sizeof(RoomTurn)),
                   .san = json_array(),
                   .watchers = g_ptr_array_new()};
    if (!room_reload(room, error)) {
        room_free(room);
        error_locate(error, "game %s", record->id.text);
        return NULL;
    }
    g_hash_table_insert(registry->rooms, room->record.id.text, room);
    registry->lobby_has_changed |= record->is_public != 0;
    return room;
}

Room *registry_find(GameRegistry *registry, const char *id, Error *error) {
    Room *room = g_hash_table_lookup(registry->rooms, id);
    if (room) {
        return room;
    }
    GameRecord record;
    return games_find(registry->settings.database, id, &record, error)
               ? registry_add(registry, &record, error)
               : NULL;
}

static gboolean is_idle(void *id, void *context, void *unused) {
    (void)id;
    (void)unused;
    const Room *room = context;
    const GameRecord *record = &room->record;
    return room->watchers->len == 0 && record->turn_started == STOPPED && !room->engine_job &&
           !room->waiver_search && !record_awaits_engine(record) && !record_is_seek(record);
}

void registry_unload_idle(GameRegistry *registry) {
    g_hash_table_foreach_remove(registry->rooms, is_idle, NULL);
}

void registry_leave(GameRegistry *registry, Watcher *watcher) {
    Room *room = g_steal_pointer(&watcher->room);
    if (room) {
        g_ptr_array_remove_fast(room->watchers, watcher);
        registry->lobby_has_changed |= record_is_seek(&room->record);
    }
    g_hash_table_remove(registry->lobby_watchers, watcher);
}

void registry_watch(GameRegistry *registry, Watcher *watcher, Room *room) {
    registry_leave(registry, watcher);
    watcher->room = room;
    if (room) {
        g_ptr_array_add(room->watchers, watcher);
        registry->lobby_has_changed |= record_is_seek(&room->record);
    } else {
        g_hash_table_add(registry->lobby_watchers, watcher);
    }
}

void registry_follow(GameRegistry *registry, Watcher *watcher, bool follows) {
    if (watcher->follows == follows) {
        return;
    }
    watcher->follows = follows;
    GPtrArray *followers = g_hash_table_lookup(registry->followers, watcher->player.text);
    if (!followers) {
        followers = g_ptr_array_new();
        g_hash_table_insert(registry->followers, g_strdup(watcher->player.text), followers);
    }
    if (follows) {
        g_ptr_array_add(followers, watcher);
    } else if (g_ptr_array_remove_fast(followers, watcher) && followers->len == 0) {
        g_hash_table_remove(registry->followers, watcher->player.text);
    }
}

int64_t registry_uptime(const GameRegistry *registry) {
    Microseconds run = registry->settings.has_manual_clock ? 0 : clock_now() - registry->started;
    return registry->uptime_at_start + run / MILLISECOND;
}

GameRegistry *registry_open(const RegistrySettings *settings, Error *error) {
    int64_t uptime;
    g_autoptr(GArray) records = games_active(settings->database, error);
    if (!records || !uptime_load(settings->database, &uptime, error)) {
        return NULL;
    }
    GameRegistry *registry = g_new(GameRegistry, 1);
    *registry = (GameRegistry){
        .settings = *settings,
        .rooms = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, room_free),
        .lobby_watchers = g_hash_table_new(NULL, NULL),
        .followers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)g_ptr_array_unref),
        .known_waivers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .uptime_at_start = uptime};
    for (guint i = 0; i < records->len; i++) {
        // One damaged game must not keep the site down.
        Error damage;
        if (!registry_add(registry, &g_array_index(records, GameRecord, i), &damage)) {
            print_error("%s", damage.message);
        }
    }
    registry->started = clock_now();
    return registry;
}

void registry_close(GameRegistry *registry) {
    g_hash_table_destroy(registry->rooms);
    g_hash_table_destroy(registry->lobby_watchers);
    g_hash_table_destroy(registry->followers);
    g_hash_table_destroy(registry->known_waivers);
    g_free(registry);
}

JobRequest room_job_request(const Room *room, const History *line, JobKind kind) {
    const GameRecord *record = &room->record;
    Color side = room->history.position.side;
    Color person = record_awaits_engine(record) ? opponent_of(side) : side;
    return (JobRequest){
        line, kind, {record->players[person].text, room->network}, record_is_real_time(record)};
}

int64_t clocks_left(const Room *room, Color color) {
    const GameRecord *record = &room->record;
    bool is_running = record->turn_started != STOPPED && color == room->history.position.side;
    int64_t now = room->waiver_search ? room->held_since : registry_uptime(room->registry);
    int64_t used = is_running ? now - record->turn_started : 0;
    // The engine pays for its thinking, and not for waiting while others have the processors.
    if (record_awaits_engine(record)) {
        Microseconds worked =
            room->engine_job ? pool_time_worked(room->engine_job) : room->engine_worked;
        used = min_int64(used, worked / MILLISECOND);
    }
    // Each correspondence turn gets its days afresh, whatever came before it.
    bool is_afresh = record->days > 0 && record->status != STATUS_OVER;
    return max_int64((is_afresh ? record->initial_ms : record->clocks_ms[color]) - used, 0);
}

GameRecord clocks_read(const Room *room, size_t turns) {
    GameRecord record = room->record;
    record.clocks_ms[WHITE] = clocks_left(room, WHITE);
    record.clocks_ms[BLACK] = clocks_left(room, BLACK);
    bool runs = record.initial_ms > 0 && record.status == STATUS_PLAYING && turns >= FREE_TURNS;
    record.turn_started = runs ? registry_uptime(room->registry) : STOPPED;
    return record;
}
