#include "fuzz/fuzz.h"

#include <ftw.h>
#include <stdio.h>

void fuzz_seed_texts(const char *const *texts) {
    for (; *texts; texts++) {
        fuzz_seed((Bytes){(const uint8_t *)*texts, strlen(*texts)});
    }
}

void fuzz_fail(const char *file, int line, const char *cause) {
    fprintf(stderr, "%s:%d: %s\n", file, line, cause);
    abort();
}

bool fuzz_verdict(bool is_accepted, const Error *error) {
    REQUIRE(is_accepted || error->message[0]);
    return is_accepted;
}

char *fuzz_text(Bytes input) {
    return input.size ? strndup((const char *)input.data, input.size) : strdup("");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void) {
    enum { OPEN_FOLDERS = 4 };
    nftw(fuzz_folder(), remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void) {
    static char *folder;
    if (!folder) {
        folder = g_dir_make_tmp("tremolo-fuzz-XXXXXX", NULL);
        REQUIRE(folder && atexit(remove_folder) == 0);
    }
    return folder;
}

// Some file systems flush a file that is overwritten, so the old one is removed.
char *fuzz_file(const char *name, Bytes contents) {
    char *path = g_build_filename(fuzz_folder(), name, NULL);
    remove(path);
    REQUIRE(g_file_set_contents_full(path, (const char *)contents.data, (gssize)contents.size,
                                     G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

GBytes *fuzz_load(const char *path) {
    char *data;
    size_t size;
    REQUIRE(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}
