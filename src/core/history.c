#include "core/history.h"

#include <stdlib.h>

#include "base/array.h"
#include "core/rules.h"

enum { MOVES_PER_SNAPSHOT = 64 };

void history_start(History *history, const Position *start) {
    history->start = *start;
    history->position = *start;
    history->count = 0;
}

void history_free(History *history) {
    free(history->steps);
    free(history->snapshots);
    *history = (History){0};
}

// A snapshot is stored when a move is played from its position. The start needs none.
static size_t snapshots_in(size_t moves) {
    return moves > 0 ? (moves - 1) / MOVES_PER_SNAPSHOT : 0;
}

static bool reserve(History *history, size_t moves, Error *error) {
    return (ARRAY_RESERVE(history->steps, history->capacity, moves) &&
            ARRAY_RESERVE(history->snapshots, history->snapshot_capacity, snapshots_in(moves))) ||
           FAIL_MEMORY(error);
}

bool history_play(History *history, Move move, Error *error) {
    size_t count = history->count;
    if (count >= MAX_GAME_MOVES) {
        return FAIL(error, "a game holds at most %d moves", MAX_GAME_MOVES);
    }
    if (!reserve(history, count + 1, error)) {
        return false;
    }
    if (snapshots_in(count + 1) > snapshots_in(count)) {
        history->snapshots[snapshots_in(count)] = history->position;
    }
    history->steps[history->count++] = (HistoryStep){move, position_key(&history->position)};
    history->position.rules->play(&history->position, move);
    return true;
}

bool history_copy(History *copy, const History *original, Error *error) {
    if (!reserve(copy, original->count + 1, error)) {
        return false;
    }
    copy->start = original->start;
    copy->position = original->position;
    copy->ten_series = original->ten_series;
    copy->count = original->count;
    for (size_t i = 0; i < original->count; i++) {
        copy->steps[i] = original->steps[i];
    }
    for (size_t i = 0; i < snapshots_in(original->count); i++) {
        copy->snapshots[i] = original->snapshots[i];
    }
    return true;
}

Position history_position_at(const History *history, size_t count) {
    size_t passed = snapshots_in(count);
    Position position = passed > 0 ? history->snapshots[passed - 1] : history->start;
    for (size_t i = passed * MOVES_PER_SNAPSHOT; i < count; i++) {
        position.rules->play(&position, history->steps[i].move);
    }
    return position;
}

void history_truncate(History *history, size_t count) {
    history->position = history_position_at(history, count);
    history->count = count;
}

// The history may have begun within that series.
size_t history_last_turn(const History *history) {
    size_t last = history->count > 0 ? history->count - 1 : 0;
    size_t played = (size_t)history_position_at(history, last).played;
    return last > played ? last - played : 0;
}

static bool is_third_occurrence(const History *history) {
    uint64_t key = position_key(&history->position);
    size_t reversible = (size_t)history->position.clock;
    int occurrences = 1;
    for (size_t back = 1; back <= history->count && back <= reversible; back++) {
        occurrences += history->steps[history->count - back].key_before == key;
    }
    return occurrences >= 3;
}

bool ten_series_applies(TenSeries agreed, const Rules *rules) {
    return agreed == TEN_SERIES_AS_VARIANT ? rules->has_ten_series : agreed == TEN_SERIES_ON;
}

int history_quiet_series(const History *history) {
    const Position *position = &history->position;
    bool counts_this_series = position->played > 0 && position->clock > 0;
    return position->rules->has_series ? position->clock - counts_this_series : 0;
}

static Reason series_draw_claim(const History *history) {
    const Position *position = &history->position;
    if (history_has_ten_series(history) && position->played == 0 && position->clock >= TEN_SERIES) {
        return REASON_TEN_SERIES;
    }
    return position_is_past_series_limit(position) ? REASON_SERIES_LIMIT : REASON_NONE;
}

Reason history_draw_claim(const History *history) {
    const Position *position = &history->position;
    if (position->rules->is_dead(position)) {
        return REASON_DEAD_POSITION;
    }
    if (position->rules->has_series) {
        return series_draw_claim(history);
    }
    if (is_third_occurrence(history)) {
        return REASON_REPETITION;
    }
    return position->clock >= FIFTY_MOVE_PLIES ? REASON_FIFTY_MOVES : REASON_NONE;
}
