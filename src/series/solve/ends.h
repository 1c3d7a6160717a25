// The ends of a series: the distinct positions in which it can finish, each with one order of
// moves. The solver's choices and defences are these, which are far fewer than the orders of moves.
#pragma once

#include "core/history.h"
#include "series/mate/searches.h"

// A board with the count of the ten-series rule.
typedef struct SeriesState {
    SeriesBoard board;
    int clock;
} SeriesState;

static inline SeriesState series_state_of(const Position *position) {
    return (SeriesState){series_board_of(position), position->clock};
}

// The clock after a series from `start` has led to `end`. It counts a series from its first move.
ALWAYS_INLINE int series_clock_after(const SeriesState *start, const SeriesBoard *end) {
    return series_is_quiet_since(&start->board, end) ? start->clock + (start->board.played == 0)
                                                     : 0;
}

static inline bool series_has_ten_quiet(const SeriesState *state) {
    return state->board.played == 0 && state->clock >= TEN_SERIES;
}

// Whether the series in progress is at least the tenth quiet one, unless it restarts the clock.
static inline bool series_may_be_tenth(const SeriesState *state) {
    return state->clock + (state->board.played == 0) >= TEN_SERIES;
}

// Gives a board that a series from `start` has led to its clock, and its legal en passant captures.
ALWAYS_INLINE void series_state_finish(SeriesState *end, const SeriesState *start) {
    end->clock = series_clock_after(start, &end->board);
    if (end->board.en_passant) {
        end->board.en_passant = en_passant_to_keep(&end->board);
    }
}

typedef struct EndWalk EndWalk;

// Returns whether to go on. After a series that ran into stalemate, the same side is still to move.
typedef bool EndVisitor(void *context, const SeriesState *end, EndWalk *walk);

typedef enum EndOrder {
    ENDS_AS_THEY_COME,
    ENDS_FOR_ATTACK,  // first those that leave the opponent few defences
    ENDS_FOR_DEFENCE, // first those that win material and free the king
} EndOrder;

typedef struct EndsRequest {
    const SeriesState *start; // in which the side to move has a move
    EndOrder order;
    int width;          // with an order: the positions that are kept after each move, and visited
    size_t *bytes_left; // shared with the walks that the visitor starts
    EndVisitor *visit;
    void *context;
} EndsRequest;

typedef struct EndsCoverage {
    bool is_complete; // every end was visited
    bool is_narrowed; // the width left some position out before the last move
    bool has_repeats; // for lack of memory, an end may have been visited more than once
} EndsCoverage;

SIMD_DECLARE(EndsCoverage, ends_visit, SeriesWorker *worker, const EndsRequest *request);

// The series that leads to the end that is being visited.
SIMD_DECLARE(void, ends_trace, const EndWalk *walk, MoveLine *line);

// What is known of the coverage so far.
SIMD_DECLARE(EndsCoverage, ends_coverage, const EndWalk *walk);

// Roughly how many ends the side to move has (end_count.simd.c).
SIMD_DECLARE(uint64_t, ends_estimate, const SeriesBoard *board);

// The same for the opponent's next series, after a check and the loss of as many of its best men as
// this series has moves left. If that is too many to cover, so is any real set of defences.
SIMD_DECLARE(uint64_t, ends_estimate_fewest_replies, const SeriesBoard *board);
