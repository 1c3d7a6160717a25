// Seeded random numbers (SplitMix64), the same on every machine.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

// Scrambles a number, one to one.
static inline uint64_t random_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

static inline uint64_t random_next(Random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return random_mix(random->state);
}

// Maps random bits evenly to 0 .. bound - 1.
static inline int random_scale(uint64_t bits, int bound) {
    return (int)(((bits >> 32) * (uint64_t)bound) >> 32);
}

static inline int random_below(Random *random, int bound) {
    return random_scale(random_next(random), bound);
}
