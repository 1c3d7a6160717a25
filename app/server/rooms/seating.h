// How games begin: by a challenge, by joining one, or as a rematch.
#pragma once

#include "server/rooms/registry.h"

typedef enum Opponent {
    OPPONENT_ENGINE,
    OPPONENT_FRIEND,
    OPPONENT_ANYONE,
    OPPONENT_SAME_SCREEN
} Opponent;

typedef struct Challenge {
    PlayerId player;
    const char *network; // of that player
    Color color;
    Opponent opponent;
    int level;
    Position start;
    TenSeries ten_series;
    bool is_waived;      // whether a ten-series draw at the start is
    int initial_seconds; // 0 without a clock
    int increment_seconds;
    int days; // for each turn, in a correspondence game; otherwise 0
} Challenge;

// Fails if a game from this position would be over before its first move.
bool start_is_playable(const Position *start, TenSeries ten_series, bool is_waived, Error *error);

Room *registry_create(GameRegistry *registry, const Challenge *challenge, Error *error);

// Gives the free seat to a player.
bool room_join(Room *room, const PlayerId *player, Error *error);

// Begins the same game with the colours swapped, and links this one to it.
bool room_rematch(Room *room, Error *error);
