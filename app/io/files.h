// Locking, comparing and safely replacing files.
#pragma once

#include <glib.h>
#include <stdio.h>

#include "base/error.h"

// For `return FAIL_WITH(...)`: moves GLib's error into ours, and is false.
#define FAIL_WITH(error, cause) (error_take(error, cause), false)

void error_take(Error *error, GError *cause);

// A lock on a file that is replaced by renaming. It is held on an empty file beside that one.
typedef struct FileLock {
    FILE *file;
    char *path;
} FileLock;

// Errors name the path. errno is then EWOULDBLOCK if another program holds the lock.
bool file_lock(FileLock *lock, const char *path, Error *error);

void file_unlock(FileLock *lock);

// Whether two paths lead to one file, which need not exist yet.
bool file_is_same(const char *first, const char *second);

// Removes a folder with all that is in it, as far as it can. It follows no link.
void folder_remove_all(const char *path);

// Replaces the file in one step, so that a failure leaves what was there before.
bool file_save(const char *path, const char *text, Error *error);
