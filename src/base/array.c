#include "base/array.h"

#include <stdlib.h>

void *array_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return items;
    }
    size_t larger = 2 * needed + 16;
    void *moved = reallocarray(items, larger, item_size);
    *capacity = moved ? larger : *capacity;
    return moved ? moved : items;
}
