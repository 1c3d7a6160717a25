// Files that one program at a time may write.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

typedef enum LockWait { LOCK_OR_FAIL, LOCK_OR_WAIT } LockWait;

// Opens a file to read and to append, and creates it if need be. The lock lasts until the file is
// closed or the program dies; its holder may rename or remove the file. After a failure, whose
// message does not name the path, errno is EWOULDBLOCK if another holds the lock.
FILE *lock_open(const char *path, LockWait wait, Error *error);

typedef struct FolderLock {
    intptr_t system;
} FolderLock;

// The same for a whole folder, without waiting. It sets only errno.
bool lock_folder(FolderLock *lock, const char *path);

void unlock_folder(FolderLock *lock);
