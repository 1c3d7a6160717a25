#include "server/rooms/tick.h"

#include "engine/engine.h"
#include "io/diagnostics.h"
#include "server/rooms/commit.h"
#include "server/rooms/play.h"
#include "server/rooms/views.h"
#include "server/rooms/waivers.h"
#include "server/store/expiry.h"

enum {
    CLOCK_SAVE_INTERVAL_MS = 1000, // after a crash, the side to move gets back at most this
    EXPIRY_SAVE_INTERVAL_MS = 60 * 1000,
    EXPIRIES_IN_TICK = 32,
};

// The room is still waiting for the engine, so computer_start_search asks again.
static void retry_later(Room *room, const char *what, const Error *error) {
    room->engine_retry = clock_now() + 5 * SECOND;
    print_error("game %s: the engine's %s: %s", room->record.id.text, what, error->message);
}

// The engine's turn, while it awaits the waiver.
typedef struct HeldTurn {
    WaiverWaiter waiter; // first, so that it leads back here
    Room *room;
    json_t *moves;
} HeldTurn;

static void resume_turn(WaiverWaiter *waiter, const Error *failure);

// Without moves, it reports the failure.
static void play_moves(Room *room, json_t *moves, Error failure) {
    if (moves &&
        room_move(room, room->history.position.side, room->history.count, moves, &failure)) {
        return;
    }
    if (!room->waiver_search) {
        retry_later(room, "move", &failure);
        return;
    }
    HeldTurn *held = g_new(HeldTurn, 1);
    *held = (HeldTurn){{resume_turn}, room, json_incref(moves)};
    waiver_await(room->waiver_search, &held->waiter);
}

static void resume_turn(WaiverWaiter *waiter, const Error *failure) {
    HeldTurn *held = (HeldTurn *)waiter;
    play_moves(held->room, failure ? NULL : held->moves, failure ? *failure : (Error){""});
    json_decref(held->moves);
    g_free(held);
}

static void play_turn(void *owner, json_t *report, bool is_final, const Error *failure) {
    (void)is_final;
    Room *room = owner;
    room->engine_worked = pool_time_worked(g_steal_pointer(&room->engine_job));
    play_moves(room, json_object_get(report, "moves"), *failure);
}

// On the opponent's turn, the engine sees a win if every series that it tried for them allows mate.
static bool sees_win(const Room *room, const json_t *report) {
    int score = (int)json_integer_value(json_object_get(report, "score"));
    return score_is_loss(record_awaits_engine(&room->record) ? -score : score);
}

static void answer_offer(void *owner, json_t *report, bool is_final, const Error *failure) {
    (void)is_final;
    Room *room = owner;
    room->engine_job = NULL;
    Error error = *failure;
    Color own = record_seats(&room->record, WHITE, &(PlayerId){ENGINE_ID}) ? WHITE : BLACK;
    room->has_declined_draw = report && sees_win(room, report);
    if (!report || !(room->has_declined_draw ? room_decline(room, own, OFFER_DRAW, &error)
                                             : room_offer(room, own, OFFER_DRAW, &error))) {
        retry_later(room, "answer to a draw offer", &error);
    }
}

static bool submit_search(Room *room, JobKind kind, Error *error) {
    const RegistrySettings *settings = &room->registry->settings;
    const GameRecord *record = &room->record;
    const Position *position = &room->history.position;
    JobRequest request = room_job_request(room, &room->history, kind);
    request.level = kind == JOB_MOVE ? (int)record->level : MAX_LEVEL;
    request.lines = 1;
    request.seed = settings->seed ? settings->seed : g_str_hash(record->id.text);
    request.time = settings->engine_time;
    if (record->initial_ms > 0) {
        request.clock = (PlayerClock){
            .remaining = max_int64(clocks_left(room, position->side), 1) * MILLISECOND,
            .increment = record->increment_ms * position_moves_left(position) * MILLISECOND,
            .overhead = 50 * MILLISECOND};
    }
    room->engine_job = pool_submit(settings->pool, &request,
                                   kind == JOB_MOVE ? play_turn : answer_offer, room, error);
    return room->engine_job != NULL;
}

