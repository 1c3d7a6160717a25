#include "io/folders.h"

#include "base/process.h"
#include "base/text.h"

char *folder_or_usual(const char *given, const char *name) {
    if (given) {
        return strdup(given);
    }
    char data[PATH_SIZE];
    process_data_folder(data);
    bool has_slash = *data && data[strlen(data) - 1] == '/';
    TextBuffer path = {0};
    text_add_format(&path, "%s%stremolo/%s", data, has_slash ? "" : "/", name);
    return path.chars;
}
