// The series puzzles in the terminal game. The engine's seat is the defender's.
#pragma once

#include "terminal/session.h"

#define PUZZLE_CHOICES "easy, medium, hard, expert, two, or an id"

// Begins the puzzle with that id, or deals one of that kind in the variant. Without a choice it
// deals another like the current one. A failure leaves the game as it was.
bool puzzle_deal(PlaySession *session, const char *choice, const Rules *rules, Error *error);

// Says what the current puzzle asks for.
void puzzle_print_task(const PlaySession *session);

// To be called after the player's move. It says so if the puzzle is solved.
void puzzle_note_move(const PlaySession *session);

// Answers the player's series with a defence, or says why it fails and takes it back.
bool puzzle_answer(PlaySession *session, Error *error);

// Prints a next move.
bool puzzle_hint(PlaySession *session, Error *error);

bool puzzle_print_solution(const PlaySession *session, Error *error);
