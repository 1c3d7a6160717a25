// Move ordering. The move from the transposition table comes first. The rest are scored only if
// that one does not cut off, and are then picked one at a time, best first. Captures are
// compulsory, so a node's moves are either all captures or all quiet, and there are no stages.
//
// Elo figures are measured as alphabeta.simd.c says.
#pragma once

#include "losing/search/alphabeta.h"

enum {
    POLICY_GAP_UNIT = LOGIT_ONE / 16,
    MAX_HISTORY = 8192,
};

typedef struct MovePicker {
    LosingMoves list;
    int scores[MAX_LOSING_MOVES];
    // A move's policy gap is how far below the best move the network's policy puts it, in
    // sixteenths of a logit. It is 0 for captures, which the network does not judge.
    int policy_gaps[MAX_LOSING_MOVES];
    const LosingBoard *board;
    int16_t *butterfly;
    int16_t *countermove;
    int16_t *follow_up;
} MovePicker;

ALWAYS_INLINE int piece_to(const LosingBoard *board, LosingMove move) {
    return 64 * features_role_at(board, losing_move_from(move)) + losing_move_to(move);
}

// The list must be filled already.
ALWAYS_INLINE void picker_start(MovePicker *picker, SearchThread *thread, int ply) {
    const SearchStack *node = &thread->stack[ply];
    Color side = node->board.side;
    picker->board = &node->board;
    picker->butterfly = thread->histories.butterfly[side][picker->list.are_captures];
    picker->countermove = thread->histories.countermove[side][node->last_piece_to];
    picker->follow_up = thread->histories.follow_up[side][node[-1].last_piece_to];
}

// Puts a move first, if it is legal.
ALWAYS_INLINE bool picker_put_first(MovePicker *picker, LosingMove move) {
    LosingMove *moves = picker->list.moves;
    for (int i = 0; move && i < picker->list.count; i++) {
        if (moves[i] == move) {
            moves[i] = moves[0];
            moves[0] = move;
            return true;
        }
    }
    return false;
}

// The policy head (+38 ± 16 Elo, with the pruning and reductions that rest on it). `activations`
// is NULL for captures.
ALWAYS_INLINE void picker_find_policy_gaps(MovePicker *picker, const Activations *activations) {
    int *gaps = picker->policy_gaps;
    if (!activations) {
        memset(gaps, 0, (size_t)picker->list.count * sizeof *gaps);
        return;
    }
    nnue_policy(picker->board, activations, &picker->list, gaps);
    int best = INT32_MIN;
    for (int i = 0; i < picker->list.count; i++) {
        best = max_int(best, gaps[i]);
    }
    for (int i = 0; i < picker->list.count; i++) {
        gaps[i] = min_int((best - gaps[i]) / POLICY_GAP_UNIT, UINT8_MAX);
    }
}

// Butterfly history (+6 ± 14 Elo) and continuation history (+26 ± 14 Elo).
ALWAYS_INLINE int picker_history(const MovePicker *picker, LosingMove move) {
    int index = piece_to(picker->board, move);
    return picker->butterfly[move & 4095] + picker->countermove[index] + picker->follow_up[index];
}

// Scores the moves from `first` on, with a bonus for the killer move (+5 ± 15 Elo).
ALWAYS_INLINE void picker_score(MovePicker *picker, int first, LosingMove killer) {
    for (int i = first; i < picker->list.count; i++) {
        LosingMove move = picker->list.moves[i];
        picker->scores[i] = picker_history(picker, move) -
                            SCORE_PER_POLICY_GAP * picker->policy_gaps[i] +
                            (move == killer ? KILLER_SCORE : 0);
    }
}

// Swaps the best of the untried moves into place. With the index in the score's low bits, the
// compiler vectorises the loop.
ALWAYS_INLINE void picker_pick(MovePicker *picker, int tried) {
    enum { INDEX_RANGE = 1024 };
    int best = INT32_MIN;
    for (int i = tried; i < picker->list.count; i++) {
        best = max_int(best, picker->scores[i] * INDEX_RANGE + i);
    }
    best &= INDEX_RANGE - 1;
    LosingMove move = picker->list.moves[best];
    picker->list.moves[best] = picker->list.moves[tried];
    picker->list.moves[tried] = move;
    int score = picker->scores[best];
    picker->scores[best] = picker->scores[tried];
    picker->scores[tried] = score;
    int gap = picker->policy_gaps[best];
    picker->policy_gaps[best] = picker->policy_gaps[tried];
    picker->policy_gaps[tried] = gap;
}

// History gravity keeps an entry within MAX_HISTORY.
ALWAYS_INLINE void update_history(int16_t *history, int bonus) {
    *history = (int16_t)(*history + bonus - *history * abs(bonus) / MAX_HISTORY);
}

// A bonus for the move that cut off, and a malus for those tried before it.
ALWAYS_INLINE void picker_update_histories(MovePicker *picker, int cutoff, int depth) {
    int size = min_int(HISTORY_BONUS_BASE + HISTORY_BONUS_PER_DEPTH * max_int(depth, 0),
                       MAX_HISTORY_BONUS);
    for (int i = 0; i <= cutoff; i++) {
        LosingMove move = picker->list.moves[i];
        int bonus = i == cutoff ? size : -size;
        int index = piece_to(picker->board, move);
        update_history(&picker->butterfly[move & 4095], bonus);
        update_history(&picker->countermove[index], bonus);
        update_history(&picker->follow_up[index], bonus);
    }
}
