#include "losing/store/section_writer.h"

#include <errno.h>

#include "base/array.h"
#include "base/lock.h"
#include "losing/proof/file.h"
#include "losing/store/indexer.h"

enum {
    // A segment is merged with the newer ones until it is this many times as large as they are.
    MERGE_RATIO = 4,
    LEAST_SEGMENT_BYTES = 64 << 10,
    MAX_MERGED_ENTRIES = 1 << 28,
    // Eviction frees this share of the limit too, so that it is seldom needed.
    SLACK_DIVISOR = 10,
};

typedef struct SectionWriter {
    const char *folder;
    FILE *lock;
    Section section; // opened again after every change
} SectionWriter;

typedef struct IdList {
    ProofId *ids;
    size_t count;
    size_t capacity;
} IdList;

static bool id_list_add(IdList *list, ProofId id, Error *error) {
    if (!ARRAY_RESERVE(list->ids, list->capacity, list->count + 1)) {
        return FAIL_MEMORY(error);
    }
    list->ids[list->count++] = id;
    return true;
}

static void id_list_sort(const IdList *list) {
    if (list->count) {
        qsort(list->ids, list->count, sizeof *list->ids, proof_id_compare);
    }
}

static bool make_folders(StorePath path, Error *error) {
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!folder_make(path.text)) {
            return FAIL_SYSTEM(error, path.text);
        }
        *slash = '/';
    }
    return true;
}

static bool reopen(SectionWriter *writer, Error *error) {
    section_close(&writer->section);
    return section_open_once(&writer->section, writer->folder, true, error);
}

// writer_end must follow, also after a failure.
static bool writer_begin(SectionWriter *writer, const char *folder, Error *error) {
    StorePath path = section_path(folder, "index/lock");
    *writer = (SectionWriter){folder};
    if (!make_folders(path, error)) {
        return false;
    }
    writer->lock = lock_open(path.text, LOCK_OR_WAIT, error);
    if (!writer->lock) {
        return FAIL_AT(error, "%s", path.text);
    }
    // After a power cut these may hold anything, and sealed_replace would not write over them.
    file_remove(section_path(folder, "draft.part").text);
    file_remove(section_path(folder, "index/draft.part").text);
    return reopen(writer, error);
}

static void writer_end(SectionWriter *writer) {
    section_close(&writer->section);
    if (writer->lock) {
        fclose(writer->lock);
    }
}

// Through a draft of one name, so that crashes leave no more than one behind.
static bool write_segment(const SectionWriter *writer, const SegmentFile *range,
                          const SegmentMerge *merge, Error *error) {
    StorePath draft = section_path(writer->folder, "index/draft");
    StorePath path = section_segment_path(&writer->section, range);
    return sealed_replace(draft.text, &PROOF_SEGMENT_FILE, proof_segment_write, merge, error) &&
           (file_rename(draft.text, path.text) || FAIL_SYSTEM(error, path.text));
}

static bool write_empty_segment(const SectionWriter *writer, SegmentFile range, Error *error) {
    return write_segment(writer, &range, &(SegmentMerge){(ProofSegment *[]){&range.segment}, 1},
                         error);
}

static bool lists_any(const ProofSegment *segment, const IdList *list) {
    for (uint32_t i = 0; i < segment->row_count; i++) {
        if (proof_ids_have(list->ids, list->count, segment->rows[i].id)) {
            return true;
        }
    }
    return false;
}

// The list must be sorted.
static bool drop_from_index(SectionWriter *writer, const IdList *list, Error *error) {
    for (int i = 0; i < writer->section.count; i++) {
        SegmentFile *file = &writer->section.files[i];
        SegmentMerge merge = {(ProofSegment *[]){&file->segment}, 1, list->ids, list->count};
        if (lists_any(&file->segment, list) && !write_segment(writer, file, &merge, error)) {
            return false;
        }
    }
    return reopen(writer, error);
}

static bool drop_proofs(SectionWriter *writer, const IdList *list, Error *error) {
    bool is_done = drop_from_index(writer, list, error);
    for (size_t i = 0; is_done && i < list->count; i++) {
        file_remove(section_proof_path(writer->folder, list->ids[i]).text);
    }
    return is_done;
}

