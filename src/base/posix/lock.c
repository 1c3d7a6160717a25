#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The last holder may have renamed or removed the file after we opened it.
static bool is_still_at(FILE *file, const char *path) {
    struct stat opened;
    struct stat named;
    return fstat(fileno(file), &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

FILE *lock_open(const char *path, LockWait wait, Error *error) {
    for (;;) {
        FILE *file = fopen(path, "a+be");
        if (!file) {
            error_set(error, "%m");
            return NULL;
        }
        // Other failures are passed over, for not every file system has locks.
        int cause = flock(fileno(file), LOCK_EX | (wait == LOCK_OR_WAIT ? 0 : LOCK_NB)) ? errno : 0;
        if (cause != EWOULDBLOCK && cause != EINTR && is_still_at(file, path)) {
            return file;
        }
        fclose(file);
        if (cause == EWOULDBLOCK) {
            error_set(error, "another program is writing to it");
            errno = cause;
            return NULL;
        }
    }
}

bool lock_folder(FolderLock *lock, const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(folder);
        errno = EWOULDBLOCK;
        return false;
    }
    lock->system = folder;
    return folder >= 0;
}

void unlock_folder(FolderLock *lock) {
    close((int)lock->system);
}
