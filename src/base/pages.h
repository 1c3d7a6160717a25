// Large stretches of memory. They come zeroed as they are first touched, and cost nothing before.
#pragma once

#include <stddef.h>

// NULL if there is no room.
void *pages_new(size_t bytes);

// NULL is allowed.
void pages_free(void *pages, size_t bytes);

// For a megabyte or so that is read all over, where one huge page saves many misses. It comes
// zeroed, for free(). NULL if there is no room.
void *pages_new_huge(size_t bytes);
