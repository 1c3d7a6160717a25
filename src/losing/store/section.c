#include "losing/store/section.h"

#include <errno.h>
#include <inttypes.h>

#include "base/array.h"

enum {
    ID_DIGITS = 16,
    // A small segment is checked whole when it is opened, and a larger one as it is read.
    SMALL_SEGMENT_BYTES = 1 << 20,
};

StorePath section_path(const char *folder, const char *name) {
    StorePath path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

StorePath section_proof_path(const char *folder, ProofId id) {
    StorePath path;
    snprintf(path.text, sizeof path.text, "%s/%016" PRIx64 ".proof", folder, id);
    return path;
}

static StorePath segment_path(const char *folder, const SegmentFile *file) {
    StorePath path;
    snprintf(path.text, sizeof path.text, "%s/index/%016" PRIx64 "-%016" PRIx64 ".index", folder,
             file->first, file->last);
    return path;
}

StorePath section_segment_path(const Section *section, const SegmentFile *file) {
    return segment_path(section->folder, file);
}

// Reads the number that a file's name begins with. Returns the rest, or "" if there is none.
static const char *read_hex(const char *name, uint64_t *number) {
    *number = strtoull(name, NULL, 16);
    return strspn(name, "0123456789abcdef") == ID_DIGITS ? name + ID_DIGITS : "";
}

bool section_read_proof_name(const char *name, ProofId *id) {
    return strcmp(read_hex(name, id), ".proof") == 0;
}

static bool read_segment_name(const char *name, SegmentFile *file) {
    const char *rest = read_hex(name, &file->first);
    return *rest == '-' && strcmp(read_hex(rest + 1, &file->last), ".index") == 0;
}

uint64_t section_stamp(const char *folder) {
    FolderListing *listing = folder_list(section_path(folder, "index").text);
    uint64_t stamp = 0;
    for (const char *name; (name = folder_next(listing));) {
        SegmentFile file;
        FileStatus status;
        if (read_segment_name(name, &file) &&
            file_status(segment_path(folder, &file).text, &status)) {
            uint64_t facts[] = {status.serial, (uint64_t)status.size, status.changed};
            stamp += XXH3_64bits(facts, sizeof facts);
        }
    }
    folder_close(listing);
    return stamp;
}

// A merged segment comes before its parts.
static int compare_ranges(const void *first, const void *second) {
    const SegmentFile *a = first;
    const SegmentFile *b = second;
    return a->first != b->first ? proof_id_compare(&a->first, &b->first)
                                : proof_id_compare(&b->last, &a->last);
}

static bool list_segments(Section *section, Error *error) {
    StorePath path = section_path(section->folder, "index");
    FolderListing *listing = folder_list(path.text);
    if (!listing) {
        return errno == ENOENT || FAIL_SYSTEM(error, section->folder);
    }
    size_t capacity = 0;
    bool has_room = true;
    for (const char *name; has_room && (name = folder_next(listing));) {
        SegmentFile file = {0};
        has_room = ARRAY_RESERVE(section->files, capacity, (size_t)section->count + 1);
        if (has_room && read_segment_name(name, &file)) {
            section->files[section->count++] = file;
        }
    }
    folder_close(listing);
    if (section->count) {
        qsort(section->files, (size_t)section->count, sizeof *section->files, compare_ranges);
    }
    return has_room || FAIL_MEMORY(error);
}

// A segment that cannot be mapped is not damaged, and must not be mended away.
static bool open_segment(const Section *section, SegmentFile *file, Error *error) {
    StorePath path = section_segment_path(section, file);
    if (!pages_map(&file->map, path.text)) {
        return FAIL_SYSTEM(error, path.text);
    }
    if (!proof_segment_open(&file->segment, file->map.bytes, file->map.size, &(Error){""})) {
        file->segment.is_damaged = true;
    } else if (file->map.size <= SMALL_SEGMENT_BYTES) {
        (void)proof_segment_is_sound(&file->segment);
    }
    return true;
}

static bool has_proof_file(const char *folder) {
    FolderListing *listing = folder_list(folder);
    bool is_found = false;
    for (const char *name; !is_found && (name = folder_next(listing));) {
        is_found = section_read_proof_name(name, &(ProofId){0});
    }
    folder_close(listing);
    return is_found;
}

bool section_open_once(Section *section, const char *folder, bool is_writer, Error *error) {
    *section = (Section){0};
    section->stamp = section_stamp(folder);
    section->folder = strdup(folder);
    if (section->folder ? !list_segments(section, error) : !FAIL_MEMORY(error)) {
        return false;
    }
    int listed = section->count;
    section->count = 0;
    section->has_gap = listed == 0 && has_proof_file(folder);
    for (int i = 0; i < listed; i++) {
        SegmentFile *next = &section->files[section->count];
        if (section->count == 0 || section->files[i].last > next[-1].last) {
            *next = section->files[i];
            section->has_gap |= next->first > section_number_due(section, section->count);
            section->count++;
            if (!open_segment(section, next, error)) {
                return false;
            }
        } else if (is_writer) {
            file_remove(section_segment_path(section, &section->files[i]).text);
        }
    }
    return true;
}

// It tries again if a writer has changed the index meanwhile.
bool section_open(Section *section, const char *folder, Error *error) {
    for (;;) {
        bool is_open = section_open_once(section, folder, false, error);
        if (section->stamp == section_stamp(folder)) {
            return is_open;
        }
        section_close(section);
    }
}

void section_close(Section *section) {
    for (int i = 0; i < section->count; i++) {
        pages_unmap(&section->files[i].map);
    }
    free(section->files);
    free(section->folder);
    memset(section, 0, sizeof *section);
}

bool section_hash_file(const char *path, ProofId *id, uint64_t *size) {
    MappedFile map;
    if (!pages_map(&map, path)) {
        return false;
    }
    *id = proof_id_of(map);
    *size = map.size;
    pages_unmap(&map);
    return true;
}

bool section_has_sound_file(const char *folder, ProofId id) {
    ProofId found;
    return section_hash_file(section_proof_path(folder, id).text, &found, &(uint64_t){0}) &&
           found == id;
}
