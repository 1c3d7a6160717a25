#include "base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/simd.h"

void *pages_new(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        return NULL;
    }
#ifdef __linux__
    madvise(pages, bytes, MADV_HUGEPAGE); // only a hint
#endif
    return pages;
}

void pages_free(void *pages, size_t bytes) {
    if (pages) {
        munmap(pages, bytes);
    }
}

#ifdef __linux__
enum { HUGE_PAGE = 2 << 20 };

static size_t round_up_to_huge(size_t bytes) {
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

// Maps a huge page too much, and trims both ends. With aligned_alloc, glibc's heap would grow with
// each block that is freed and taken again, as it cannot reuse them.
void *pages_new_huge(size_t bytes) {
    size_t rounded = round_up_to_huge(bytes);
    char *pages = pages_new(rounded + HUGE_PAGE);
    if (!pages) {
        return NULL;
    }
    size_t lead = round_up_to_huge((uintptr_t)pages) - (uintptr_t)pages;
    if (lead > 0) {
        munmap(pages, lead);
    }
    munmap(pages + lead + rounded, HUGE_PAGE - lead);
    return pages + lead;
}

void pages_free_huge(void *pages, size_t bytes) {
    pages_free(pages, round_up_to_huge(bytes));
}

void pages_prefer_huge(void *block, size_t bytes) {
    size_t lead = round_up_to_huge((uintptr_t)block) - (uintptr_t)block;
    if (block && bytes >= lead + HUGE_PAGE) {
        madvise((char *)block + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
}
#endif

void *aligned_new(size_t bytes) {
    void *block;
    return posix_memalign(&block, CACHE_LINE, bytes) == 0 ? block : NULL;
}

void aligned_free(void *block) {
    free(block);
}

bool pages_map_stream(MappedFile *file, FILE *stream) {
    *file = (MappedFile){""};
    int64_t size = file_size(stream);
    if (size <= 0) {
        return size == 0;
    }
    if ((uint64_t)size > SIZE_MAX / 2) {
        errno = EFBIG;
        return false;
    }
    void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, fileno(stream), 0);
    *file = bytes == MAP_FAILED ? *file : (MappedFile){bytes, (size_t)size};
    return bytes != MAP_FAILED;
}

void pages_unmap(MappedFile *file) {
    if (file->size) {
        munmap((void *)file->bytes, file->size);
    }
    *file = (MappedFile){0};
}
