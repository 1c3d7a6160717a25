// Which games of the library are meant.
#pragma once

#include "core/rules.h"
#include "library/tags.h"

typedef enum PlayerResult { PLAYER_ANY_RESULT, PLAYER_WON, PLAYER_LOST } PlayerResult;

// A zeroed filter admits every game.
typedef struct GameFilter {
    const Rules *rules;
    const Position *position; // that the main line reached, by any order of moves
    const char *player;       // in any letter case
    bool is_seated; // in place of a name, the player is the view's owner in a game of the site
    bool has_color;
    Color color; // the player's
    PlayerResult player_result;
    bool has_result;
    Result result;
    Moment since; // both included
    Moment until;
    Speed speed;
} GameFilter;

// A filter as flags and calls give it. What is not given is NULL.
typedef struct FilterTexts {
    const char *player;
    const char *color;
    const char *result;
    const char *since;
    const char *until;
    const char *speed;
} FilterTexts;

// Adds them to a filter, which then points to the player's name. An error begins with the name of
// the member at fault.
bool filter_read(const FilterTexts *texts, GameFilter *filter, Error *error);
