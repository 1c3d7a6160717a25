// Boards, moves, turns and results as text for people.
#pragma once

#include <glib.h>

#include "core/history.h"
#include "notation/letters.h"

// Prints the current position with the last turn marked. It is coloured at a terminal, unless
// NO_COLOR is set.
void board_print(const History *history, Color bottom);

// Sets the piece letters of all the SAN below, so that what is shown can be typed back.
void print_moves_in(Language language);

// The legal moves in SAN, sorted, as an array that ends with NULL. NULL is an error.
GStrv legal_moves_in_san(const Position *position, Error *error);

// Prints a heading and the legal moves.
bool print_legal_moves(const Position *position, Error *error);

// Prints a heading and moves that follow one another from `start`, in SAN.
bool print_line(const char *heading, const Position *start, const Move *moves, int count,
                Error *error);

// Such as "Black to move: move 3 of 7".
void print_turn(const Position *position);

// Such as "1-0: White wins by checkmate".
void print_outcome(Outcome outcome);
