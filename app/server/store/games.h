// Stored games: one record each, and a row for each turn.
#pragma once

#include <glib.h>
#include <string.h>

#include "core/history.h"
#include "notation/fen.h"
#include "server/store/players.h"

// The player in the engine's seat. No key's hash can equal it.
#define ENGINE_ID "engine"

enum { GAME_ID_LENGTH = 12, STOPPED = -1 };

typedef struct GameId {
    char text[GAME_ID_LENGTH + 1];
} GameId;

// These numbers are stored.
enum { STATUS_WAITING = 0, STATUS_PLAYING = 1, STATUS_OVER = 2 };

// These numbers are stored.
typedef enum OfferKind {
    OFFER_DRAW = 0,
    OFFER_TAKEBACK = 1,
    OFFER_REMATCH = 2,
    OFFER_KIND_COUNT
} OfferKind;

// By kind, and then NULL.
extern const char *const OFFER_NAMES[];

// The bit in a record's `offers` for one side's offer.
static inline int64_t offer_bit(OfferKind kind, Color color) {
    return INT64_C(1) << (2 * kind + color);
}

static inline int64_t offer_bits(OfferKind kind) {
    return offer_bit(kind, WHITE) | offer_bit(kind, BLACK);
}

// The bit, also in `offers`, which says that this side's offer was declined.
static inline int64_t declined_bit(OfferKind kind, Color color) {
    enum { FIRST_DECLINED_BIT = 16 };
    return offer_bit(kind, color) << FIRST_DECLINED_BIT;
}

// A row of the table `games`.
typedef struct GameRecord {
    GameId id;
    char variant[24];
    Fen start;
    int64_t ten_series;
    int64_t is_public;  // listed in the lobby
    int64_t initial_ms; // 0 without a clock; with `days`, the time for each turn
    int64_t increment_ms;
    int64_t days;
    int64_t level; // 0 without the engine
    PlayerId players[2];
    char names[2][NAME_SIZE];
    int64_t created; // milliseconds since 1970
    int64_t status;
    int64_t updated;
    char result[8];
    char reason[24];
    Fen fen;              // of the current position
    PlayerId awaited;     // whose turn it is
    int64_t clocks_ms[2]; // as they stood at `turn_started`
    int64_t turn_started; // in uptime, or STOPPED
    int64_t offers;       // see offer_bit and declined_bit
    GameId rematch;
} GameRecord;

static inline bool record_seats(const GameRecord *record, Color color, const PlayerId *player) {
    return player->text[0] && strcmp(record->players[color].text, player->text) == 0;
}

static inline bool record_has_player(const GameRecord *record, const PlayerId *player) {
    return record_seats(record, WHITE, player) || record_seats(record, BLACK, player);
}

static inline bool record_awaits_engine(const GameRecord *record) {
    return strcmp(record->awaited.text, ENGINE_ID) == 0;
}

static inline bool record_is_real_time(const GameRecord *record) {
    return record->initial_ms > 0 && record->days == 0;
}

// A seek is a public game that waits in the lobby for a second player.
static inline bool record_is_seek(const GameRecord *record) {
    return record->is_public && record->status == STATUS_WAITING;
}

// The ten-series rule counts as an agreement only where it differs from the variant's default.
static inline TenSeries ten_series_of(const Rules *rules, bool applies) {
    return applies == rules->has_ten_series ? TEN_SERIES_AS_VARIANT : ten_series_agreed(applies);
}

// A row of the table `turns`: one move, or a whole series.
typedef struct StoredTurn {
    int64_t ply;       // of its first move
    const char *moves; // coordinates parted by spaces
    int64_t clock_ms;  // the mover's, after it
} StoredTurn;

// Inserts or replaces a game. With `keeps_status` it makes a cheaper update, which is right only if
// the game is stored already, with this status and these players.
bool games_save(Database *database, const GameRecord *record, bool keeps_status, Error *error);

// Fails if there is no such game.
bool games_find(Database *database, const char *id, GameRecord *record, Error *error);

// Each of the following returns an array of GameRecord, or NULL.
GArray *games_unfinished_of(Database *database, const PlayerId *player, Error *error);

// The game, if any, whose rematch this one is.
GArray *games_before_rematch(Database *database, const GameRecord *rematch, Error *error);

// The active games: those with a running clock, the engine to move, or a place in the lobby.
GArray *games_active(Database *database, Error *error);

// One page of a player's games: those that await their move, other unfinished ones, then the rest.
GArray *games_of(Database *database, const PlayerId *player, int offset, int count, Error *error);

// Some of the games that ended after those of the last call, or none if there are no more. Aborted
// games are left out. `mark` begins as 0, and holds only while the database stays open.
GArray *games_finished_since(Database *database, int64_t *mark, Error *error);

bool turns_add(Database *database, const GameId *game, StoredTurn turn, Error *error);

bool turns_remove_from(Database *database, const GameId *game, int64_t ply, Error *error);

// An array of StoredTurn, or NULL.
GArray *turns_of(Database *database, const GameId *game, Error *error);

// The same with only the last turn, if there is one.
GArray *turns_last_of(Database *database, const GameId *game, Error *error);

// Uptime is the time in milliseconds that servers have run on this database. Clocks run on it, so
// they stand still while no server does.
bool uptime_load(Database *database, int64_t *uptime, Error *error);
bool uptime_save(Database *database, int64_t uptime, Error *error);
