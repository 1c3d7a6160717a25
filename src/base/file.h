// Files and folders, where standard C falls short: on every system paths are UTF-8, streams are
// binary, and offsets have 64 bits. A function that fails sets errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Room for a path and its NUL.
enum { PATH_SIZE = 4096 };

// Opens a file to read, or is NULL. Others may meanwhile rename or remove it.
FILE *file_open(const char *path);

// The same for bytes in memory, which must outlive the stream.
FILE *file_open_bytes(const void *bytes, size_t size);

// An empty file to write and to read, which has no name and goes when it is closed. It may grow
// large, so it is on a disk: in $TMPDIR or else /var/tmp, as /tmp is often in memory. Windows has
// %TMP% in place of /var/tmp.
FILE *file_temporary(void);

// These two are negative after a failure.
int64_t file_size(FILE *file);
int64_t file_offset(FILE *file);

bool file_seek(FILE *file, int64_t offset);

// Cuts the file off at this size, and goes there.
bool file_truncate(FILE *file, int64_t size);

// Flushes the stream, and waits until the disk has it.
bool file_sync(FILE *file);

typedef struct FileStatus {
    bool is_folder;
    bool is_ordinary; // neither a folder, nor a device or a pipe
    int64_t size;
    uint64_t serial;  // tells it from the other files of its disk
    uint64_t changed; // when it was last written, in the system's own unit
} FileStatus;

// Follows links.
bool file_status(const char *path, FileStatus *status);

static inline bool file_exists(const char *path) {
    return file_status(path, &(FileStatus){0});
}

bool file_is_writable(const char *path);

// The path of an existing file, without links.
bool file_real_path(const char *path, char real[PATH_SIZE]);

// Replaces whatever file is at `to`, in one step.
bool file_rename(const char *from, const char *to);

bool file_remove(const char *path);

// Its parent must exist. It succeeds if something has that name already.
bool folder_make(const char *path);

typedef struct FolderListing FolderListing;

// NULL if the folder cannot be read.
FolderListing *folder_list(const char *path);

// The next name, in no order, or NULL at the end and for a NULL listing. It lasts until the next
// call.
const char *folder_next(FolderListing *listing);

// NULL is allowed.
void folder_close(FolderListing *listing);
