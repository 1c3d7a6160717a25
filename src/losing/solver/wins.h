// A hash table of proved wins. Threads share it without locks. When it is full, the wins that were
// easiest to find give way, and are proved again if a proof needs them.
#pragma once

#include <stdatomic.h>

#include "losing/oracle/oracle.h"

enum { BUCKET_WINS = 4 };

// The win by a move, from the win after it.
static inline Win win_before(const LosingBoard *board, LosingMove move, Win after) {
    return (Win){move, win_limit_before(losing_move_zeroes(board, move), after.limit),
                 min_int(after.plies + 1, MAX_WIN_PLIES)};
}

// The win against both defences.
static inline Win win_against_both(Win a, Win b) {
    return (Win){0, min_int(a.limit, b.limit), max_int(a.plies, b.plies)};
}

typedef struct StoredWin {
    Win win;
    uint16_t winner;
    uint16_t effort; // the logarithm of the nodes that it took; 0 in an empty slot
} StoredWin;

// The key is mixed with the data, so that a slot torn between two threads matches nothing.
typedef struct WinSlot {
    _Atomic uint64_t check;
    _Atomic uint64_t data;
} WinSlot;

typedef struct WinTable {
    WinSlot *slots;
    size_t bucket_count;
    size_t max_buckets;
} WinTable;

bool win_table_create(WinTable *wins, size_t bytes, Error *error);

void win_table_free(WinTable *wins);

// No other thread may be at work.
void win_table_clear(WinTable *wins);

// Grows towards so many slots. No other thread may be at work.
bool win_table_grow(WinTable *wins, uint64_t wanted, Error *error);

static inline WinSlot *win_table_bucket(const WinTable *wins, uint64_t key) {
    return &wins->slots[key_scale(key, wins->bucket_count) * BUCKET_WINS];
}

// Returns the key.
static inline uint64_t win_slot_read(const WinSlot *slot, StoredWin *stored) {
    uint64_t data = atomic_load_explicit(&slot->data, memory_order_relaxed);
    memcpy(stored, &data, sizeof data);
    return atomic_load_explicit(&slot->check, memory_order_relaxed) ^ data;
}

static inline void win_slot_write(WinSlot *slot, uint64_t key, StoredWin stored) {
    uint64_t data;
    memcpy(&data, &stored, sizeof data);
    atomic_store_explicit(&slot->data, data, memory_order_relaxed);
    atomic_store_explicit(&slot->check, key ^ data, memory_order_relaxed);
}

static inline bool win_table_find(const WinTable *wins, uint64_t key, StoredWin *found) {
    const WinSlot *bucket = win_table_bucket(wins, key);
    for (int i = 0; i < BUCKET_WINS; i++) {
        if (win_slot_read(&bucket[i], found) == key) {
            return true;
        }
    }
    return false;
}

// A win that the clock spoils still shows that the other side cannot win.
static inline Ruling win_table_decide(const WinTable *wins, uint64_t key, int clock,
                                      Color attacker) {
    StoredWin stored;
    if (!win_table_find(wins, key, &stored)) {
        return (Ruling){FATE_OPEN};
    }
    if (stored.winner != attacker) {
        return (Ruling){FATE_HELD};
    }
    return (Ruling){clock <= stored.win.limit ? FATE_WON : FATE_OPEN, stored.win};
}

void win_table_store(WinTable *wins, uint64_t key, StoredWin stored);
