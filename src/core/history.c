#include "core/history.h"

#include <stdlib.h>

#include "base/array.h"
#include "core/rules.h"

void history_start(History *history, const Position *start) {
    history->start = *start;
    history->position = *start;
    history->count = 0;
}

void history_free(History *history) {
    free(history->steps);
    *history = (History){0};
}

bool history_play(History *history, Move move, Error *error) {
    if (history->count >= MAX_GAME_MOVES) {
        return FAIL(error, "a game holds at most %d moves", MAX_GAME_MOVES);
    }
    HistoryStep *steps =
        array_reserve(history->steps, &history->capacity, history->count + 1, sizeof *steps);
    if (!steps) {
        return FAIL_MEMORY(error);
    }
    history->steps = steps;
    steps[history->count++] = (HistoryStep){move, position_key(&history->position)};
    history->position.rules->play(&history->position, move);
    return true;
}

bool history_copy(History *copy, const History *original, Error *error) {
    HistoryStep *steps =
        array_reserve(copy->steps, &copy->capacity, original->count + 1, sizeof *steps);
    if (!steps) {
        return FAIL_MEMORY(error);
    }
    size_t capacity = copy->capacity;
    *copy = *original;
    copy->steps = steps;
    copy->capacity = capacity;
    for (size_t i = 0; i < original->count; i++) {
        steps[i] = original->steps[i];
    }
    return true;
}

void history_truncate(History *history, size_t count) {
    history->count = count;
    history->position = history->start;
    for (size_t i = 0; i < count; i++) {
        history->start.rules->play(&history->position, history->steps[i].move);
    }
}

size_t history_last_turn(const History *history) {
    Position position = history->start;
    size_t first = 0;
    for (size_t i = 0; i < history->count; i++) {
        first = position.played == 0 ? i : first;
        position.rules->play(&position, history->steps[i].move);
    }
    return first;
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

static Reason series_draw_claim(const History *history) {
    const Position *position = &history->position;
    if (!history->ignores_ten_series && position->played == 0 && position->clock >= TEN_SERIES) {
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

bool history_outcome(const History *history, Outcome *outcome, Error *error) {
    if (!history->position.rules->outcome(&history->position, outcome, error)) {
        return false;
    }
    Reason claim = outcome->result == RESULT_NONE ? history_draw_claim(history) : REASON_NONE;
    if (claim != REASON_NONE) {
        *outcome = (Outcome){RESULT_DRAW, claim};
    }
    return true;
}
