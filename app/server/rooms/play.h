// What players do in a game: move, end it, and make offers. Each function validates the request,
// and passes the change to room_commit.
#pragma once

#include "server/rooms/registry.h"

// The colour for which a player acts: in a game at one screen, the side to move.
bool room_seat_of(const Room *room, const PlayerId *player, Color *color, Error *error);

// Plays a whole turn, given as an array of moves. `ply` is the number of moves before it, so that a
// repeated or stale message is refused. If it fails and the room then has a `waiver_search`, the
// caller must await that, and try again.
bool room_move(Room *room, Color color, size_t ply, const json_t *moves, Error *error);

bool room_resign(Room *room, Color color, Error *error);

// Ends a game without a result, before both sides have moved.
bool room_abort(Room *room, Error *error);

// Ends a game whose flag has fallen.
bool room_check_flag(Room *room, Error *error);

// Makes an offer, which takes effect once both sides have made it. The engine grants take-backs and
// rematches at once, and answers the offer of a draw after a search.
bool room_offer(Room *room, Color color, OfferKind kind, Error *error);

// Declines the opponent's offer, or withdraws one's own.
bool room_decline(Room *room, Color color, OfferKind kind, Error *error);
