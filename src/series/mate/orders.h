// Counts the orders in which the same moves can be played to give mate.
#pragma once

#include "base/random.h"
#include "series/mate/line.h"

typedef struct OrderCount OrderCount;

// All zeros, with `referee` and `budget` set, is an OrderCounter that may be used or freed.
typedef struct OrderCounter {
    Referee *referee;
    Budget *budget;
    OrderCount *cache;
    SeriesBoard *boards;
    Line pending;
} OrderCounter;

// The sum of these over some moves is the same in every order.
static inline uint64_t move_fingerprint(Move move) {
    return random_mix((uint64_t)(1 << 24 | move.promotion << 16 | move.from << 8 | move.to));
}

static inline uint64_t line_fingerprint(const Line *line) {
    uint64_t sum = 0;
    for (int i = 0; i < line->length; i++) {
        sum += move_fingerprint(line->moves[i]);
    }
    return sum;
}

// The count stops at INT64_MAX, and is too low if the budget runs out. Returns false when memory
// does.
bool orders_count(OrderCounter *counter, const SeriesBoard *start, const Line *mate,
                  int64_t *orders);

void order_counter_free(OrderCounter *counter);
