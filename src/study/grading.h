// How hard a puzzle is for a person to find. docs/commands.md states the points.
#pragma once

#include "study/puzzle.h"

// The points of moves that mate from `start`, where `spare` more moves would be allowed.
bool mate_difficulty(const Position *start, const Move *moves, int count, int spare,
                     int *difficulty, Error *error);

// The points of a Losing Chess puzzle; 0 if it begins with no real choice.
int losing_difficulty(const Puzzle *puzzle);

// From 1 to MAX_GRADE.
int grade_of(int difficulty);
