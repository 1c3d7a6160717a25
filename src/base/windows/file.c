#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/windows/system.h"

FILE *file_open(const char *path) {
    return windows_stream(windows_open(path, GENERIC_READ, OPEN_EXISTING, 0), "rb");
}

// Windows has no streams in memory, but keeps a temporary file in its cache.
FILE *file_open_bytes(const void *bytes, size_t size) {
    FILE *file = file_temporary();
    if (file && !(fwrite(bytes, 1, size, file) == size && file_seek(file, 0))) {
        fclose(file);
        return NULL;
    }
    return file;
}

FILE *file_temporary(void) {
    const wchar_t *given = _wgetenv(L"TMPDIR");
    wchar_t usual[MAX_PATH + 1];
    wchar_t name[MAX_PATH + 1];
    char path[PATH_SIZE];
    if (!GetTempPathW(MAX_PATH + 1, usual) ||
        !GetTempFileNameW(given && *given ? given : usual, L"trm", 0, name)) {
        windows_fail();
        return NULL;
    }
    windows_to_utf8(name, path, sizeof path);
    DWORD flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE;
    return windows_stream(windows_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS, flags),
                          "w+b");
}

int64_t file_size(FILE *file) {
    FileStatus status;
    return windows_status(windows_handle(file), &status) ? status.size : -1;
}

int64_t file_offset(FILE *file) {
    return ftello64(file);
}

bool file_seek(FILE *file, int64_t offset) {
    return fseeko64(file, offset, SEEK_SET) == 0;
}

bool file_truncate(FILE *file, int64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = size};
    return file_seek(file, size) &&
           (SetFileInformationByHandle(windows_handle(file), FileEndOfFileInfo, &end, sizeof end) ||
            windows_fail());
}

bool file_sync(FILE *file) {
    return fflush(file) == 0 && (FlushFileBuffers(windows_handle(file)) || windows_fail());
}

bool file_status(const char *path, FileStatus *status) {
    HANDLE handle = windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!handle) {
        return false;
    }
    bool is_known = windows_status(handle, status);
    CloseHandle(handle);
    return is_known;
}

bool file_is_writable(const char *path) {
    HANDLE handle = windows_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    return handle && CloseHandle(handle);
}

bool file_real_path(const char *path, char real[PATH_SIZE]) {
    HANDLE handle = windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!handle) {
        return false;
    }
    wchar_t wide[PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, PATH_SIZE, 0);
    bool is_known = (length > 0 && length < PATH_SIZE) || windows_fail();
    CloseHandle(handle);
    return is_known && windows_to_utf8(wide, real, PATH_SIZE);
}

// As on POSIX, this also replaces a file that is open or mapped. It takes Windows 10 and NTFS.
static bool rename_over_open_file(const char *from, const WidePath *to) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_bytes;
        WidePath name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL,
                 (DWORD)(wcslen(to->text) * sizeof(wchar_t)), *to};
    HANDLE handle = windows_open(from, DELETE, OPEN_EXISTING, 0);
    if (!handle) {
        return false;
    }
    bool is_renamed = SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX,
                                                 &request, sizeof request);
    CloseHandle(handle);
    return is_renamed;
}

bool file_rename(const char *from, const char *to) {
    WidePath source;
    WidePath target;
    if (!windows_path(from, &source) || !windows_path(to, &target)) {
        return false;
    }
    if (MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return true;
    }
    windows_fail();
    int cause = errno;
    bool is_renamed = (cause == EACCES || cause == EBUSY) && rename_over_open_file(from, &target);
    errno = cause;
    return is_renamed;
}

bool file_remove(const char *path) {
    WidePath wide;
    return windows_path(path, &wide) && (DeleteFileW(wide.text) || windows_fail());
}

// A drive, such as "C:", exists and cannot be made.
bool folder_make(const char *path) {
    WidePath wide;
    return file_exists(path) || (windows_path(path, &wide) && (CreateDirectoryW(wide.text, NULL) ||
                                                               windows_fail() || errno == EEXIST));
}

struct FolderListing {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool has_begun;
    char name[3 * MAX_PATH];
};

FolderListing *folder_list(const char *path) {
    FileStatus status;
    WidePath pattern;
    if (!file_status(path, &status) || !windows_path(path, &pattern)) {
        return NULL;
    }
    FolderListing *listing = status.is_folder ? calloc(1, sizeof *listing) : NULL;
    if (!listing) {
        errno = status.is_folder ? ENOMEM : ENOTDIR;
        return NULL;
    }
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == '\\' ? L"*" : L"\\*");
    listing->search = FindFirstFileW(pattern.text, &listing->found);
    if (listing->search == INVALID_HANDLE_VALUE) {
        windows_fail();
        free(listing);
        return NULL;
    }
    return listing;
}

const char *folder_next(FolderListing *listing) {
    if (!listing || (listing->has_begun && !FindNextFileW(listing->search, &listing->found))) {
        return NULL;
    }
    listing->has_begun = true;
    windows_to_utf8(listing->found.cFileName, listing->name, sizeof listing->name);
    return listing->name;
}

void folder_close(FolderListing *listing) {
    if (listing) {
        FindClose(listing->search);
        free(listing);
    }
}
