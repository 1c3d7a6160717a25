#include "base/pages.h"

#include <malloc.h>

#include "base/simd.h"
#include "base/windows/system.h"

void *pages_new(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_free(void *pages, size_t bytes) {
    (void)bytes;
    if (pages) {
        VirtualFree(pages, 0, MEM_RELEASE);
    }
}

void *aligned_new(size_t bytes) {
    return _aligned_malloc(bytes, CACHE_LINE);
}

void aligned_free(void *block) {
    _aligned_free(block);
}

bool pages_map_stream(MappedFile *file, FILE *stream) {
    *file = (MappedFile){""};
    int64_t size = file_size(stream);
    if (size <= 0) {
        return size == 0;
    }
    HANDLE mapping = CreateFileMappingW(windows_handle(stream), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) {
        return windows_fail();
    }
    void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, (size_t)size);
    bool is_mapped = bytes || windows_fail();
    CloseHandle(mapping);
    *file = is_mapped ? (MappedFile){bytes, (size_t)size} : *file;
    return is_mapped;
}

void pages_unmap(MappedFile *file) {
    if (file->size) {
        UnmapViewOfFile(file->bytes);
    }
    *file = (MappedFile){0};
}
