// Games as one HTML page for printing: their moves, comments and variations, with diagrams. The
// page has no script, and needs no other file.
#pragma once

#include <glib.h>

#include "game/game.h"

// All that is in the page's one <style> element, which a content security policy must allow.
extern const char PRINTABLE_STYLE[];

// The page gets its title from its first game.
void printable_begin(GString *page, const Game *first);

// White is at the bottom unless the game's Orientation tag says otherwise. `flips` turns that
// round. Variations must be nested no deeper than PGN allows.
bool printable_add_game(GString *page, const Game *game, bool flips, Error *error);

void printable_end(GString *page);
