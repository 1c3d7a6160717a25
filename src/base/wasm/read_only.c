// The half of file.h and lock.h that would change the host's files.
#include <errno.h>

#include "base/file.h"
#include "base/lock.h"

static bool refuse(const void *subject) {
    (void)subject;
    errno = EROFS;
    return false;
}

bool file_truncate(FILE *file, int64_t size) {
    (void)size;
    return refuse(file);
}

bool file_sync(FILE *file) {
    return refuse(file);
}

bool file_is_writable(const char *path) {
    return refuse(path);
}

bool file_real_path(const char *path, char real[PATH_SIZE]) {
    *real = '\0';
    return refuse(path);
}

bool file_rename(const char *from, const char *to) {
    (void)to;
    return refuse(from);
}

bool file_remove(const char *path) {
    return refuse(path);
}

bool folder_make(const char *path) {
    return refuse(path);
}

FILE *lock_open(const char *path, LockWait wait, Error *error) {
    (void)wait;
    refuse(path);
    error_set(error, "%m");
    return NULL;
}

bool lock_folder(FolderLock *lock, const char *path) {
    (void)lock;
    return refuse(path);
}

void unlock_folder(FolderLock *lock) {
    (void)lock;
}
