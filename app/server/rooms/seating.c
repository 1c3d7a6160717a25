#include "server/rooms/seating.h"

#include "engine/engine.h"
#include "series/solve/referee.h"
#include "server/rooms/commit.h"
#include "server/rooms/views.h"

static bool check_open_game_limit(Database *database, const PlayerId *player, Error *error) {
    if (strcmp(player->text, ENGINE_ID) == 0) {
        return true;
    }
    g_autoptr(GArray) unfinished = games_unfinished_of(database, player, error);
    return unfinished &&
           (unfinished->len < MAX_OPEN_GAMES ||
            FAIL(error, "a player may have %d unfinished games; end one first", MAX_OPEN_GAMES));
}

static bool seat(Database *database, GameRecord *record, Color color, const PlayerId *player,
                 Error *error) {
    json_auto_t *profile = player_profile(database, player, error);
    if (!profile || !check_open_game_limit(database, player, error)) {
        return false;
    }
    const char *name = json_string_value(json_object_get(profile, "name"));
    record->players[color] = *player;
    // A player without a name keeps that of the game before, in a rematch.
    if (name && *name) {
        g_strlcpy(record->names[color], name, NAME_SIZE);
    } else if (!record->names[color][0]) {
        g_strlcpy(record->names[color], "Anonymous", NAME_SIZE);
    }
    return true;
}

// Turns a record whose settings and seats are filled in into that of a new game from `start`.
static void begin(GameRecord *record, const Position *start) {
    bool is_full = record->players[WHITE].text[0] && record->players[BLACK].text[0];
    secret_text(record->id.text, GAME_ID_LENGTH);
    record->status = is_full ? STATUS_PLAYING : STATUS_WAITING;
    g_strlcpy(record->result, result_text(RESULT_NONE), sizeof record->result);
    record->reason[0] = '\0';
    record->clocks_ms[WHITE] = record->clocks_ms[BLACK] = record->initial_ms;
    record->turn_started = STOPPED;
    record->offers = 0;
    record_update(record, start);
    record->created = record->updated;
}

static Room *open_room(GameRegistry *registry, const GameRecord *record, const char *network,
                       Error *error) {
    own_game_broadcast(registry, record);
    Room *room = registry_add(registry, record, error);
    if (room) {
        g_strlcpy(room->network, network, sizeof room->network);
    }
    return room;
}

bool start_is_playable(const Position *start, TenSeries ten_series, bool is_waived, Error *error) {
    History history = {.start = *start, .position = *start, .ten_series = ten_series};
    Outcome outcome;
    return referee_outcome_given(&history, is_waived, &outcome, error) &&
           (outcome.result == RESULT_NONE ||
            FAIL(error, "fen: the game is over already: %s %s", result_phrase(outcome.result),
                 reason_phrase(outcome.reason)));
}

static GameRecord record_of(const Challenge *challenge) {
    enum { DAY_SECONDS = 24 * 60 * 60 };
    int64_t seconds =
        challenge->days > 0 ? challenge->days * DAY_SECONDS : challenge->initial_seconds;
    GameRecord record = {
        .start = fen_write(&challenge->start),
        .ten_series = ten_series_applies(challenge->ten_series, challenge->start.rules),
        .is_public = challenge->opponent == OPPONENT_ANYONE,
        .initial_ms = seconds * 1000,
        .increment_ms = (int64_t)challenge->increment_seconds * 1000,
        .days = challenge->days,
    };
    g_strlcpy(record.variant, challenge->start.rules->name, sizeof record.variant);
    if (challenge->opponent == OPPONENT_ENGINE) {
        Color other = opponent_of(challenge->color);
        record.level = challenge->level;
        record.players[other] = (PlayerId){ENGINE_ID};
        g_snprintf(record.names[other], NAME_SIZE, ENGINE_PLAYER "%d", challenge->level);
    }
    return record;
}

Room *registry_create(GameRegistry *registry, const Challenge *challenge, Error *error) {
    Database *database = registry->settings.database;
    GameRecord record = record_of(challenge);
    if (!start_is_playable(&challenge->start, challenge->ten_series, challenge->is_waived, error) ||
        !seat(database, &record, challenge->color, &challenge->player, error) ||
        (challenge->opponent == OPPONENT_SAME_SCREEN &&
         !seat(database, &record, opponent_of(challenge->color), &challenge->player, error))) {
        return NULL;
    }
    begin(&record, &challenge->start);
    bool is_saved = database_begin(database, error) &&
                    database_end(database, record_save_new(registry, &record, error), error);
    return is_saved ? open_room(registry, &record, challenge->network, error) : NULL;
}

bool room_join(Room *room, const PlayerId *player, Error *error) {
    if (record_has_player(&room->record, player)) {
        return FAIL(error, "you have a seat in this game already");
    }
    if (room->record.status != STATUS_WAITING) {
        return FAIL(error, "this game has no free seat");
    }
    GameChange change = {room->record};
    change.record.status = STATUS_PLAYING;
    Color free_color = room->record.players[WHITE].text[0] ? BLACK : WHITE;
    return seat(room->registry->settings.database, &change.record, free_color, player, error) &&
           room_commit(room, &change, error);
}

bool room_rematch(Room *room, Error *error) {
    GameRecord rematch = room->record;
    for (Color color = WHITE; color <= BLACK; color++) {
        g_strlcpy(rematch.names[color], room->record.names[opponent_of(color)], NAME_SIZE);
        if (!seat(room->registry->settings.database, &rematch, color,
                  &room->record.players[opponent_of(color)], error)) {
            return false;
        }
    }
    begin(&rematch, &room->history.start);
    GameChange change = {room->record, .rematch = &rematch};
    change.record.offers = 0;
    change.record.rematch = rematch.id;
    return room_commit(room, &change, error) &&
           open_room(room->registry, &rematch, room->network, error);
}
