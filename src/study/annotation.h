// Writes a review into its game, as comments, NAGs and variations.
#pragma once

#include "game/game.h"
#include "study/review.h"

// Replaces the main line's evaluations, and keeps all else. What the game has is not added again.
bool annotate_game(Game *game, const Review *review, Error *error);
