// The host's files can only be read. Temporary ones are in memory.
#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/numbers.h"
#include "base/wasm/host.h"

typedef struct OpenFile {
    int64_t offset;
    int64_t size;
    char *bytes; // of a temporary file
    size_t capacity;
    char path[]; // of any other
} OpenFile;

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

// Turns the host's result into a count or -1.
static int checked(int result) {
    return result >= 0 || fail_with(-result) ? result : -1;
}

static ssize_t read_bytes(void *context, char *bytes, size_t wanted) {
    OpenFile *file = context;
    ssize_t count = (ssize_t)max_int64(0, min_int64(wanted, file->size - file->offset));
    if (*file->path) {
        count = checked(host_read_file(file->path, (double)file->offset, bytes, wanted));
    } else if (count > 0) {
        memcpy(bytes, file->bytes + file->offset, (size_t)count);
    }
    file->offset += max_int64(count, 0);
    return count;
}

static ssize_t write_bytes(void *context, const char *bytes, size_t count) {
    OpenFile *file = context;
    int64_t end = file->offset + count;
    if (count == 0) {
        return 0;
    }
    if (end > PTRDIFF_MAX || !ARRAY_RESERVE(file->bytes, file->capacity, (size_t)end)) {
        errno = ENOMEM;
        return -1;
    }
    memset(file->bytes + file->size, 0, (size_t)max_int64(file->offset - file->size, 0));
    memcpy(file->bytes + file->offset, bytes, count);
    file->offset = end;
    file->size = max_int64(file->size, end);
    return (ssize_t)count;
}

static int seek(void *context, off_t *offset, int origin) {
    OpenFile *file = context;
    *offset += origin == SEEK_END ? file->size : origin == SEEK_CUR ? file->offset : 0;
    if (*offset < 0) {
        errno = EINVAL;
        return -1;
    }
    file->offset = *offset;
    return 0;
}

static int close_file(void *context) {
    OpenFile *file = context;
    free(file->bytes);
    free(file);
    return 0;
}

static FILE *open_stream(const char *path, int64_t size, const char *mode) {
    OpenFile *file = calloc(1, sizeof *file + strlen(path) + 1);
    if (!file) {
        return NULL;
    }
    file->size = size;
    stpcpy(file->path, path);
    FILE *stream =
        fopencookie(file, mode, (cookie_io_functions_t){read_bytes, write_bytes, seek, close_file});
    if (!stream) {
        free(file);
    }
    return stream;
}

FILE *file_open(const char *path) {
    FileStatus status;
    return file_status(path, &status) ? open_stream(path, status.size, "r") : NULL;
}

FILE *file_open_bytes(const void *bytes, size_t size) {
    return fmemopen((void *)bytes, size, "r");
}

FILE *file_temporary(void) {
    return open_stream("", 0, "w+");
}

int64_t file_size(FILE *file) {
    int64_t offset = ftello(file);
    int64_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    return file_seek(file, offset) ? size : -1;
}

int64_t file_offset(FILE *file) {
    return ftello(file);
}

bool file_seek(FILE *file, int64_t offset) {
    return fseeko(file, offset, SEEK_SET) == 0;
}

bool file_status(const char *path, FileStatus *status) {
    HostStatus facts;
    if (checked(host_file_status(path, &facts)) < 0) {
        return false;
    }
    *status = (FileStatus){facts.is_folder != 0, facts.is_ordinary != 0, (int64_t)facts.size,
                           (uint64_t)facts.serial, (uint64_t)(facts.changed * 1000)};
    return true;
}

struct FolderListing {
    size_t size;
    size_t next;
    char names[];
};

FolderListing *folder_list(const char *path) {
    FolderListing *listing = NULL;
    // The folder may grow between two looks.
    for (size_t capacity = 0; (listing = malloc(sizeof *listing + capacity)); free(listing)) {
        int size = checked(host_list_folder(path, listing->names, capacity));
        if (size < 0) {
            free(listing);
            return NULL;
        }
        if ((size_t)size <= capacity) {
            *listing = (FolderListing){(size_t)size};
            break;
        }
        capacity = (size_t)size;
    }
    return listing;
}

const char *folder_next(FolderListing *listing) {
    if (!listing || listing->next == listing->size) {
        return NULL;
    }
    const char *name = listing->names + listing->next;
    listing->next += strlen(name) + 1;
    return name;
}

void folder_close(FolderListing *listing) {
    free(listing);
}
