#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Makes room for `needed` items in a growing array, and updates `items` and `capacity`. It is
// false, and changes nothing, when memory runs out. The arguments are evaluated more than once.
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((items) = array_grown(items, &(capacity), needed, sizeof *(items)), (needed) <= (capacity))

void *array_grown(void *items, size_t *capacity, size_t needed, size_t item_size);
