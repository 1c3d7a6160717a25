#include "server/rooms/tick.h"

#include "engine/engine.h"
#include "io/diagnostics.h"
#include "server/rooms/play.h"
#include "server/rooms/views.h"
#include "server/rooms/waivers.h"

// After a crash, the side to move gets back at most this much time.
enum { SAVE_INTERVAL_MS = 1000 };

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
    room->engine_job = NULL;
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
    if (!report || !(room->has_declined_draw ? room_decline(room, OFFER_DRAW, &error)
                                             : room_offer(room, own, OFFER_DRAW, &error))) {
        retry_later(room, "answer to a draw offer", &error);
    }
}

static bool submit_search(Room *room, JobKind kind, Error *error) {
    const RegistrySettings *settings = &room->registry->settings;
    const GameRecord *record = &room->record;
    const Position *position = &room->history.position;
    JobRequest request = {.history = &room->history,
                          .kind = kind,
                          .level = kind == JOB_MOVE ? (int)record->level : MAX_LEVEL,
                          .lines = 1,
                          .seed = settings->seed ? settings->seed : g_str_hash(record->id.text),
                          .time = settings->engine_time};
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

static bool save_uptime(GameTicker *ticker, Error *error) {
    int64_t uptime = registry_uptime(ticker->registry);
    if (uptime - ticker->saved_uptime < SAVE_INTERVAL_MS) {
        return !ticker->is_failing;
    }
    ticker->saved_uptime = uptime;
    return uptime_save(ticker->registry->settings.database, uptime, error);
}

void tick_games(GameTicker *ticker) {
    Error error;
    bool has_running_clock = false;
    bool went_well = true;
    GHashTableIter rooms;
    g_hash_table_iter_init(&rooms, ticker->registry->rooms);
    for (void *room; g_hash_table_iter_next(&rooms, NULL, &room);) {
        went_well &= room_check_flag(room, &error) && computer_start_search(room, &error);
        has_running_clock |= ((Room *)room)->record.turn_started != STOPPED;
    }
    went_well &= !has_running_clock || save_uptime(ticker, &error);
    if (!went_well && !ticker->is_failing) {
        print_error("%s", error.message);
    }
    ticker->is_failing = !went_well;
    lobby_broadcast(ticker->registry);
    registry_unload_idle(ticker->registry);
    database_checkpoint_if_due(ticker->registry->settings.database);
}