// A copy of each proof's first row. The caller frees them, also after a failure.
static bool list_proofs(Section *section, StoredClaim **proofs, size_t *count, Error *error) {
    size_t capacity = 0;
    for (int i = 0; i < section->count; i++) {
        ProofSegment *segment = &section->files[i].segment;
        uint32_t row_count = proof_segment_has_sound_rows(segment) ? segment->row_count : 0;
        for (uint32_t row = 0; row < row_count; row++) {
            if (!ARRAY_RESERVE(*proofs, capacity, *count + 1)) {
                return FAIL_MEMORY(error);
            }
            (*proofs)[*count] = segment->rows[row];
            *count += segment->rows[row].bytes > 0;
        }
    }
    return true;
}

static int compare_costs(const void *first, const void *second) {
    return proof_id_compare(&((const StoredClaim *)first)->cost,
                            &((const StoredClaim *)second)->cost);
}

static bool make_room(SectionWriter *writer, uint64_t needed, uint64_t max_bytes, Error *error) {
    uint64_t total = needed;
    for (int i = 0; i < writer->section.count; i++) {
        total += writer->section.files[i].segment.bytes;
    }
    if (max_bytes == 0 || total <= max_bytes) {
        return true;
    }
    if (needed > max_bytes) {
        return FAIL(error, "the proof is larger than all the room for visitors' proofs");
    }
    StoredClaim *proofs = NULL;
    size_t count = 0;
    IdList evicted = {0};
    bool is_done = list_proofs(&writer->section, &proofs, &count, error);
    if (count) {
        qsort(proofs, count, sizeof *proofs, compare_costs);
    }
    // No large proof goes for the sake of the slack alone.
    for (size_t i = 0; is_done && i < count && total > max_bytes - max_bytes / SLACK_DIVISOR; i++) {
        if (total <= max_bytes && proofs[i].bytes > max_bytes / SLACK_DIVISOR) {
            break;
        }
        total -= proofs[i].bytes;
        is_done = id_list_add(&evicted, proofs[i].id, error);
    }
    id_list_sort(&evicted);
    is_done = is_done && drop_proofs(writer, &evicted, error);
    free(evicted.ids);
    free(proofs);
    return is_done;
}

// The newest segments are merged with the new one, which keeps their number logarithmic. No merge
// hides a gap.
static int first_to_merge(Section *section, const ProofSegment *added) {
    uint64_t rows = added->row_count;
    uint64_t entries = added->entry_count;
    int first = section->count;
    for (; first > 0; first--) {
        SegmentFile *older = &section->files[first - 1];
        uint64_t bytes = proof_segment_bytes_for(rows, entries);
        rows += older->segment.row_count;
        entries += older->segment.entry_count;
        bool is_before_gap = first < section->count && older[1].first > older->last + 1;
        if (is_before_gap || older->map.size > MERGE_RATIO * bytes + LEAST_SEGMENT_BYTES ||
            entries > MAX_MERGED_ENTRIES || rows > MAX_SEGMENT_ROWS ||
            !proof_segment_is_sound(&older->segment)) {
            break;
        }
    }
    return first;
}

static bool append_segment(SectionWriter *writer, ProofSegment *added, Error *error) {
    Section *section = &writer->section;
    int first = first_to_merge(section, added);
    int count = section->count - first + 1;
    ProofSegment **parts = calloc((size_t)count, sizeof(ProofSegment *));
    if (!parts) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        parts[i] = i + 1 < count ? &section->files[first + i].segment : added;
    }
    // Without a segment the index is being made again, and the gap at 1 stays until it is whole.
    uint64_t number = section->count ? section_number_due(section, section->count) : 2;
    SegmentFile range = {count > 1 ? section->files[first].first : number, number};
    bool is_written = write_segment(writer, &range, &(SegmentMerge){parts, count}, error);
    free(parts);
    return is_written && reopen(writer, error);
}

