// The arguments of "go".
#pragma once

#include "core/position.h"

typedef enum GoLimit {
    GO_WHITE_TIME,
    GO_BLACK_TIME,
    GO_WHITE_INCREMENT,
    GO_BLACK_INCREMENT,
    GO_MOVES_TO_GO,
    GO_MOVE_TIME,
    GO_NODES,
    GO_DEPTH,
    GO_MATE,
    GO_PERFT,
    GO_LIMIT_COUNT,
} GoLimit;

enum { NOT_GIVEN = -1 };

typedef struct Go {
    int64_t limits[GO_LIMIT_COUNT];
    bool is_infinite;
    bool is_ponder;
    MoveList search_moves; // empty for all
} Go;

// What cannot be read is reported and passed over, since the client waits for a move regardless.
void go_read(Go *go, const char *arguments, const Position *position);

// Whether the search would end by itself.
bool go_is_bounded(const Go *go, Color side);
