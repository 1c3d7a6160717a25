#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Returns `items`, moved if need be, with room for `needed` (at least 1) items. When memory runs
// out it returns NULL, and `items` stays valid.
void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);
