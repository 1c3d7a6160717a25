// Finds a place for the number of each arrow in a diagram. No two numbers overlap. Beyond that a
// number keeps to its own arrow, and off arrowheads, other arrows, captures and pieces.
#pragma once

#include <stdbool.h>

#include "core/move.h"

// Lengths are in the diagram's units, from the board's top left corner.
enum { SQUARE_WIDTH = 100 };

typedef struct DiagramPoint {
    int x;
    int y;
} DiagramPoint;

typedef struct NumberedArrow {
    DiagramPoint from;
    DiagramPoint to;
    // badges_place sets these.
    bool has_badge; // not if the board around it is full
    DiagramPoint badge;
    DiagramPoint anchor; // the nearest point on the arrow
} NumberedArrow;

typedef struct BadgeBoard {
    int size;   // in squares
    int radius; // of a badge
    // For covering a square's middle, by its row and column in the picture.
    int costs[RANK_STEP][RANK_STEP];
} BadgeBoard;

double point_distance(DiagramPoint a, DiagramPoint b);

// The point so far along the way from one to the other, and so far to its side.
DiagramPoint point_between(DiagramPoint from, DiagramPoint to, double along, double aside);

// The last arrows choose first.
void badges_place(const BadgeBoard *board, NumberedArrow *arrows, int count);
