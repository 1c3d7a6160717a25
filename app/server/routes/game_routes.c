// Beginning, watching and playing games.
#include "engine/engine.h"
#include "server/rooms/play.h"
#include "server/rooms/seating.h"
#include "server/rooms/tick.h"
#include "server/rooms/views.h"
#include "server/routes/call.h"

static bool read_control(const json_t *arguments, Challenge *challenge, Error *error) {
    if (!argument_is_given(arguments, "control")) {
        return true;
    }
    const json_t *control = json_object_get(arguments, "control");
    if (!arguments_are_known(control, "initial increment days", "", error) ||
        !argument_number(control, "initial", 1, MAX_CLOCK_SECONDS, &challenge->initial_seconds,
                         error) ||
        !argument_number(control, "increment", 0, MAX_INCREMENT_SECONDS,
                         &challenge->increment_seconds, error) ||
        !argument_number(control, "days", 1, MAX_DAYS, &challenge->days, error)) {
        return FAIL_AT(error, "control");
    }
    bool is_clock = challenge->initial_seconds > 0;
    return (challenge->days > 0 ? !is_clock && !challenge->increment_seconds : is_clock) ||
           FAIL(error, "control: expected either {initial, increment} or {days}");
}

static bool read_start(Call *call, Challenge *challenge) {
    Position *start = &challenge->start;
    if (!argument_start(call->arguments, start, &call->error) ||
        !argument_ten_series(call->arguments, start->rules, &challenge->ten_series, &call->error)) {
        return false;
    }
    if (argument_is_given(call->arguments, "fen") ||
        argument_is_given(call->arguments, "antichess960")) {
        return true;
    }
    json_auto_t *profile = call_profile(call);
    const char *saved =
        json_string_value(json_object_get(json_object_get(profile, "starts"), start->rules->name));
    if (!profile || (saved && !fen_read(start->rules, saved, start, &call->error))) {
        return false;
    }
    // A saved start must be playable with the ten-series rule too, so a count of quiet series that
    // would draw the game at once is reset.
    if (!start_is_playable(start, challenge->ten_series, false, &(Error){""})) {
        start->clock = 0;
    }
    return true;
}

static bool read_challenge(Call *call, Challenge *challenge) {
    static const char *const OPPONENTS[] = {"engine", "friend", "anyone", "same-screen", NULL};
    static const char *const COLORS[] = {"white", "black", "random", NULL};
    enum { RANDOM_COLOR = 2 };
    const json_t *arguments = call->arguments;
    Error *error = &call->error;
    int opponent = OPPONENT_ENGINE;
    int color = RANDOM_COLOR;
    *challenge = (Challenge){.player = call->player, .network = call->caller->network, .level = 1};
    bool is_read = argument_choice(arguments, "opponent", OPPONENTS, &opponent, error) &&
                   argument_choice(arguments, "color", COLORS, &color, error) &&
                   argument_number(arguments, "level", 1, MAX_LEVEL, &challenge->level, error) &&
                   read_control(arguments, challenge, error) && read_start(call, challenge);
    challenge->opponent = (Opponent)opponent;
    challenge->color = (Color)(color == RANDOM_COLOR ? g_random_int_range(0, 2) : color);
    History start = {challenge->start, challenge->start, challenge->ten_series};
    return is_read && call_find_waiver(call, &start, &challenge->is_waived);
}

static json_t *game_result(Call *call, const Room *room) {
    json_t *game = room ? room_json(room, &call->error) : NULL;
    return game
               ? json_pack("{so so}", "you", seats_json(&room->record, &call->player), "game", game)
               : NULL;
}

static json_t *create(Call *call) {
    Challenge challenge;
    return read_challenge(call, &challenge)
               ? game_result(call, registry_create(call->site->registry, &challenge, &call->error))
               : NULL;
}

// Once the room is found, a further failure is a conflict with the state of the game.
static Room *named_room(Call *call) {
    const char *id = "";
    if (!argument_required(call->arguments, "game", &call->error) ||
        !argument_text(call->arguments, "game", &id, &call->error)) {
        return NULL;
    }
    Room *room = registry_find(call->site->registry, id, &call->error);
    call->status = room ? HTTP_CONFLICT : HTTP_NOT_FOUND;
    return room;
}

// While a turn is held, the requests that came after it wait, and so keep their order.
static Room *own_room(Call *call, Color *color) {
    Room *room = named_room(call);
    if (!room) {
        return NULL;
    }
    if (!room_seat_of(room, &call->player, color, &call->error)) {
        call->status = HTTP_FORBIDDEN;
        return NULL;
    }
    g_strlcpy(room->network, call->caller->network, sizeof room->network);
    call->awaited = room->waiver_search;
    return call->awaited ? NULL : room;
}