static bool index_file(SectionWriter *writer, const Proof *proof, ProofId id, uint64_t file_bytes,
                       uint64_t max_bytes, Error *error) {
    ProofSegment added;
    bool is_done = index_proof(&added, proof, id, file_bytes, error) &&
                   make_room(writer, added.bytes, max_bytes, error) &&
                   append_segment(writer, &added, error);
    indexed_proof_free(&added);
    return is_done;
}

// Reading every row is slow, so without a file it is done only where the root may have an entry.
static bool is_listed(const Section *section, const Proof *proof, ProofId id, bool has_file) {
    LosingBoard root = proof_index_board(&proof->index, 0);
    for (int i = 0; i < section->count; i++) {
        const ProofSegment *segment = &section->files[i].segment;
        if ((has_file || proof_segment_may_have(segment, losing_key(&root))) &&
            lists_any(segment, &(IdList){&id, 1})) {
            return true;
        }
    }
    return false;
}

// A segment comes before the first proof, or readers would take the index for lost.
static bool begin_index(SectionWriter *writer, Error *error) {
    return writer->section.count || writer->section.has_gap ||
           (write_empty_segment(writer, (SegmentFile){1, 1}, error) && reopen(writer, error));
}

static bool add_proof(SectionWriter *writer, const Proof *proof, uint64_t max_bytes, bool *is_new,
                      Error *error) {
    StorePath draft = section_path(writer->folder, "draft");
    ProofId id;
    uint64_t size;
    if (!proof_save_for_store(draft.text, proof, error) ||
        !(section_hash_file(draft.text, &id, &size) || FAIL_SYSTEM(error, draft.text))) {
        return false;
    }
    StorePath path = section_proof_path(writer->folder, id);
    bool has_file = file_exists(path.text);
    bool is_indexed = is_listed(&writer->section, proof, id, has_file);
    *is_new = !has_file || !is_indexed;
    if (!file_rename(draft.text, path.text)) {
        return FAIL_SYSTEM(error, path.text);
    }
    if (!is_indexed && !index_file(writer, proof, id, size, max_bytes, error)) {
        if (!has_file) {
            file_remove(path.text);
        }
        return false;
    }
    return true;
}

bool section_add(const char *folder, const Proof *proof, uint64_t max_bytes, bool *is_new,
                 Error *error) {
    SectionWriter writer;
    bool is_done = writer_begin(&writer, folder, error) && begin_index(&writer, error) &&
                   add_proof(&writer, proof, max_bytes, is_new, error);
    writer_end(&writer);
    return is_done;
}

bool section_remove(const char *folder, const ProofId *ids, size_t count, Error *error) {
    SectionWriter writer;
    bool is_done = writer_begin(&writer, folder, error) &&
                   drop_proofs(&writer, &(IdList){(ProofId *)ids, count}, error);
    writer_end(&writer);
    return is_done;
}

// Mending.

static void tell(DamageReporter *report, StorePath path, const char *fault) {
    Error message;
    error_set(&message, "%s: %s", path.text, fault);
    report(message.message);
}

static bool drop_damaged_segments(SectionWriter *writer, DamageReporter *report, Error *error) {
    for (int i = 0; i < writer->section.count; i++) {
        SegmentFile *file = &writer->section.files[i];
        StorePath path = section_segment_path(&writer->section, file);
        if (!proof_segment_is_sound(&file->segment)) {
            tell(report, path, "this damaged index is made again from the proofs");
            if (!file_remove(path.text)) {
                return FAIL_SYSTEM(error, path.text);
            }
        }
    }
    return reopen(writer, error);
}

static void set_aside(const char *folder, ProofId id, DamageReporter *report) {
    StorePath path = section_proof_path(folder, id);
    char aside[sizeof path.text + sizeof ".damaged"];
    snprintf(aside, sizeof aside, "%s.damaged", path.text);
    tell(report, path,
         file_rename(path.text, aside) ? "the proof is damaged, and is set aside as *.damaged"
                                       : "the proof is missing");
}

// Whether the file is missing or has changed. One that only cannot be read now may well be whole.
static bool is_lost(const char *folder, ProofId id, uint64_t *size) {
    ProofId found;
    return section_hash_file(section_proof_path(folder, id).text, &found, size) ? found != id
                                                                                : errno == ENOENT;
}

