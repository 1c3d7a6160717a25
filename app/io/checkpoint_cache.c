#include "io/checkpoint_cache.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "io/files.h"
#include "losing/solver/checkpoint.h"

#define CACHE_BYTES (INT64_C(4) << 30)
#define SUFFIX ".checkpoint"

typedef struct CachedFile {
    char *path;
    int64_t bytes;
    int64_t rank; // the highest comes first
} CachedFile;

static char *cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "tremolo", NULL);
}

static void clear_file(void *file) {
    g_free(((CachedFile *)file)->path);
}

static int compare_ranks(const void *a, const void *b) {
    int64_t first = ((const CachedFile *)a)->rank;
    int64_t second = ((const CachedFile *)b)->rank;
    return (first < second) - (first > second);
}

// The files whose names match, ranked by when they were saved.
static GArray *list_files(const char *pattern) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(CachedFile));
    g_array_set_clear_func(files, clear_file);
    g_autofree char *folder = cache_folder();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (g_pattern_match_simple(pattern, name) && stat(path, &status) == 0) {
            CachedFile file = {g_steal_pointer(&path), status.st_size, status.st_mtime};
            g_array_append_val(files, file);
        }
    }
    return files;
}

GStrv checkpoint_cache_find(const History *history, int table_men) {
    g_autofree char *pattern =
        g_strdup_printf("%016" PRIx64 "-*" SUFFIX, position_key(&history->position));
    g_autoptr(GArray) files = list_files(pattern);
    ProofClaim claim = claim_of(history);
    for (guint i = 0; i < files->len; i++) {
        CachedFile *file = &g_array_index(files, CachedFile, i);
        file->rank = (int64_t)checkpoint_nodes(file->path, &claim, table_men);
    }
    g_array_sort(files, compare_ranks);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < files->len && g_array_index(files, CachedFile, i).rank > 0; i++) {
        g_strv_builder_add(paths, g_array_index(files, CachedFile, i).path);
    }
    return g_strv_builder_end(paths);
}

char *checkpoint_cache_path(const History *history, int number) {
    g_autofree char *folder = cache_folder();
    g_mkdir_with_parents(folder, 0700);
    return g_strdup_printf("%s/%016" PRIx64 "-%d" SUFFIX, folder, position_key(&history->position),
                           number);
}

// The pattern also takes in the drafts and the locks that killed searches have left.
void checkpoint_cache_trim(void) {
    g_autoptr(GArray) files = list_files("*-*" SUFFIX "*");
    g_array_sort(files, compare_ranks);
    int64_t bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const CachedFile *file = &g_array_index(files, CachedFile, i);
        bytes += file->bytes;
        const char *end = g_strrstr(file->path, SUFFIX) + strlen(SUFFIX);
        g_autofree char *checkpoint = g_strndup(file->path, (size_t)(end - file->path));
        FileLock lock;
        if (bytes > CACHE_BYTES && file_lock(&lock, checkpoint, &(Error){""})) {
            bytes -= remove(file->path) == 0 ? file->bytes : 0;
            file_unlock(&lock);
        }
    }
}
