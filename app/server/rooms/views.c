#include "server/rooms/views.h"

#include "io/json.h"
#include "io/position_json.h"
#include "notation/coordinates.h"

enum { MAX_LISTED = 30 }; // seeks in the lobby, and games

static json_t *premoves_json(const Position *position) {
    MoveList moves;
    moves.count = 0;
    if (position->rules->premoves) {
        position->rules->premoves(position, &moves);
    }
    g_autoptr(GString) list = g_string_new("");
    for (int i = 0; i < moves.count; i++) {
        g_string_append(list, i > 0 ? " " : "");
        g_string_append(list, coordinates_write(moves.moves[i]).text);
    }
    return json_string(list->str);
}

static bool must_capture(const Position *position) {
    return position->rules->has_compulsory_captures &&
           position->rules->refusal(position, (Move){0}) == REFUSAL_MUST_CAPTURE;
}

json_t *board_json(const History *history, bool is_waived, Error *error) {
    const Position *position = &history->position;
    json_t *board = position_json(history, is_waived, error);
    if (board) {
        json_object_update_new(
            board,
            json_pack("{ss ss si si sb sb so}", "variant", position->rules->name, "side",
                      json_color_name(position->side), "number", position->number, "played",
                      position->played, "check", position->rules->in_check(position),
                      "must_capture", must_capture(position), "premoves", premoves_json(position)));
    }
    return board;
}

json_t *seats_json(const GameRecord *record, const PlayerId *player) {
    json_t *seats = json_array();
    for (Color color = WHITE; color <= BLACK; color++) {
        if (record_seats(record, color, player)) {
            json_array_append_new(seats, json_string(json_color_name(color)));
        }
    }
    return seats;
}

static json_t *player_json(const GameRecord *record, Color color) {
    if (!record->players[color].text[0]) {
        return json_null();
    }
    bool is_engine = strcmp(record->players[color].text, ENGINE_ID) == 0;
    return json_pack("{so so}", "name", json_text(record->names[color]), "level",
                     is_engine ? json_integer(record->level) : json_null());
}

static json_t *control_json(const GameRecord *record) {
    if (record->days > 0) {
        return json_pack("{sI}", "days", (json_int_t)record->days);
    }
    return record->initial_ms == 0
               ? json_null()
               : json_pack("{sI sI}", "initial", (json_int_t)record->initial_ms / 1000, "increment",
                           (json_int_t)record->increment_ms / 1000);
}

static const char *or_null(const char *text) {
    return text[0] ? text : NULL;
}

json_t *summary_json(const GameRecord *record) {
    static const char *const STATUSES[] = {"waiting", "playing", "over"};
    return json_pack("{ss ss ss sb ss s{so so} so ss ss? ss sI}", "id", record->id.text, "variant",
                     record->variant, "start", record->start.text, "ten_series",
                     record->ten_series != 0, "status", STATUSES[record->status], "players",
                     "white", player_json(record, WHITE), "black", player_json(record, BLACK),
                     "control", control_json(record), "result", record->result, "reason",
                     or_null(record->reason), "fen", record->fen.text, "updated",
                     (json_int_t)record->updated);
}

// For each kind, the colour whose bit is set, or null.
static json_t *offers_json(const GameRecord *record, int64_t (*bit)(OfferKind kind, Color color)) {
    json_t *offers = json_object();
    for (OfferKind kind = 0; kind < OFFER_KIND_COUNT; kind++) {
        Color color = record->offers & bit(kind, WHITE) ? WHITE : BLACK;
        json_object_set_new(offers, OFFER_NAMES[kind],
                            record->offers & bit(kind, color) ? json_string(json_color_name(color))
                                                              : json_null());
    }
    return offers;
}

static json_t *clock_json(const Room *room) {
    if (room->record.initial_ms == 0) {
        return json_null();
    }
    return json_pack("{sI sI sb}", "white", (json_int_t)clocks_left(room, WHITE), "black",
                     (json_int_t)clocks_left(room, BLACK), "running",
                     room->record.turn_started != STOPPED);
}

static json_t *moves_json(const char *text) {
    json_t *moves = json_array();
    for (Word word; (word = word_next(&text, "")).length > 0;) {
        json_array_append_new(moves, json_stringn(word.text, (size_t)word.length));
    }
    return moves;
}

