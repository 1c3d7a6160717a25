#pragma once

#include <stddef.h>
#include <stdint.h>

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

// `low` prevails if the limits cross.
static inline int clamp_int(int value, int low, int high) {
    return max_int(low, min_int(value, high));
}

// Maps a hash key evenly to 0 .. count - 1, without a division.
static inline size_t key_scale(uint64_t key, size_t count) {
    return (size_t)((__extension__(unsigned __int128) key * count) >> 64);
}

static inline int64_t min_int64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b) {
    return a > b ? a : b;
}
