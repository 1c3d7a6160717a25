#include "base/windows/system.h"

#include <errno.h>
#include <fcntl.h>
#include <wchar.h>

#include "base/array.h"
#include "base/words.h"

bool windows_fail(void) {
    static const struct {
        DWORD code;
        int cause;
    } CAUSES[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DELETE_PENDING, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_USER_MAPPED_FILE, EBUSY},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_NOT_SAME_DEVICE, EXDEV},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
    };
    DWORD code = GetLastError();
    errno = EIO;
    for (int i = 0; i < COUNT_OF(CAUSES); i++) {
        errno = CAUSES[i].code == code ? CAUSES[i].cause : errno;
    }
    return false;
}

// Older GUIs send paths in the system's code page.
bool windows_path(const char *path, WidePath *wide) {
    wchar_t given[PATH_SIZE];
    wchar_t full[PATH_SIZE];
    if (!MultiByteToWideChar(is_utf8(path) ? CP_UTF8 : CP_ACP, 0, path, -1, given, PATH_SIZE)) {
        return windows_fail();
    }
    DWORD length = *given ? GetFullPathNameW(given, PATH_SIZE, full, NULL) : 0;
    if (length == 0 || length >= PATH_SIZE) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    bool is_on_drive = full[1] == ':';
    bool is_on_share = !is_on_drive && full[2] != '.' && full[2] != '?';
    wcscpy(wide->text, is_on_drive ? L"\\\\?\\" : is_on_share ? L"\\\\?\\UNC" : L"");
    wcscat(wide->text, full + is_on_share);
    return true;
}

bool windows_to_utf8(const wchar_t *wide, char *text, int capacity) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, capacity, NULL, NULL) || windows_fail();
}

// Windows says only "not found" of a path that leads through a file.
static bool leads_through_file(WidePath *path) {
    for (wchar_t *slash; (slash = wcsrchr(path->text, '\\'));) {
        *slash = '\0';
        DWORD attributes = GetFileAttributesW(path->text);
        if (attributes != INVALID_FILE_ATTRIBUTES) {
            return !(attributes & FILE_ATTRIBUTE_DIRECTORY) && slash[-1] != ':';
        }
    }
    return false;
}

HANDLE windows_open(const char *path, DWORD access, DWORD creation, DWORD flags) {
    WidePath wide;
    if (!windows_path(path, &wide)) {
        return NULL;
    }
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle = CreateFileW(wide.text, access, sharing, NULL, creation,
                                flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle != INVALID_HANDLE_VALUE) {
        return handle;
    }
    windows_fail();
    errno = errno == ENOENT && leads_through_file(&wide) ? ENOTDIR : errno;
    return NULL;
}

FILE *windows_stream(HANDLE handle, const char *mode) {
    if (!handle) {
        return NULL;
    }
    FileStatus status;
    bool is_folder = windows_status(handle, &status) && status.is_folder;
    int flags = _O_BINARY | _O_NOINHERIT | (*mode == 'a' ? _O_APPEND : 0);
    int descriptor = is_folder ? -1 : _open_osfhandle((intptr_t)handle, flags);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (!file) {
        (void)(descriptor < 0 ? CloseHandle(handle) : _close(descriptor));
        errno = is_folder ? EISDIR : EMFILE;
    }
    return file;
}

bool windows_status(HANDLE handle, FileStatus *status) {
    *status = (FileStatus){0};
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        return true;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(handle, &facts)) {
        return windows_fail();
    }
    status->is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    status->is_ordinary = !status->is_folder;
    status->size = (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    status->serial = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
    status->changed =
        (uint64_t)facts.ftLastWriteTime.dwHighDateTime << 32 | facts.ftLastWriteTime.dwLowDateTime;
    return true;
}