static json_t *leave(Call *call) {
    registry_leave(call->site->registry, &call->visitor->watcher);
    return json_object();
}

static json_t *watch(Call *call) {
    Room *room = named_room(call);
    if (room && call->visitor) {
        registry_watch(call->site->registry, &call->visitor->watcher, room);
        presence_broadcast(room, &call->visitor->watcher);
    }
    return game_result(call, room);
}

static json_t *lobby(Call *call) {
    if (call->visitor) {
        registry_watch(call->site->registry, &call->visitor->watcher, NULL);
    }
    return lobby_json(call->site->registry);
}

static json_t *join(Call *call) {
    Room *room = named_room(call);
    return result_of(room && room_join(room, &call->player, &call->error));
}

// After a take-back the same ply may have another position.
static bool is_meant_position(const Room *room, size_t ply, const char *fen, Error *error) {
    return !fen || ply != room->history.count || strcmp(fen, room->record.fen.text) == 0 ||
           FAIL(error, "fen: the position has changed, so this move is out of date");
}

static json_t *move(Call *call) {
    const json_t *moves = NULL;
    const char *fen = NULL;
    int ply = 0;
    if (!argument_required(call->arguments, "ply", &call->error) ||
        !argument_number(call->arguments, "ply", 0, MAX_SITE_MOVES, &ply, &call->error) ||
        !argument_text(call->arguments, "fen", &fen, &call->error) ||
        !argument_required(call->arguments, "moves", &call->error) ||
        !argument_texts(call->arguments, "moves", &moves, &call->error)) {
        return NULL;
    }
    Color color = WHITE;
    Room *room = own_room(call, &color);
    bool is_played = room && is_meant_position(room, (size_t)ply, fen, &call->error) &&
                     room_move(room, color, (size_t)ply, moves, &call->error);
    if (is_played) {
        // The engine is asked at once. If that fails, the next tick asks again.
        computer_start_search(room, &(Error){""});
    } else if (room) {
        call->awaited = room->waiver_search;
    }
    return result_of(is_played);
}

static json_t *resign(Call *call) {
    Color color = WHITE;
    Room *room = own_room(call, &color);
    return result_of(room && room_resign(room, color, &call->error));
}

static json_t *abort_game(Call *call) {
    Color color;
    Room *room = own_room(call, &color);
    return result_of(room && room_abort(room, &call->error));
}

static Room *room_of_offer(Call *call, Color *color, OfferKind *kind) {
    int index = 0;
    bool is_read = argument_required(call->arguments, "kind", &call->error) &&
                   argument_choice(call->arguments, "kind", OFFER_NAMES, &index, &call->error);
    *kind = (OfferKind)index;
    return is_read ? own_room(call, color) : NULL;
}

static json_t *offer(Call *call) {
    Color color = WHITE;
    OfferKind kind;
    Room *room = room_of_offer(call, &color, &kind);
    return result_of(room && room_offer(room, color, kind, &call->error));
}

static json_t *decline(Call *call) {
    Color color = WHITE;
    OfferKind kind;
    Room *room = room_of_offer(call, &color, &kind);
    return result_of(room && room_decline(room, color, kind, &call->error));
}

static json_t *advance_clock(Call *call) {
    GameRegistry *registry = call->site->registry;
    int milliseconds = 0;
    if (!registry->settings.has_manual_clock) {
        call->status = HTTP_FORBIDDEN;
        return result_of(FAIL(&call->error, "the server was not started with --manual-clock"));
    }
    bool is_read =
        argument_number(call->arguments, "ms", 0, INT32_MAX, &milliseconds, &call->error);
    registry->uptime_at_start += milliseconds;
    return result_of(is_read && uptime_save(registry->settings.database, registry_uptime(registry),
                                            &call->error));
}

const Route GAME_ROUTES[] = {
    {"move", move, "game ply fen moves", NEEDS_PLAYER},
    {"create", create, START_ARGUMENTS " ten_series opponent color level control", NEEDS_PLAYER},
    {"join", join, "game", NEEDS_PLAYER},
    {"resign", resign, "game", NEEDS_PLAYER},
    {"abort", abort_game, "game", NEEDS_PLAYER},
    {"offer", offer, "game kind", NEEDS_PLAYER},
    {"decline", decline, "game kind", NEEDS_PLAYER},
    {"game", watch, "game"},
    {"lobby", lobby, ""},
    {"leave", leave, "", NEEDS_SOCKET},
    {"advance_clock", advance_clock, "ms"},
    {NULL},
};
