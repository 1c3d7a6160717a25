#include "io/files.h"

#include <sys/stat.h>
#include <unistd.h>

void error_take(Error *error, GError *cause) {
    error_set(error, "%s", cause->message);
    g_error_free(cause);
}

bool file_save(const char *path, const char *text, Error *error) {
    // The new file is renamed into place. That would replace a link, a device or a read-only file.
    struct stat old = {.st_mode = S_IFREG | 0666};
    g_autofree char *target = stat(path, &old) == 0 ? realpath(path, NULL) : NULL;
    if (!S_ISREG(old.st_mode) || (target && access(target, W_OK) != 0)) {
        return FAIL(error, "%s is not an ordinary file that you may write", path);
    }
    GError *cause = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    return g_file_set_contents_full(target ? target : path, text, -1, flags,
                                    (int)(old.st_mode & 0777), &cause) ||
           FAIL_WITH(error, cause);
}
