// room_commit commits every move. Each move is committed, like any change to a game, in this order:
//
// 1. Validate. The caller checks the request on copies of the game, and describes the outcome as a
//    GameChange. For a move, that is room_move in play.c.
// 2. Commit. One SQLite transaction stores the change, and only then is it applied in memory.
// 3. Broadcast. Everyone who watches the game, or follows a player's games, is sent its new state.
// 4. Acknowledge. The route returns, and its reply goes to the player who asked.
//
// So whatever a client has seen survives a crash, and a refused or failed change leaves no trace.
#include "server/rooms/commit.h"

#include "server/rooms/views.h"
#include "server/store/expiry.h"

void record_update(GameRecord *record, const Position *position) {
    record->fen = fen_write(position);
    record->awaited =
        record->status == STATUS_PLAYING ? record->players[position->side] : (PlayerId){""};
    record->updated = g_get_real_time() / MILLISECOND;
}

void record_finish(GameRecord *record, Result result, const char *reason) {
    record->status = STATUS_OVER;
    record->turn_started = STOPPED;
    record->offers = 0;
    g_strlcpy(record->result, result_text(result), sizeof record->result);
    g_strlcpy(record->reason, reason, sizeof record->reason);
}

static bool write_expiry(const Room *room, const GameChange *change, Error *error) {
    Database *database = room->registry->settings.database;
    const GameRecord *record = &change->record;
    if (room->turns->len >= FREE_TURNS) {
        return true;
    }
    if ((change->added && !record_awaits_engine(&room->record)) ||
        strcmp(record->result, result_text(RESULT_NONE)) != 0) {
        return expiry_remove(database, &record->id, error);
    }
    return record->status == room->record.status ||
           expiry_renew(database, record, registry_uptime(room->registry), error);
}

bool record_save_new(const GameRegistry *registry, const GameRecord *record, Error *error) {
    Database *database = registry->settings.database;
    return games_save(database, record, false, error) &&
           expiry_add(database, record, registry_uptime(registry), error);
}

static bool write_transaction(const Room *room, const GameChange *change, Error *error) {
    Database *database = room->registry->settings.database;
    const GameId *id = &room->record.id;
    if (!database_begin(database, error)) {
        return false;
    }
    bool went_well = games_save(database, &change->record,
                                change->record.status == room->record.status, error) &&
                     (!change->added || turns_add(database, id, *change->added, error)) &&
                     (!change->removed ||
                      turns_remove_from(database, id, (int64_t)change->removed->ply, error)) &&
                     write_expiry(room, change, error) &&
                     (!change->rematch || record_save_new(room->registry, change->rematch, error));
    return database_end(database, went_well, error);
}

bool room_commit(Room *room, GameChange *change, Error *error) {
    record_update(&change->record, change->position ? change->position : &room->history.position);
    // Commit: the database first, and memory only once that has succeeded.
    if (!write_transaction(room, change, error)) {
        return FAIL_AT(error, "nothing was changed");
    }
    // A search under way is about the game as it stood before the change.
    pool_cancel(room->registry->settings.pool, g_steal_pointer(&room->engine_job));
    room->engine_worked = 0;
    room->has_declined_draw &= !change->position;
    room->registry->lobby_has_changed |=
        room->record.is_public && change->record.status != room->record.status;
    if (change->record.status == STATUS_OVER && room->record.status != STATUS_OVER) {
        service_note_finished(room->registry->settings.library, &change->record);
    }
    room->record = change->record;
    // Memory that disagreed with the database would be worse than a restart, which resumes from it.
    if ((change->added && !room_apply_turn(room, *change->added, error)) ||
        (change->removed && !room_reload(room, error))) {
        g_error("game %s: %s", room->record.id.text, error->message);
    }
    // Broadcast. The caller acknowledges when this returns.
    presence_broadcast(room, NULL);
    room_broadcast(room);
    own_game_broadcast(room->registry, &room->record);
    return true;
}
