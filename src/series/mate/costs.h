// What the parts of a plan cost, in sixteenths of a move. They are tuned on mates from self-play.
#pragma once

// A task costs so much for its first move, its second and each further one. Later moves count less,
// since one journey often serves several tasks.
enum {
    DEFENDER_FIRST = 28,
    DEFENDER_SECOND = 3,
    DEFENDER_FURTHER = 5,
    BACKED_DEFENDER_COST = 8, // more for one with another behind it
    GUARD_COST = 12,          // and for one beside the king, whose square becomes a flight
    COVER_FIRST = 28,
    COVER_SECOND = 5,
    COVER_FURTHER = 13,
    SHARED_COVER_COST = 2,
    APPROACH_SECOND = 18,
    APPROACH_FURTHER = 12,
};

enum { MOVE_COST = 16, HOPELESS = 1 << 20 };

static inline int cost_by_moves(int moves, int first, int second, int further) {
    return first + (moves > 1 ? second + (moves - 2) * further : 0);
}

static inline int defender_cost(int moves) {
    return cost_by_moves(moves, DEFENDER_FIRST, DEFENDER_SECOND, DEFENDER_FURTHER);
}

static inline int cover_cost(int moves) {
    return cost_by_moves(moves, COVER_FIRST, COVER_SECOND, COVER_FURTHER);
}

static inline int approach_cost(int moves) {
    return cost_by_moves(moves, MOVE_COST, APPROACH_SECOND, APPROACH_FURTHER);
}
