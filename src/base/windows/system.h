// What the files of this folder share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#include "base/file.h"

// Sets errno from Windows' last error, and is false.
bool windows_fail(void);

// A path as Windows takes it, with room for the prefix that lifts its limit of 260 characters.
typedef struct WidePath {
    wchar_t text[PATH_SIZE + 16];
} WidePath;

bool windows_path(const char *path, WidePath *wide);

// Sets errno if the text does not fit.
bool windows_to_utf8(const wchar_t *wide, char *text, int capacity);

// Opens a file or a folder as POSIX does, so that others may write, rename and remove it meanwhile.
// NULL is a failure.
HANDLE windows_open(const char *path, DWORD access, DWORD creation, DWORD flags);

// The stream owns the handle, which is closed after a failure. `handle` may be NULL.
FILE *windows_stream(HANDLE handle, const char *mode);

bool windows_status(HANDLE handle, FileStatus *status);

static inline HANDLE windows_handle(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr)
}
