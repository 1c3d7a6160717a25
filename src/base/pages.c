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
