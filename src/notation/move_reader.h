// Reads moves in SAN or coordinates, and says why one is refused.
#pragma once

#include "base/words.h"
#include "core/history.h"

// Takes the next move from a list, passing blanks, commas and move numbers. It is empty at the end.
Word moves_next_word(const char **text);

// Finds the one legal move that a word means. The error gives the cause, without the word.
bool move_read(const Position *position, Word word, Move *move, Error *error);

// Plays a list of moves. After an error, which names the move, those before it stay played.
bool moves_play(History *history, const char *text, Error *error);