json_t *own_game_json(const GameRegistry *registry, const GameRecord *record,
                      const PlayerId *player, Error *error) {
    g_autoptr(GArray) last = turns_last_of(registry->settings.database, &record->id, error);
    if (!last) {
        return NULL;
    }
    json_auto_t *last_turn = moves_json(last->len ? g_array_index(last, StoredTurn, 0).moves : "");
    // A game whose clock runs always has a room.
    const Room *room = record->turn_started == STOPPED
                           ? NULL
                           : g_hash_table_lookup(registry->rooms, record->id.text);
    json_t *game = summary_json(record);
    json_object_update_new(game,
                           json_pack("{so sb so sO so?}", "you", seats_json(record, player),
                                     "your_turn", strcmp(record->awaited.text, player->text) == 0,
                                     "offers", offers_json(record, offer_bit), "last_turn",
                                     last_turn, "clock", room ? clock_json(room) : NULL));
    return game;
}

// Releases the event.
static void send_to_followers(const GPtrArray *watchers, json_t *event) {
    g_autofree char *message = json_dumps(event, JSON_COMPACT);
    json_decref(event);
    for (guint i = 0; message && i < watchers->len; i++) {
        Watcher *watcher = watchers->pdata[i];
        if (watcher->follows) {
            watcher->send(watcher, message);
        }
    }
}

void own_game_broadcast(const GameRegistry *registry, const GameRecord *record) {
    Color last = record_seats(record, BLACK, &record->players[WHITE]) ? WHITE : BLACK;
    for (Color color = WHITE; color <= last; color++) {
        const PlayerId *player = &record->players[color];
        const GPtrArray *followers = g_hash_table_lookup(registry->followers, player->text);
        json_t *game = followers ? own_game_json(registry, record, player, &(Error){""}) : NULL;
        if (game) {
            send_to_followers(followers, json_pack("{ss so}", "event", "own_game", "game", game));
        }
    }
}

// A page pings every few seconds, so its silence shows a cut long before the socket closes. A
// program that does not follow need not ping.
static bool is_present(const Room *room, Color color) {
    enum { SILENCE_MS = 15000 };
    for (guint i = 0; i < room->watchers->len; i++) {
        const Watcher *watcher = room->watchers->pdata[i];
        if (record_seats(&room->record, color, &watcher->player) &&
            (!watcher->follows || registry_uptime(room->registry) - watcher->heard < SILENCE_MS)) {
            return true;
        }
    }
    return strcmp(room->record.players[color].text, ENGINE_ID) == 0;
}

static json_t *presence_event(const Room *room) {
    return json_pack("{ss ss s{sb sb}}", "event", "presence", "game", room->record.id.text,
                     "present", "white", room->is_present[WHITE], "black", room->is_present[BLACK]);
}

void presence_broadcast(Room *room, Watcher *newcomer) {
    bool now[] = {is_present(room, WHITE), is_present(room, BLACK)};
    if (memcmp(now, room->is_present, sizeof now) != 0) {
        memcpy(room->is_present, now, sizeof now);
        send_to_followers(room->watchers, presence_event(room));
    } else if (newcomer) {
        send_to_followers(&(GPtrArray){(void **)&newcomer, 1}, presence_event(room));
    }
}

static void add_moves_json(json_t *game, const Room *room) {
    json_t *moves = json_array();
    json_t *turns = json_array();
    json_t *frames = json_array();
    for (size_t i = 0; i < room->history.count; i++) {
        json_array_append_new(
            moves, json_string_nocheck(coordinates_write(room->history.steps[i].move).text));
    }
    size_t last_turn = 0;
    for (guint i = 0; i < room->turns->len; i++) {
        last_turn = g_array_index(room->turns, RoomTurn, i).ply;
        json_array_append_new(turns, json_integer((json_int_t)last_turn));
    }
    Position position = room->turns->len > 0 ? room->before_last_turn : room->history.start;
    json_object_set_new(game, "turn_fen", json_string(fen_write(&position).text));
    for (size_t i = last_turn; i < room->history.count; i++) {
        position.rules->play(&position, room->history.steps[i].move);
        json_array_append_new(frames, json_string(fen_write(&position).text));
    }
    json_object_update_new(game, json_pack("{so so so so}", "moves", moves, "san",
                                           json_copy(room->san), "turns", turns, "frames", frames));
}

static const char *engine_draw_name(const Room *room) {
    if (!computer_considers_draw(room)) {
        return NULL;
    }
    return room->has_declined_draw ? "declined" : "possible";
}