// Leaves the sound proofs in `listed`, sorted.
static bool drop_damaged_proofs(SectionWriter *writer, IdList *listed, DamageReporter *report,
                                Error *error) {
    StoredClaim *proofs = NULL;
    size_t count = 0;
    IdList damaged = {0};
    bool is_done = list_proofs(&writer->section, &proofs, &count, error);
    for (size_t i = 0; is_done && i < count; i++) {
        ProofId id = proofs[i].id;
        is_done =
            id_list_add(is_lost(writer->folder, id, &(uint64_t){0}) ? &damaged : listed, id, error);
    }
    id_list_sort(listed);
    id_list_sort(&damaged);
    is_done = is_done && drop_from_index(writer, &damaged, error);
    for (size_t i = 0; is_done && i < damaged.count; i++) {
        set_aside(writer->folder, damaged.ids[i], report);
    }
    free(damaged.ids);
    free(proofs);
    return is_done;
}

// A whole file that fails the checker stays where it is: it may only lack its tables.
static bool take_up(SectionWriter *writer, ProofId id, Tablebase *tablebase, DamageReporter *report,
                    Error *error) {
    StorePath path = section_proof_path(writer->folder, id);
    uint64_t size = 0;
    if (is_lost(writer->folder, id, &size)) {
        set_aside(writer->folder, id, report);
        return true;
    }
    Error fault;
    Proof *proof = proof_load(path.text, tablebase, &fault);
    if (!proof) {
        report(fault.message);
    }
    bool is_done = !proof || index_file(writer, proof, id, size, 0, error);
    proof_free(proof);
    return is_done;
}

static bool take_up_unlisted(SectionWriter *writer, const IdList *listed, Tablebase *tablebase,
                             DamageReporter *report, Error *error) {
    FolderListing *listing = folder_list(writer->folder);
    if (!listing) {
        return FAIL_SYSTEM(error, writer->folder);
    }
    bool is_done = true;
    for (const char *name; is_done && (name = folder_next(listing));) {
        ProofId id;
        if (section_read_proof_name(name, &id) && !proof_ids_have(listed->ids, listed->count, id)) {
            is_done = take_up(writer, id, tablebase, report, error);
        }
    }
    folder_close(listing);
    return is_done;
}

static bool close_gaps(const SectionWriter *writer, Error *error) {
    const Section *section = &writer->section;
    bool is_done = section->count || !section->has_gap ||
                   write_empty_segment(writer, (SegmentFile){1, 1}, error);
    for (int i = 0; is_done && i < section->count; i++) {
        uint64_t due = section_number_due(section, i);
        is_done =
            section->files[i].first <= due ||
            write_empty_segment(writer, (SegmentFile){due, section->files[i].first - 1}, error);
    }
    return is_done;
}

// For a section that cannot be mended, as on a full or read-only disk.
static void name_damage(const char *folder, DamageReporter *report) {
    Section section;
    StoredClaim *proofs = NULL;
    size_t count = 0;
    if (section_open(&section, folder, &(Error){""})) {
        (void)list_proofs(&section, &proofs, &count, &(Error){""});
    }
    for (int i = 0; i < section.count; i++) {
        if (!proof_segment_is_sound(&section.files[i].segment)) {
            tell(report, section_segment_path(&section, &section.files[i]), "the index is damaged");
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (is_lost(folder, proofs[i].id, &(uint64_t){0})) {
            tell(report, section_proof_path(folder, proofs[i].id),
                 "the proof is damaged or missing");
        }
    }
    free(proofs);
    section_close(&section);
}

bool section_mend(const char *folder, Tablebase *tablebase, DamageReporter *report, Error *error) {
    if (!file_exists(folder)) {
        return true;
    }
    SectionWriter writer;
    IdList listed = {0};
    bool is_done =
        writer_begin(&writer, folder, error) && drop_damaged_segments(&writer, report, error) &&
        drop_damaged_proofs(&writer, &listed, report, error) &&
        take_up_unlisted(&writer, &listed, tablebase, report, error) && close_gaps(&writer, error);
    free(listed.ids);
    writer_end(&writer);
    if (!is_done) {
        name_damage(folder, report);
    }
    return is_done;
}
