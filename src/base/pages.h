// Large blocks of memory from mmap. Pages are zeroed when first touched, and cost nothing before.
#pragma once

#include <stddef.h>

// NULL if there is no room.
void *pages_new(size_t bytes);

// NULL is allowed.
void pages_free(void *pages, size_t bytes);

// Zeroed memory in huge pages, for a few megabytes that are read at random, where they save
// many TLB misses. Release it with free(). NULL if there is no room.
void *pages_new_huge(size_t bytes);
