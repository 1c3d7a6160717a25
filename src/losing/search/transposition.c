#include "losing/search/transposition.h"

#include <limits.h>

#include "base/pages.h"

enum { DEPTH_PER_AGE = 16, DEPTH_WORTH_KEEPING = 12 };

static size_t bytes_of(const TranspositionTable *tt) {
    return tt->bucket_count * BUCKET_SLOTS * sizeof(TtSlot);
}

bool tt_create(TranspositionTable *tt, int megabytes, Error *error) {
    *tt = (TranspositionTable){.bucket_count =
                                   ((size_t)megabytes << 20) / (BUCKET_SLOTS * sizeof(TtSlot))};
    tt->slots = pages_new(bytes_of(tt));
    return tt->slots || FAIL(error, "cannot allocate %d MB of hash", megabytes);
}

void tt_free(TranspositionTable *tt) {
    pages_free(tt->slots, bytes_of(tt));
}

// What was stored before the table was cleared is worth nothing, so a new game is as in a new
// table.
static int replacement_worth(const TranspositionTable *tt, const TtEntry *entry) {
    int searches_ago = (uint8_t)(tt->age - (entry->flags & ~BOUND_EXACT)) / AGE_STEP;
    bool is_void = !(entry->flags & BOUND_EXACT) || searches_ago > tt->searches_since_clear;
    return is_void ? INT_MIN : entry->depth - DEPTH_PER_AGE * searches_ago;
}

static bool is_win(const TtEntry *entry) {
    return entry->score > 0 && score_is_forced(entry->score) && entry->flags & BOUND_LOWER;
}

// A win stays true at any depth, so only a quicker one replaces it.
static bool outweighs(const TranspositionTable *tt, const TtEntry *old, const TtEntry *entry) {
    if (is_win(old)) {
        return entry->score < old->score;
    }
    return !is_win(entry) && (entry->flags & BOUND_EXACT) != BOUND_EXACT &&
           entry->depth + DEPTH_WORTH_KEEPING < replacement_worth(tt, old);
}

void tt_store(TranspositionTable *tt, uint64_t key, TtEntry entry, int ply) {
    entry.score = tt_shift_score(entry.score, ply);
    TtSlot *bucket = tt_bucket(tt, key);
    TtSlot *slot = bucket;
    int least = INT_MAX;
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        TtEntry old;
        if (tt_read(tt, &bucket[i], &old) == key) {
            if (outweighs(tt, &old, &entry)) {
                return;
            }
            entry.move = entry.move ? entry.move : old.move;
            slot = &bucket[i];
            break;
        }
        slot = replacement_worth(tt, &old) < least ? &bucket[i] : slot;
        least = min_int(least, replacement_worth(tt, &old));
    }
    entry.flags |= tt->age;
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    atomic_store_explicit(&slot->entry, bits, memory_order_relaxed);
    atomic_store_explicit(&slot->check, (key + tt->salt) ^ bits, memory_order_relaxed);
}
