// Tells titles, and other text that belongs to no game, from moves.
#pragma once

#include "game/pgn_source.h"

// Passes such text, up to a tag, a comment or a line of moves.
void pgn_skip_prose(PgnSource *source);

// Whether a blank line and then such text follow, which end a game that has no result.
bool pgn_prose_follows(PgnSource *source);

// Passes a semicolon that parts typed moves, and leaves one that begins a comment. In formal PGN
// only a semicolon that touches the move before it can part moves.
void pgn_skip_separator(PgnSource *source, bool is_formal);