bool computer_start_search(Room *room, Error *error) {
    if (room->engine_job || room->waiver_search || clock_now() < room->engine_retry) {
        return true;
    }
    // A draw offer stands through its maker's next turn, but after a capture the engine ignores it.
    if ((room->record.offers & offer_bits(OFFER_DRAW)) && computer_considers_draw(room)) {
        return submit_search(room, JOB_DRAW_OFFER, error);
    }
    return !record_awaits_engine(&room->record) || submit_search(room, JOB_MOVE, error);
}

// The players may then agree on another.
static bool unlink_rematch(const Room *rematch, Error *error) {
    GameRegistry *registry = rematch->registry;
    g_autoptr(GArray) found =
        games_before_rematch(registry->settings.database, &rematch->record, error);
    Room *room = found && found->len > 0
                     ? registry_find(registry, ((GameRecord *)found->data)->id.text, error)
                     : NULL;
    if (!room) {
        return found != NULL;
    }
    GameChange change = {room->record};
    change.record.rematch = (GameId){""};
    return room_commit(room, &change, error);
}

// The game is aborted first, so that whoever watches it is told. It stays while somebody does.
static bool expire(GameRegistry *registry, const GameId *id, Error *error) {
    Database *database = registry->settings.database;
    Room *room = registry_find(registry, id->text, error);
    if (!room) {
        return expiry_delete_game(database, id, error);
    }
    // A game that is held has a first move on its way.
    if (!room->waiver_search && room->record.status != STATUS_OVER && !room_abort(room, error)) {
        return false;
    }
    if (room->waiver_search || room->watchers->len > 0) {
        return expiry_renew(database, &room->record, registry_uptime(registry), error);
    }
    return unlink_rematch(room, error) && expiry_delete_game(database, id, error) &&
           g_hash_table_remove(registry->rooms, id->text);
}

// Also says whether any game is still to expire.
static bool expire_games(GameRegistry *registry, bool *has_more, Error *error) {
    for (int i = 0; i < EXPIRIES_IN_TICK; i++) {
        GameId id;
        int64_t due;
        if (!expiry_next(registry->settings.database, &id, &due, error)) {
            return false;
        }
        *has_more = id.text[0];
        if (due > registry_uptime(registry)) {
            return true;
        }
        if (!expire(registry, &id, error)) {
            return false;
        }
    }
    return true;
}

static bool save_uptime(GameTicker *ticker, int64_t interval, Error *error) {
    int64_t uptime = registry_uptime(ticker->registry);
    if (uptime - ticker->saved_uptime < interval) {
        return !ticker->is_failing;
    }
    ticker->saved_uptime = uptime;
    return uptime_save(ticker->registry->settings.database, uptime, error);
}

void tick_games(GameTicker *ticker) {
    Error error;
    bool has_running_clock = false;
    bool has_expiries = false;
    bool went_well = expire_games(ticker->registry, &has_expiries, &error);
    GHashTableIter rooms;
    g_hash_table_iter_init(&rooms, ticker->registry->rooms);
    for (void *room; g_hash_table_iter_next(&rooms, NULL, &room);) {
        went_well &= room_check_flag(room, &error) && computer_start_search(room, &error);
        presence_broadcast(room, NULL);
        has_running_clock |= ((Room *)room)->record.turn_started != STOPPED;
    }
    if (has_running_clock || has_expiries) {
        went_well &= save_uptime(
            ticker, has_running_clock ? CLOCK_SAVE_INTERVAL_MS : EXPIRY_SAVE_INTERVAL_MS, &error);
    }
    if (!went_well && !ticker->is_failing) {
        print_error("%s", error.message);
    }
    ticker->is_failing = !went_well;
    lobby_broadcast(ticker->registry);
    registry_unload_idle(ticker->registry);
    database_checkpoint_if_due(ticker->registry->settings.database);
}
