// The moves of a series in an ending.
#pragma once

#include "series/ending/layers.h"

// The attacker's series (attack_line.c)

// Follows a trace from its start. Returns false, with an empty line, if no allowed first move wins.
bool attack_line_find(const EndingMaterial *material, const SeriesTrace *trace,
                      const EndingRequest *request, MoveLine *line);

// The lone king's series (king_walks.c)

// A bit for each man that has been captured.
enum { CAPTURE_SETS = 1 << MAX_ENDING_MEN };

typedef struct WalkEnd {
    int length; // less than the series has left, if it ends in stalemate
    int captured;
    Square square;
} WalkEnd;

// Every series of the lone king, as sets of squares.
typedef struct KingWalks {
    SeriesBoard boards[CAPTURE_SETS];
    Square men[MAX_ENDING_MEN]; // or NO_SQUARE
    int length;
    Bitboard256 reached[MAX_SERIES + 1][CAPTURE_SETS]; // by the moves made
} KingWalks;

void king_walks_start(KingWalks *walks, const EndingRequest *request);

// Finds a series that draws at once, by stalemate or a dead position.
bool king_walks_find_draw(const KingWalks *walks, WalkEnd *end);

// Of some ends of whole series, the one that leaves the fewest men and is furthest from the edge.
// False if there is none.
bool king_walks_choose(const KingWalks *walks, const Bitboard256 ends[CAPTURE_SETS], WalkEnd *end);

void king_walks_trace(const KingWalks *walks, WalkEnd end, MoveLine *line);