json_t *room_json(const Room *room, Error *error) {
    // A game that the ten-series rule has not ended went on by the waiver, wherever the rule
    // applied.
    bool is_waived = strcmp(room->record.reason, reason_name(REASON_TEN_SERIES)) != 0;
    json_t *board = board_json(&room->history, is_waived, error);
    if (!board) {
        return NULL;
    }
    json_t *game = summary_json(&room->record);
    json_object_update_new(
        game, json_pack("{so so so ss? sb ss?}", "position", board, "clock", clock_json(room),
                        "offers", offers_json(&room->record, offer_bit), "engine_draw",
                        engine_draw_name(room), "public", room->record.is_public != 0, "rematch",
                        or_null(room->record.rematch.text)));
    json_object_set_new(game, "declined", offers_json(&room->record, declined_bit));
    add_moves_json(game, room);
    return game;
}

void room_broadcast(const Room *room) {
    Error error;
    json_auto_t *game = room->watchers->len > 0 ? room_json(room, &error) : NULL;
    g_autofree char *text = game ? json_dumps(game, JSON_COMPACT) : NULL;
    for (guint i = 0; text && i < room->watchers->len; i++) {
        Watcher *watcher = room->watchers->pdata[i];
        json_auto_t *seats = seats_json(&room->record, &watcher->player);
        g_autofree char *you = json_dumps(seats, JSON_COMPACT);
        g_autofree char *message =
            g_strconcat("{\"event\":\"game\",\"you\":", you, ",\"game\":", text, "}", NULL);
        watcher->send(watcher, message);
    }
}

// A seek with a real-time clock is listed only while its creator is watching it.
static bool is_open_seek(const Room *room) {
    const GameRecord *record = &room->record;
    bool is_attended = !record_is_real_time(record);
    for (guint i = 0; i < room->watchers->len; i++) {
        is_attended |= record_has_player(record, &((Watcher *)room->watchers->pdata[i])->player);
    }
    return record_is_seek(record) && is_attended;
}

static bool is_public_game(const Room *room) {
    return room->record.is_public && room->record.status == STATUS_PLAYING;
}

typedef struct LobbyEntry {
    const Room *room;
    int rank; // how many newer entries one of its players has, or its network, at most
} LobbyEntry;

static int compare_entries(const void *a, const void *b) {
    const LobbyEntry *first = a;
    const LobbyEntry *second = b;
    int64_t lead = first->rank != second->rank
                       ? first->rank - second->rank
                       : second->room->record.created - first->room->record.created;
    return (lead > 0) - (lead < 0);
}

// How often a name that is not empty has been counted before.
static int count_name(GHashTable *counts, const char *name) {
    int *count = g_hash_table_lookup(counts, name);
    if (!count) {
        g_hash_table_insert(counts, (char *)name, count = g_new0(int, 1));
    }
    return name[0] ? (*count)++ : 0;
}

// Each player's newest entry comes before anybody's second, so that nobody fills the list. The same
// holds for networks, as keys cost nothing.
static void sort_by_turns(GArray *entries) {
    g_array_sort(entries, compare_entries);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < entries->len; i++) {
        LobbyEntry *entry = &g_array_index(entries, LobbyEntry, i);
        entry->rank = count_name(counts, entry->room->network);
        for (Color color = WHITE; color <= BLACK; color++) {
            entry->rank =
                max_int(entry->rank, count_name(counts, entry->room->record.players[color].text));
        }
    }
    g_array_sort(entries, compare_entries);
}

static json_t *list_json(const GameRegistry *registry, bool (*belongs)(const Room *room)) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LobbyEntry));
    GHashTableIter rooms;
    g_hash_table_iter_init(&rooms, registry->rooms);
    for (void *room; g_hash_table_iter_next(&rooms, NULL, &room);) {
        if (belongs(room)) {
            g_array_append_vals(entries, &(LobbyEntry){room}, 1);
        }
    }
    sort_by_turns(entries);
    json_t *list = json_array();
    for (guint i = 0; i < entries->len && i < MAX_LISTED; i++) {
        json_array_append_new(list,
                              summary_json(&g_array_index(entries, LobbyEntry, i).room->record));
    }
    return list;
}

json_t *lobby_json(const GameRegistry *registry) {
    return json_pack("{so so}", "seeks", list_json(registry, is_open_seek), "games",
                     list_json(registry, is_public_game));
}

void lobby_broadcast(GameRegistry *registry) {
    if (!registry->lobby_has_changed) {
        return;
    }
    registry->lobby_has_changed = false;
    json_auto_t *lobby = lobby_json(registry);
    json_object_set_new(lobby, "event", json_string("lobby"));
    g_autofree char *message = json_dumps(lobby, JSON_COMPACT);
    GHashTableIter lobby_watchers;
    g_hash_table_iter_init(&lobby_watchers, registry->lobby_watchers);
    for (void *watcher; g_hash_table_iter_next(&lobby_watchers, &watcher, NULL);) {
        ((Watcher *)watcher)->send(watcher, message);
    }
}
