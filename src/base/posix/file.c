#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(sizeof(off_t) == sizeof(int64_t) && PATH_MAX <= PATH_SIZE, "see file.h");

FILE *file_open(const char *path) {
    return fopen(path, "rbe");
}

FILE *file_open_bytes(const void *bytes, size_t size) {
    return fmemopen((void *)bytes, size, "rb");
}

FILE *file_temporary(void) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/tremolo-XXXXXX", folder && *folder ? folder : "/var/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    unlink(path);
    FILE *file = fdopen(descriptor, "w+b");
    if (!file) {
        close(descriptor);
    }
    return file;
}

int64_t file_size(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? status.st_size : -1;
}

int64_t file_offset(FILE *file) {
    return ftello(file);
}

bool file_seek(FILE *file, int64_t offset) {
    return fseeko(file, offset, SEEK_SET) == 0;
}

bool file_truncate(FILE *file, int64_t size) {
    return ftruncate(fileno(file), size) == 0 && file_seek(file, size);
}

bool file_sync(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool file_status(const char *path, FileStatus *status) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return false;
    }
    *status = (FileStatus){
        .is_folder = S_ISDIR(facts.st_mode),
        .is_ordinary = S_ISREG(facts.st_mode),
        .size = facts.st_size,
        .serial = facts.st_ino,
        .changed = (uint64_t)facts.st_mtim.tv_sec * 1000000000 + (uint64_t)facts.st_mtim.tv_nsec,
    };
    return true;
}

bool file_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

bool file_real_path(const char *path, char real[PATH_SIZE]) {
    return realpath(path, real) != NULL;
}

bool file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool file_remove(const char *path) {
    return remove(path) == 0;
}

bool folder_make(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

FolderListing *folder_list(const char *path) {
    return (FolderListing *)opendir(path);
}

const char *folder_next(FolderListing *listing) {
    const struct dirent *item = listing ? readdir((DIR *)listing) : NULL;
    return item ? item->d_name : NULL;
}

void folder_close(FolderListing *listing) {
    if (listing) {
        closedir((DIR *)listing);
    }
}
