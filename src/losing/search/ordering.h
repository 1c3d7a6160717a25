// The order in which a node's moves are tried, and what is learnt from the one that cuts.
#pragma once

#include "losing/search/tree.h"

enum { MAX_HISTORY = 8192, SIXTEENTH = LOGIT_ONE / 16 };

enum {
    KILLER_RANK = 3000,
    RANK_PER_DOUBT = 300,
    BONUS_PER_DEPTH = 38,
    LEAST_BONUS = 80,
    MOST_BONUS = 1600
};

typedef struct Ordering {
    LosingMoves list;
    int ranks[MAX_LOSING_MOVES];
    // How far below the best the network rates each move, in sixteenths of a logit. 0 for captures.
    int doubts[MAX_LOSING_MOVES];
    const LosingBoard *board;
    int16_t *by_squares;
    int16_t *after;
    int16_t *following;
} Ordering;

ALWAYS_INLINE int piece_and_target(const LosingBoard *board, LosingMove move) {
    return 64 * features_role_at(board, losing_move_from(move)) + losing_move_to(move);
}

ALWAYS_INLINE void ordering_start(Ordering *ordering, Tree *tree, int ply) {
    const Frame *node = &tree->nodes[ply];
    Color side = node->board.side;
    ordering->board = &node->board;
    ordering->by_squares = tree->histories.by_squares[side][ordering->list.are_captures];
    ordering->after = tree->histories.after[side][node->arrival];
    ordering->following = tree->histories.following[side][node[-1].arrival];
}

ALWAYS_INLINE int ordering_merit(const Ordering *ordering, LosingMove move) {
    int index = piece_and_target(ordering->board, move);
    return ordering->by_squares[move & 4095] + ordering->after[index] + ordering->following[index];
}

// For captures `activations` is NULL, and the network is not used.
ALWAYS_INLINE void ordering_find_doubts(Ordering *ordering, const Network *network,
                                        const Activations *activations) {
    int *doubts = ordering->doubts;
    if (!activations) {
        memset(doubts, 0, (size_t)ordering->list.count * sizeof *doubts);
        return;
    }
    SIMD_NAME(nnue_policy)(network, ordering->board, activations, &ordering->list, doubts);
    int best = INT32_MIN;
    for (int i = 0; i < ordering->list.count; i++) {
        best = max_int(best, doubts[i]);
    }
    for (int i = 0; i < ordering->list.count; i++) {
        doubts[i] = min_int((best - doubts[i]) / SIXTEENTH, UINT8_MAX);
    }
}

ALWAYS_INLINE void ordering_rank(Ordering *ordering, int first, LosingMove killer) {
    for (int i = first; i < ordering->list.count; i++) {
        LosingMove move = ordering->list.moves[i];
        ordering->ranks[i] = ordering_merit(ordering, move) - RANK_PER_DOUBT * ordering->doubts[i] +
                             (move == killer ? KILLER_RANK : 0);
    }
}

// Puts a move first, if it is legal.
ALWAYS_INLINE bool ordering_put_first(Ordering *ordering, LosingMove move) {
    LosingMove *moves = ordering->list.moves;
    for (int i = 0; move && i < ordering->list.count; i++) {
        if (moves[i] == move) {
            moves[i] = moves[0];
            moves[0] = move;
            return true;
        }
    }
    return false;
}

// Swaps the best of the untried moves into place.
ALWAYS_INLINE void ordering_pick(Ordering *ordering, int tried) {
    enum { INDEX_RANGE = 1024 };
    int best = INT32_MIN;
    for (int i = tried; i < ordering->list.count; i++) {
        best = max_int(best, ordering->ranks[i] * INDEX_RANGE + i);
    }
    best &= INDEX_RANGE - 1;
    LosingMove move = ordering->list.moves[best];
    ordering->list.moves[best] = ordering->list.moves[tried];
    int rank = ordering->ranks[best];
    ordering->ranks[best] = ordering->ranks[tried];
    ordering->ranks[tried] = rank;
    ordering->list.moves[tried] = move;
    int doubt = ordering->doubts[best];
    ordering->doubts[best] = ordering->doubts[tried];
    ordering->doubts[tried] = doubt;
}

ALWAYS_INLINE void nudge(int16_t *history, int bonus) {
    *history = (int16_t)(*history + bonus - *history * abs(bonus) / MAX_HISTORY);
}

ALWAYS_INLINE void ordering_learn(Ordering *ordering, int cutter, int depth) {
    int size = min_int(LEAST_BONUS + BONUS_PER_DEPTH * max_int(depth, 0), MOST_BONUS);
    for (int i = 0; i <= cutter; i++) {
        LosingMove move = ordering->list.moves[i];
        int bonus = i == cutter ? size : -size;
        int index = piece_and_target(ordering->board, move);
        nudge(&ordering->by_squares[move & 4095], bonus);
        nudge(&ordering->after[index], bonus);
        nudge(&ordering->following[index], bonus);
    }
}
