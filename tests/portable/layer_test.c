// The platform layer must behave alike on every system. It works in the current folder.
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/pages.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/threads.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define FOLDER "layer \xc3\xa9\xe8\xb1\xa1"
#define FIRST FOLDER "/first \xc5\x81"
#define SECOND_FILE FOLDER "/second"

static void check(bool holds, const char *condition, int line) {
    if (!holds) {
        printf("line %d: %s (%m)\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

static FILE *open_with(const char *path, const char *text) {
    FILE *file = lock_open(path, LOCK_OR_FAIL, &(Error){""});
    CHECK(file && file_truncate(file, 0) && fputs(text, file) >= 0 && file_sync(file));
    return file;
}

static bool holds(MappedFile map, const char *text) {
    return map.size == strlen(text) && memcmp(map.bytes, text, map.size) == 0;
}

static bool file_holds(const char *path, const char *text) {
    MappedFile map;
    CHECK(pages_map(&map, path));
    bool is_same = holds(map, text);
    pages_unmap(&map);
    return is_same;
}

static void bytes_pass_as_they_are(void) {
    static const char TEXT[] = "a\nb\r\n\x1a!";
    fclose(open_with(FIRST, TEXT));
    CHECK(file_holds(FIRST, TEXT));
    FILE *streams[] = {file_open(FIRST), file_open_bytes(TEXT, strlen(TEXT))};
    for (int i = 0; i < 2; i++) {
        char read[16];
        CHECK(streams[i] && holds((MappedFile){read, fread(read, 1, 16, streams[i])}, TEXT));
        fclose(streams[i]);
    }
    fclose(open_with(FIRST, ""));
    CHECK(file_holds(FIRST, ""));
}

static void offsets_have_64_bits(void) {
    const int64_t far = (INT64_C(1) << 32) + 5;
    FILE *file = open_with(FIRST, "");
    CHECK(file_truncate(file, far) && fputc('!', file) != EOF && fflush(file) == 0);
    CHECK(file_size(file) == far + 1);
    CHECK(file_seek(file, far) && file_offset(file) == far && fgetc(file) == '!');
    FileStatus status;
    CHECK(file_status(FIRST, &status) && status.is_ordinary && status.size == far + 1);
    CHECK(file_truncate(file, 0));
    fclose(file);
}

static void a_lock_keeps_out_writers_only(void) {
    FILE *file = open_with(FIRST, "new");
    CHECK(!lock_open(FIRST, LOCK_OR_FAIL, &(Error){""}) && errno == EWOULDBLOCK);
    CHECK(file_holds(FIRST, "new"));
    fclose(open_with(SECOND_FILE, "old"));
    CHECK(file_rename(FIRST, SECOND_FILE) && !file_exists(FIRST));
    fclose(file);
    CHECK(file_holds(SECOND_FILE, "new"));

    FolderLock lock;
    CHECK(lock_folder(&lock, FOLDER));
    CHECK(!lock_folder(&(FolderLock){0}, FOLDER) && errno == EWOULDBLOCK);
    unlock_folder(&lock);
    CHECK(lock_folder(&lock, FOLDER));
    unlock_folder(&lock);
}

// Windows may refuse to replace a file that is in use, but must then lose neither.
static void a_mapping_outlasts_a_rename_onto_it(void) {
    fclose(open_with(FIRST, "new"));
    fclose(open_with(SECOND_FILE, "old"));
    MappedFile map;
    CHECK(pages_map(&map, SECOND_FILE));
    bool is_replaced = file_rename(FIRST, SECOND_FILE);
    CHECK(holds(map, "old"));
    pages_unmap(&map);
    CHECK((is_replaced || file_rename(FIRST, SECOND_FILE)) && file_holds(SECOND_FILE, "new"));
}

static void failures_have_their_causes(void) {
    CHECK(!file_open(FOLDER "/none") && errno == ENOENT);
    CHECK(!file_open("") && errno == ENOENT);
    CHECK(!folder_list(FOLDER "/none/deeper") && errno == ENOENT);
    CHECK(!folder_list(SECOND_FILE) && errno == ENOTDIR);
    CHECK(!folder_list(SECOND_FILE "/deeper") && errno == ENOTDIR);
    Error error;
    errno = ENOENT;
    error_set(&error, "%zu %lld: %m", (size_t)1, 1LL << 40);
    CHECK(strcmp(error.message, "1 1099511627776: No such file or directory") == 0);
    CHECK(!pages_new(SIZE_MAX / 2));
}

static void a_path_may_be_long(void) {
    TextBuffer path = {0};
    text_add(&path, FOLDER);
    for (int i = 0; i < 4; i++) {
        text_add_format(&path, "/%0100d", i);
        CHECK(folder_make(path.chars) && folder_make(path.chars));
    }
    FolderListing *listing = folder_list(path.chars);
    folder_close(listing);
    text_add(&path, "/\xc3\xa9");
    fclose(open_with(path.chars, "deep"));
    CHECK(listing && file_holds(path.chars, "deep"));
    CHECK(file_is_writable(path.chars) && file_remove(path.chars) && !file_exists(path.chars));
    free(path.chars);
}

static void a_name_is_resolved_and_listed(void) {
    fclose(open_with(FIRST, "real"));
    char real[PATH_SIZE];
    CHECK(file_real_path(FOLDER "/../" FIRST, real) && file_holds(real, "real"));
    CHECK(!strstr(real, "..") && strstr(real, FOLDER));
    int found = 0;
    FolderListing *listing = folder_list(FOLDER);
    for (const char *name; (name = folder_next(listing));) {
        found += strcmp(name, &FIRST[sizeof FOLDER]) == 0;
    }
    folder_close(listing);
    CHECK(found == 1 && disk_available(FOLDER) > 0 && memory_available() > 0);
}

typedef struct SharedCount {
    Mutex lock;
    int count;
} SharedCount;

enum { STEPS = 10000, DEEP_STACK = 4 << 20 };

static void count_up(void *context, int index) {
    SharedCount *shared = context;
    for (int i = 0; i < STEPS; i++) {
        mutex_lock(&shared->lock);
        shared->count += index;
        mutex_unlock(&shared->lock);
    }
}

static void use_deep_stack(void *context) {
    volatile unsigned char bytes[DEEP_STACK];
    bytes[0] = bytes[DEEP_STACK - 1] = 1;
    *(int *)context = bytes[0];
}

static void threads_share_a_count_and_have_deep_stacks(void) {
    SharedCount shared = {NEW_MUTEX};
    threads_run(4, count_up, &shared);
    CHECK(shared.count == (1 + 2 + 3) * STEPS);
    int has_run = 0;
    Thread thread = {use_deep_stack, &has_run};
    CHECK(thread_start(&thread));
    thread_join(&thread);
    CHECK(has_run);
}

// The least of many steps, as the thread may lose its core in any one.
static void the_clock_ticks_finely(void) {
    Microseconds least = NEVER;
    for (int i = 0; i < 100; i++) {
        Microseconds start = clock_now();
        Microseconds step;
        while ((step = clock_now() - start) == 0) {
        }
        least = step < least ? step : least;
    }
    CHECK(least > 0 && least < MILLISECOND);
}

static void utf8_is_told_from_other_text(void) {
    CHECK(is_utf8("") && is_utf8(FIRST) && is_utf8("\xf4\x8f\xbf\xbf\xed\x9f\xbf\xe0\xa0\x80"));
    static const char *const OTHERS[] = {
        "caf\xe9",          "\x80",     "\xc0\xaf", "\xe0\x9f\xbf", "\xed\xa0\x80",
        "\xf4\x90\x80\x80", "\xe2\x80", NULL};
    for (const char *const *text = OTHERS; *text; text++) {
        CHECK(!is_utf8(*text));
    }
}

int main(void) {
    CHECK(folder_make(FOLDER));
    bytes_pass_as_they_are();
    offsets_have_64_bits();
    a_lock_keeps_out_writers_only();
    a_mapping_outlasts_a_rename_onto_it();
    failures_have_their_causes();
    a_path_may_be_long();
    a_name_is_resolved_and_listed();
    threads_share_a_count_and_have_deep_stacks();
    the_clock_ticks_finely();
    utf8_is_told_from_other_text();
    return EXIT_SUCCESS;
}
