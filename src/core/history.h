// One line of play, and the draws that depend on it.
#pragma once

#include <stddef.h>

#include "core/position.h"

enum { FIFTY_MOVE_PLIES = 100, TEN_SERIES = 10, ADJUDICATED_SERIES = 30 };

// What the players have agreed about the draw after ten series without a capture or pawn move.
typedef enum TenSeries { TEN_SERIES_AS_VARIANT, TEN_SERIES_ON, TEN_SERIES_OFF } TenSeries;

typedef struct HistoryStep {
    Move move;
    uint64_t key_before;
} HistoryStep;

// The moves of a game from its start. A zeroed History may be started or freed.
typedef struct History {
    Position start;
    Position position; // after the last step
    TenSeries ten_series;
    HistoryStep *steps;
    size_t count;
    size_t capacity;
    Position *snapshots; // at even distances, so that going back replays only a few moves
    size_t snapshot_capacity;
} History;

// Forgets every move and begins at `start`.
void history_start(History *history, const Position *start);

void history_free(History *history);

// Starts `copy` afresh as the same line.
bool history_copy(History *copy, const History *original, Error *error);

// Plays a legal move.
bool history_play(History *history, Move move, Error *error);

// The position after the first `count` moves.
Position history_position_at(const History *history, size_t count);

// Keeps only the first `count` moves.
void history_truncate(History *history, size_t count);

// The index of the move that began the turn, or series, of the last move. 0 with no moves.
size_t history_last_turn(const History *history);

static inline TenSeries ten_series_agreed(bool is_on) {
    return is_on ? TEN_SERIES_ON : TEN_SERIES_OFF;
}

bool ten_series_applies(TenSeries agreed, const Rules *rules);

static inline bool history_has_ten_series(const History *history) {
    return ten_series_applies(history->ten_series, history->start.rules);
}

// The whole series since the last capture or pawn move; 0 if turns are not series.
int history_quiet_series(const History *history);

// Whether the engine accepts a draw, unless it sees a forced win. This lets a game end in which
// the ten-series rule is off, or waived.
static inline bool history_invites_draw(const History *history) {
    return history_quiet_series(history) >= TEN_SERIES;
}

// Whether a game between engines is adjudicated as a draw.
static inline bool history_has_stalled(const History *history) {
    return history_quiet_series(history) >= ADJUDICATED_SERIES;
}

// A choice on the command line prevails over that of a game's record.
static inline void history_override_ten_series(History *history, TenSeries chosen) {
    history->ten_series = chosen == TEN_SERIES_AS_VARIANT ? history->ten_series : chosen;
}

// The rule that draws an unfinished position, or REASON_NONE. For the ten-series rule this is the
// bare count: referee_outcome says whether a game ends by it.
Reason history_draw_claim(const History *history);
