#include "base/pages.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void *pages_new(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        return NULL;
    }
    madvise(pages, bytes, MADV_HUGEPAGE); // only a hint
    return pages;
}

void pages_free(void *pages, size_t bytes) {
    if (pages) {
        munmap(pages, bytes);
    }
}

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

bool pages_map(MappedFile *file, const char *path) {
    *file = (MappedFile){""};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    bool is_mapped = fstat(descriptor, &status) == 0;
    if (is_mapped && status.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
        is_mapped = bytes != MAP_FAILED;
        *file = is_mapped ? (MappedFile){bytes, (size_t)status.st_size} : *file;
    }
    close(descriptor);
    return is_mapped;
}

void pages_unmap(MappedFile *file) {
    if (file->size) {
        munmap((void *)file->bytes, file->size);
    }
    *file = (MappedFile){0};
}
