// A move with the proof numbers of the position after it, in one word that threads change at once.
#pragma once

#include <math.h>

#include "rules/losing/board.h"

// The work that is thought to remain, for the side to move: the attacker succeeds by winning, and
// the defender by any other end. Once either is 0, the other is infinite.
typedef struct Numbers {
    float to_succeed;
    float to_fail;
} Numbers;

#define SUCCESS ((Numbers){0, INFINITY})
#define FAILURE ((Numbers){INFINITY, 0})
#define LARGEST_NUMBER 1e30F

// Unlike fminf and fmaxf, these are single instructions.
static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline bool numbers_are_settled(Numbers numbers) {
    return numbers.to_succeed == 0 || numbers.to_fail == 0;
}

// For numbers from outside. Packing may have rounded them past the largest.
static inline bool numbers_are_possible(Numbers numbers) {
    float a = numbers.to_succeed;
    float b = numbers.to_fail;
    if (a == INFINITY || b == INFINITY) {
        return numbers_are_settled(numbers) && !signbit(a) && !signbit(b);
    }
    return a > 0 && b > 0 && larger(a, b) <= 2 * LARGEST_NUMBER;
}

// The same standing, as the other side sees it.
static inline Numbers numbers_swapped(Numbers numbers) {
    return (Numbers){numbers.to_fail, numbers.to_succeed};
}

// From the top: to_fail, to_succeed, the threads that are at work below, and the move. A number is
// the upper part of a float, so numbers compare as integers, and adding to one multiplies it.
typedef uint64_t Edge;

enum {
    EDGE_MOVE_BITS = 15,
    EDGE_VISITOR = 1 << EDGE_MOVE_BITS,
    MAX_EDGE_VISITORS = 31,
    EDGE_NUMBERS_SHIFT = 20,
    NUMBER_BITS = 22,
    NUMBER_DROPPED_BITS = 31 - NUMBER_BITS,
    NUMBER_DOUBLED = 1 << (23 - NUMBER_DROPPED_BITS),
};

// Rounds up, so that a number that has passed a threshold stays past it.
static inline uint32_t number_pack(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits + (1U << NUMBER_DROPPED_BITS) - 1) >> NUMBER_DROPPED_BITS;
}

static inline float number_unpack(uint32_t packed) {
    uint32_t bits = packed << NUMBER_DROPPED_BITS;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline Edge edge_with(Edge edge, Numbers numbers) {
    uint64_t both =
        (uint64_t)number_pack(numbers.to_fail) << NUMBER_BITS | number_pack(numbers.to_succeed);
    return both << EDGE_NUMBERS_SHIFT | (edge & ((1U << EDGE_NUMBERS_SHIFT) - 1));
}

static inline LosingMove edge_move(Edge edge) {
    return edge & (EDGE_VISITOR - 1);
}

static inline uint32_t edge_visitors(Edge edge) {
    return edge >> EDGE_MOVE_BITS & MAX_EDGE_VISITORS;
}

static inline uint32_t edge_packed_to_fail(Edge edge) {
    return edge >> (EDGE_NUMBERS_SHIFT + NUMBER_BITS);
}

static inline Numbers edge_numbers(Edge edge) {
    return (Numbers){number_unpack(edge >> EDGE_NUMBERS_SHIFT & ((1U << NUMBER_BITS) - 1)),
                     number_unpack(edge_packed_to_fail(edge))};
}
