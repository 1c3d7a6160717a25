#include "series/mate/orders.h"

enum { CACHE_SIZE = 1 << 20 };

struct OrderCount {
    uint64_t key; // of a position and the moves that are still to be played
    int64_t orders;
};

void order_counter_free(OrderCounter *counter) {
    free(counter->cache);
    free(counter->boards);
}

static void swap_moves(Move *a, Move *b) {
    Move kept = *a;
    *a = *b;
    *b = kept;
}

static bool repeats_earlier(const Move *moves, int index) {
    for (int i = 0; i < index; i++) {
        if (move_equals(moves[i], moves[index])) {
            return true;
        }
    }
    return false;
}

static int64_t count_from(OrderCounter *counter, int played, uint64_t fingerprint) {
    const SeriesBoard *board = &counter->boards[played];
    Move *moves = &counter->pending.moves[played];
    int left = counter->pending.length - played;
    if (left == 1) {
        return line_mates(counter->referee, board, moves, 1, counter->budget);
    }
    uint64_t key = series_key(board) + fingerprint;
    OrderCount *cached = &counter->cache[key % CACHE_SIZE];
    if (cached->key == key) {
        return cached->orders;
    }
    int64_t orders = 0;
    for (int i = 0; i < left && budget_spend(counter->budget, 1); i++) {
        if (move_is_available(board, moves[i], false) && !repeats_earlier(moves, i)) {
            swap_moves(&moves[0], &moves[i]);
            counter->boards[played + 1] = *board;
            series_play(&counter->boards[played + 1], moves[0], false);
            int64_t more =
                count_from(counter, played + 1, fingerprint - move_fingerprint(moves[0]));
            orders += min_int64(more, INT64_MAX - orders);
            swap_moves(&moves[0], &moves[i]);
        }
    }
    if (!counter->budget->is_spent) {
        *cached = (OrderCount){key, orders};
    }
    return orders;
}

bool orders_count(OrderCounter *counter, const SeriesBoard *start, const Line *mate,
                  int64_t *orders) {
    counter->cache = counter->cache ? counter->cache : calloc(CACHE_SIZE, sizeof *counter->cache);
    counter->boards =
        counter->boards ? counter->boards : calloc(MAX_SERIES, sizeof *counter->boards);
    if (!counter->cache || !counter->boards) {
        return false;
    }
    counter->boards[0] = *start;
    counter->pending = *mate;
    *orders = max_int64(1, count_from(counter, 0, line_fingerprint(mate)));
    return true;
}
