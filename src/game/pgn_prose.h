#pragma once

#include "game/pgn_source.h"

// Passes titles and other text that belongs to no game, up to a tag, a comment or a line of moves.
void pgn_skip_prose(PgnSource *source);
