#include "base/pages.h"

#include <errno.h>

#include "base/file.h"

bool pages_map(MappedFile *file, const char *path) {
    *file = (MappedFile){""};
    FILE *stream = file_open(path);
    if (!stream) {
        return false;
    }
    bool is_mapped = pages_map_stream(file, stream);
    int cause = errno;
    fclose(stream);
    errno = cause;
    return is_mapped;
}

// Only Linux gives huge pages without a privilege.
#ifndef __linux__
void *pages_new_huge(size_t bytes) {
    return pages_new(bytes);
}

void pages_free_huge(void *pages, size_t bytes) {
    pages_free(pages, bytes);
}

void pages_prefer_huge(void *block, size_t bytes) {
    (void)block;
    (void)bytes;
}
#endif
