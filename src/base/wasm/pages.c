// WebAssembly has one heap and no mapping, so pages are cleared at once, and files are copied.
#include "base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/simd.h"

void *aligned_new(size_t bytes) {
    void *block;
    return posix_memalign(&block, CACHE_LINE, bytes) == 0 ? block : NULL;
}

void aligned_free(void *block) {
    free(block);
}

void *pages_new(size_t bytes) {
    void *pages = aligned_new(bytes);
    return pages ? memset(pages, 0, bytes) : NULL;
}

void pages_free(void *pages, size_t bytes) {
    (void)bytes;
    aligned_free(pages);
}

bool pages_map_stream(MappedFile *file, FILE *stream) {
    *file = (MappedFile){""};
    int64_t size = file_size(stream);
    if (size <= 0) {
        return size == 0;
    }
    void *bytes = size <= PTRDIFF_MAX ? aligned_new((size_t)size) : NULL;
    if (!bytes) {
        errno = ENOMEM;
        return false;
    }
    int64_t offset = file_offset(stream);
    errno = EIO; // if the file has shrunk
    if (!file_seek(stream, 0) || fread(bytes, (size_t)size, 1, stream) != 1 ||
        !file_seek(stream, offset)) {
        aligned_free(bytes);
        return false;
    }
    *file = (MappedFile){bytes, (size_t)size};
    return true;
}

void pages_unmap(MappedFile *file) {
    if (file->size) {
        aligned_free((void *)file->bytes);
    }
    *file = (MappedFile){0};
}
