#include "io/files.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>

#include "base/lock.h"
#include "base/sealed.h"

void error_take(Error *error, GError *cause) {
    error_set(error, "%s", cause->message);
    g_error_free(cause);
}

// The path without links, as far as it exists.
static char *resolve(const char *path) {
    char *whole = realpath(path, NULL);
    if (whole) {
        return whole;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

bool file_is_same(const char *first, const char *second) {
    g_autofree char *real_first = resolve(first);
    g_autofree char *real_second = resolve(second);
    return strcmp(real_first, real_second) == 0;
}

bool file_lock(FileLock *lock, const char *path, Error *error) {
    char *target = resolve(path);
    lock->path = g_strconcat(target, ".lock", NULL);
    lock->file = lock_open(lock->path, LOCK_OR_FAIL, error);
    int cause = errno;
    g_free(target);
    if (!lock->file) {
        g_free(lock->path);
        error_locate(error, "%s", path);
        errno = cause;
    }
    return lock->file != NULL;
}

void file_unlock(FileLock *lock) {
    // A file of that name which holds something is somebody else's.
    if (fgetc(lock->file) == EOF) {
        remove(lock->path);
    }
    fclose(lock->file);
    g_free(lock->path);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void folder_remove_all(const char *path) {
    enum { OPEN_FOLDERS = 4 };
    nftw(path, remove_file, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool file_save(const char *path, const char *text, Error *error) {
    if (!sealed_check_path(path, error)) {
        return false;
    }
    // The new file is renamed onto the file itself, and not onto a link to it.
    struct stat old = {.st_mode = 0666};
    g_autofree char *target = stat(path, &old) == 0 ? realpath(path, NULL) : NULL;
    GError *cause = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    return g_file_set_contents_full(target ? target : path, text, -1, flags,
                                    (int)(old.st_mode & 0777), &cause) ||
           FAIL_WITH(error, cause);
}
