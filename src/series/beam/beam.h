// A beam search through the moves of one series. Most moves of a series commute, so a position is
// kept once however it was reached, and each move keeps only the most promising ones.
#pragma once

#include <stddef.h>

#include "core/search.h"
#include "rules/series/referee.h"

// What each piece on each square is worth to the player of the series, judged by where the
// kings stand at its start. With it a move is scored without being played.
typedef struct Guide {
    int16_t values[PIECE_COUNT][SQUARE_COUNT];
    int last_check; // a bonus for ending the series with a check
} Guide;

typedef struct BeamNode {
    SeriesBoard board;
    uint64_t key;   // of the changes since the start
    int score;      // gained by the guide since the start
    int promise;    // the caller's addition to the score, for beam_narrow
    uint32_t trail; // how the node was reached
} BeamNode;

typedef struct BeamChild BeamChild;
typedef struct BeamStep BeamStep;

// All zeros is a Beam that may be started or freed.
typedef struct Beam {
    BeamNode *nodes; // all after the same number of moves
    int count;
    int length; // that number of moves
    int width;
    const Guide *guide;
    const MoveList *first_moves;
    Budget *budget;

    BeamNode *parents;
    BeamChild *children;
    int child_count;
    uint64_t *seen;
    uint64_t salt;
    int capacity;
    BeamStep *steps;
    size_t step_count;
    size_t step_capacity;
} Beam;

typedef struct BeamRequest {
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    const Guide *guide;
    int width; // narrowed in a long series, to bound memory
    Budget *budget;
} BeamRequest;

// Leaves one node, the start. Returns false when memory runs out.
bool beam_start(Beam *beam, const BeamRequest *request);

void beam_free(Beam *beam);

// Replaces the nodes by their best children. Early checks are left out, mates too. No node is left
// if the budget is spent, or if none has a move.
void beam_advance(Beam *beam);

// Advances to the end of the series, and puts the nodes best first.
void beam_finish(Beam *beam);

// Keeps the `count` nodes with the highest score plus promise.
void beam_narrow(Beam *beam, int count);

// Whether the request allows a move from the current nodes.
bool beam_allows(const Beam *beam, Move move);

// Writes the `beam->length` moves that lead to a node.
void beam_trace(const Beam *beam, const BeamNode *node, Move *moves);
