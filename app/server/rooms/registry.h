// The games that the server holds in memory. A Room is one such game, with the connections that
// watch it; the GameRegistry holds all rooms. All of it belongs to the network loop's thread.
//
// The files of this folder call one way, each only those before it: registry.c (the state),
// waivers.c (waits for the waiver of the ten-series draw), views.c (the JSON), commit.c (the one
// way to change a game), seating.c (new games), play.c (moves, endings and offers) and tick.c
// (flags, expiry and the engine's seat).
#pragma once

#include "core/history.h"
#include "server/engines/pool.h"
#include "server/library/service.h"
#include "server/store/games.h"

typedef struct GameRegistry GameRegistry;
typedef struct Room Room;
typedef struct WaiverSearch WaiverSearch;

// A connection that receives the events of one room, or of the lobby.
typedef struct Watcher {
    PlayerId player;
    Room *room;    // or NULL
    bool follows;  // whether it also gets news of its player's games, and of who is present
    int64_t heard; // the uptime of its last request
    void (*send)(struct Watcher *watcher, const char *message);
} Watcher;

typedef struct RoomTurn {
    size_t ply; // of its first move
    Color side;
    int64_t clock_ms;
} RoomTurn;

struct Room {
    GameRegistry *registry;
    GameRecord record;
    History history;
    Position before_last_turn;
    GArray *turns; // of RoomTurn
    json_t *san;   // of every move
    GPtrArray *watchers;
    bool is_present[2];         // by colour, as the watchers were last told
    char network[NETWORK_SIZE]; // of the player who last acted in it, since it was loaded
    PoolJob *engine_job;
    Microseconds engine_worked;  // on a turn that it has found, until that is committed
    Microseconds engine_retry;   // after a failure, the engine is not asked again before this
    bool has_declined_draw;      // whether the engine has declined a draw in this position
    WaiverSearch *waiver_search; // for which the game is held (waivers.h), or NULL
    int64_t held_since;          // in uptime
};

typedef struct RegistrySettings {
    Database *database;
    EnginePool *pool;
    uint64_t seed;
    Microseconds engine_time; // for each turn
    bool has_manual_clock;
    LibraryService *library;
} RegistrySettings;

struct GameRegistry {
    RegistrySettings settings;
    GHashTable *rooms;          // by id
    GHashTable *lobby_watchers; // a set of Watchers
    GHashTable *followers;      // an array of Watchers, by the id of their player
    GHashTable *known_waivers;  // of Tristate, by variant and FEN
    GQueue waiver_searches;
    bool lobby_has_changed;
    int64_t uptime_at_start;
    Microseconds started;
};

// Also loads the active games, so that flags fall and the engine moves while nobody watches.
GameRegistry *registry_open(const RegistrySettings *settings, Error *error);

void registry_close(GameRegistry *registry);

// The time on which clocks run: see uptime_load.
int64_t registry_uptime(const GameRegistry *registry);

// Finds a game in memory or in the database. The room lasts at least until the next
// registry_unload_idle.
Room *registry_find(GameRegistry *registry, const char *id, Error *error);

// Opens a room for a stored game that has none.
Room *registry_add(GameRegistry *registry, const GameRecord *record, Error *error);

// Unloads the rooms that have no watcher, running clock, search to wait for or place in the lobby.
void registry_unload_idle(GameRegistry *registry);

// Makes the watcher follow a room, or the lobby for NULL, and nothing else.
void registry_watch(GameRegistry *registry, Watcher *watcher, Room *room);

void registry_leave(GameRegistry *registry, Watcher *watcher);

// Begins or ends a watcher's following. It must end before the watcher's player changes.
void registry_follow(GameRegistry *registry, Watcher *watcher, bool follows);

// Rebuilds a room's moves from the database.
bool room_reload(Room *room, Error *error);

// Plays a stored turn in memory, without writing to the database.
bool room_apply_turn(Room *room, StoredTurn turn, Error *error);

// The clocks begin to run after this many turns, one by each side.
enum { FREE_TURNS = 2 };

// A side's remaining time at this moment, in milliseconds.
int64_t clocks_left(const Room *room, Color color);

// A copy of the room's record, with the clocks brought up to this moment. They run on from there if
// a game of `turns` turns has running clocks; 0 stops them.
GameRecord clocks_read(const Room *room, size_t turns);

// A request for work on the line of a game. It counts towards the share of the person whose turn it
// is, or who plays the engine.
JobRequest room_job_request(const Room *room, const History *line, JobKind kind);

// Whether the game has gone on so long without a capture that the engine considers a draw.
static inline bool computer_considers_draw(const Room *room) {
    return room->record.level > 0 && room->record.status == STATUS_PLAYING &&
           history_invites_draw(&room->history);
}
