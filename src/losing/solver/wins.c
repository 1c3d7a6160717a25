#include "losing/solver/wins.h"

#include "base/pages.h"

// A small table is quicker to start and to use.
enum { FIRST_BUCKETS = 1024, GROWTH = 4, BUCKET_BYTES = BUCKET_WINS * sizeof(WinSlot) };

_Static_assert(sizeof(StoredWin) == sizeof(uint64_t), "a win fills a slot's data");

static bool allocate(WinTable *wins, uint64_t wanted, Error *error) {
    wins->bucket_count = wins->max_buckets;
    while (wins->bucket_count / GROWTH >= FIRST_BUCKETS &&
           wins->bucket_count / GROWTH * BUCKET_WINS >= wanted) {
        wins->bucket_count /= GROWTH;
    }
    wins->slots = pages_new(wins->bucket_count * BUCKET_BYTES);
    return wins->slots || FAIL_MEMORY(error);
}

bool win_table_create(WinTable *wins, size_t bytes, Error *error) {
    wins->max_buckets = bytes / BUCKET_BYTES;
    return allocate(wins, 0, error);
}

void win_table_free(WinTable *wins) {
    pages_free(wins->slots, wins->bucket_count * BUCKET_BYTES);
}

void win_table_clear(WinTable *wins) {
    memset(wins->slots, 0, wins->bucket_count * BUCKET_WINS * sizeof *wins->slots);
}

bool win_table_grow(WinTable *wins, uint64_t wanted, Error *error) {
    if (wins->bucket_count * BUCKET_WINS >= wanted || wins->bucket_count == wins->max_buckets) {
        return true;
    }
    WinTable grown = *wins;
    if (!allocate(&grown, wanted, error)) {
        return false;
    }
    for (size_t i = 0; i < wins->bucket_count * BUCKET_WINS; i++) {
        StoredWin stored;
        uint64_t key = win_slot_read(&wins->slots[i], &stored);
        if (stored.effort) {
            win_table_store(&grown, key, stored);
        }
    }
    win_table_free(wins);
    *wins = grown;
    return true;
}

void win_table_store(WinTable *wins, uint64_t key, StoredWin stored) {
    WinSlot *bucket = win_table_bucket(wins, key);
    WinSlot *victim = bucket;
    int least_effort = INT32_MAX;
    for (int i = 0; i < BUCKET_WINS; i++) {
        StoredWin old;
        if (win_slot_read(&bucket[i], &old) == key) {
            victim = &bucket[i];
            stored.effort = (uint16_t)max_int(stored.effort, old.effort);
            break;
        }
        if (old.effort < least_effort) {
            least_effort = old.effort;
            victim = &bucket[i];
        }
    }
    win_slot_write(victim, key, stored);
}
