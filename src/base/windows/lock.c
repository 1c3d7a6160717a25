#include "base/lock.h"

#include <errno.h>

#include "base/windows/system.h"

// Windows keeps readers out of what is locked, so the lock is on a byte that no file reaches. Other
// failures are passed over, for not every file system has locks.
static bool is_locked_by_another(HANDLE handle, LockWait wait) {
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait == LOCK_OR_WAIT ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return !LockFileEx(handle, flags, 0, 1, 0, &place) && GetLastError() == ERROR_LOCK_VIOLATION;
}

// The last holder may have renamed or removed the file after we opened it.
static bool is_still_at(HANDLE handle, const char *path) {
    FileStatus opened;
    FileStatus named;
    return windows_status(handle, &opened) && file_status(path, &named) &&
           opened.serial == named.serial;
}

FILE *lock_open(const char *path, LockWait wait, Error *error) {
    for (;;) {
        HANDLE handle = windows_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0);
        FILE *file = windows_stream(handle, "a+b");
        if (!file) {
            error_set(error, "%m");
            return NULL;
        }
        bool is_busy = is_locked_by_another(handle, wait);
        if (!is_busy && is_still_at(handle, path)) {
            return file;
        }
        fclose(file);
        if (is_busy) {
            error_set(error, "another program is writing to it");
            errno = EWOULDBLOCK;
            return NULL;
        }
    }
}

// A folder itself cannot be locked, so a hidden file in it is.
bool lock_folder(FolderLock *lock, const char *path) {
    char inside[PATH_SIZE];
    snprintf(inside, sizeof inside, "%s/.lock", path);
    HANDLE handle =
        windows_open(inside, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN);
    if (handle && is_locked_by_another(handle, LOCK_OR_FAIL)) {
        CloseHandle(handle);
        errno = EWOULDBLOCK;
        return false;
    }
    lock->system = (intptr_t)handle;
    return handle != NULL;
}

void unlock_folder(FolderLock *lock) {
    CloseHandle((HANDLE)lock->system);
}
