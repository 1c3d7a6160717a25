#include "losing/tablebase/file.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "losing/tablebase/value.h"

const SealedKind TABLE_KIND = {"TRMTABLE", 1, "table"};

TablePath table_path(const char *directory, const Ending *ending) {
    TablePath path;
    snprintf(path.text, sizeof path.text, "%s/%s" TABLE_SUFFIX, directory,
             ending_name(ending).text);
    return path;
}

static bool header_fits(const TableHeader *header, size_t size, const Ending *ending) {
    if (size < sizeof *header || header->cell_bytes < 1 || header->cell_bytes > sizeof(Cell) ||
        header->block_count != table_block_count(ending, header->cell_bytes) ||
        size != table_header_size(header->block_count) ||
        memcmp(header->name.text, ending_name(ending).text, sizeof header->name) != 0) {
        return false;
    }
    for (size_t block = 1; block < header->block_count; block++) {
        if (header->blocks[block].end < header->blocks[block - 1].end) {
            return false;
        }
    }
    return true;
}

static bool read_header(TableFile *file, FILE *stream, const Ending *ending, Error *error) {
    // Room for any ending's header lets a misnamed file be told from a corrupt one.
    Ending largest = {MAX_TABLEBASE_MEN, {PAWN}};
    size_t capacity = table_header_size(table_block_count(&largest, sizeof(Cell)));
    file->header = malloc(capacity);
    if (!file->header) {
        return FAIL_MEMORY(error);
    }
    size_t size = 0;
    return sealed_expect_block(stream, &TABLE_KIND, file->header, capacity, &size, error) &&
           (header_fits(file->header, size, ending) ||
            FAIL(error, "this is no table of %s", ending_name(ending).text));
}

static bool map_frames(TableFile *file, FILE *stream, Error *error) {
    struct stat status;
    long start = ftell(stream);
    if (start < 0 || fstat(fileno(stream), &status) != 0) {
        return FAIL(error, "%m");
    }
    file->frames_start = (size_t)start;
    file->size = file->frames_start + file->header->blocks[file->header->block_count - 1].end;
    if ((size_t)status.st_size != file->size) {
        return FAIL(error, "the table is %s",
                    (size_t)status.st_size < file->size ? "cut short" : "corrupt: it is too long");
    }
    void *mapping = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
    file->mapping = mapping == MAP_FAILED ? NULL : mapping;
    return file->mapping || FAIL(error, "%m");
}

bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Error *error) {
    TablePath path = table_path(directory, ending);
    FILE *stream = fopen(path.text, "rbe");
    if (!stream) {
        return errno == ENOENT
                   ? FAIL(error, "%s: the table is missing; \"tremolo tables build\" makes it",
                          path.text)
                   : FAIL_SYSTEM(error, path.text);
    }
    *file = (TableFile){strdup(path.text)};
    bool is_open = (file->path || FAIL_MEMORY(error)) && read_header(file, stream, ending, error) &&
                   map_frames(file, stream, error);
    fclose(stream);
    if (!is_open) {
        table_file_close(file);
    }
    return is_open || FAIL_AT(error, "%s", path.text);
}

void table_file_close(TableFile *file) {
    if (file->mapping) {
        munmap(file->mapping, file->size);
    }
    free(file->header);
    free(file->path);
}

static const uint8_t *checked_frame(const TableFile *file, size_t block, size_t *size,
                                    Error *error) {
    const BlockEntry *entries = file->header->blocks;
    size_t start = block ? entries[block - 1].end : 0;
    const uint8_t *frame = file->mapping + file->frames_start + start;
    *size = entries[block].end - start;
    if (table_frame_checksum(frame, *size) != entries[block].checksum) {
        error_set(error, "%s: the table is corrupt: the checksum of block %zu is wrong", file->path,
                  block);
        return NULL;
    }
    return frame;
}

bool table_check(const char *directory, const Ending *ending, Error *error) {
    TableFile file;
    if (!table_file_open(&file, directory, ending, error)) {
        return false;
    }
    bool is_whole = true;
    for (size_t block = 0, size; is_whole && block < file.header->block_count; block++) {
        is_whole = checked_frame(&file, block, &size, error) != NULL;
    }
    table_file_close(&file);
    return is_whole;
}

bool table_file_read(const TableFile *file, size_t block, TableBlock *bytes, Error *error) {
    size_t size;
    const uint8_t *frame = checked_frame(file, block, &size, error);
    return frame && (block_unpack(frame, size, bytes) ||
                     FAIL(error, "%s: cannot unpack block %zu", file->path, block));
}
