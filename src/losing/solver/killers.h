// Killer moves for df-pn. What won against one defence mostly wins against the next, and what held
// up one attack holds up the next. Such positions differ only in a man or two of the opponent's, so
// a move is filed under the squares of the mover's men.
#pragma once

#include "rules/losing/board.h"

enum { KILLER_BITS = 12, MOST_KILLER_DISTANCE = 4 };

typedef struct Killer {
    Bitboard opponents;
    uint32_t check;
    LosingMove move;
} Killer;

// A zeroed table is empty.
typedef struct Killers {
    Killer slots[1 << KILLER_BITS];
} Killers;

ALWAYS_INLINE uint64_t killer_key(const LosingBoard *board) {
    Bitboard own = board->men.colors[board->side];
    uint64_t opponents = (uint64_t)bb_count(board->men.colors[opponent_of(board->side)]);
    return ((own ^ own >> 31) + (opponents << 40)) * UINT64_C(0x9e3779b97f4a7c15);
}

ALWAYS_INLINE void killers_store(Killers *killers, const LosingBoard *board, LosingMove move) {
    uint64_t key = killer_key(board);
    killers->slots[key >> (64 - KILLER_BITS)] =
        (Killer){board->men.colors[opponent_of(board->side)], (uint32_t)(key >> 16), move};
}

// 0 if there is none. The move need not be legal.
ALWAYS_INLINE LosingMove killers_find(const Killers *killers, const LosingBoard *board) {
    uint64_t key = killer_key(board);
    const Killer *killer = &killers->slots[key >> (64 - KILLER_BITS)];
    int distance = bb_count(killer->opponents ^ board->men.colors[opponent_of(board->side)]);
    return killer->check == (uint32_t)(key >> 16) && distance <= MOST_KILLER_DISTANCE ? killer->move
                                                                                      : 0;
}
