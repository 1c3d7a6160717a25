// Large blocks of memory from the system. Pages are zeroed when first touched, and cost nothing
// before.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// NULL if there is no room.
void *pages_new(size_t bytes);

// NULL is allowed.
void pages_free(void *pages, size_t bytes);

// Zeroed memory in huge pages, for a few megabytes that are read at random, where they save
// many TLB misses. NULL if there is no room.
void *pages_new_huge(size_t bytes);

// NULL is allowed.
void pages_free_huge(void *pages, size_t bytes);

// Asks for huge pages in a block from any source, as far as they fit into it.
void pages_prefer_huge(void *block, size_t bytes);

// A block from the heap that begins a cache line, as Windows has no aligned_alloc. It is not
// zeroed. NULL if there is no room.
void *aligned_new(size_t bytes);

// NULL is allowed.
void aligned_free(void *block);

// A file in memory, to be read only. A zeroed one is empty.
typedef struct MappedFile {
    const void *bytes;
    size_t size;
} MappedFile;

// These set errno if they fail. The stream may be closed afterwards.
bool pages_map(MappedFile *file, const char *path);
bool pages_map_stream(MappedFile *file, FILE *stream);

void pages_unmap(MappedFile *file);
