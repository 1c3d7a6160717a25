#include "losing/store/segment.h"

#include "base/array.h"

enum { ENTRIES_PER_BUCKET = 8 };

#define DROPPED_ROW UINT32_MAX

const SealedKind SEGMENT_FILE = {"TRMINDEX", 1, "index of proofs"};

// The one sealed block. The rows, the entries and the buckets follow it.
typedef struct SegmentHeader {
    uint64_t bytes;
    uint64_t rows_checksum;
    uint32_t row_count;
    uint32_t entry_count;
} SegmentHeader;

_Static_assert(sizeof(StoredClaim) == 144 && sizeof(SegmentEntry) == 24 &&
                   sizeof(SegmentBucket) == 16 && sizeof(SegmentHeader) == 24,
               "the parts of a segment have no padding, and keep each other aligned");

static uint32_t buckets_for(uint32_t entry_count) {
    return entry_count / ENTRIES_PER_BUCKET + 1;
}

uint64_t segment_bytes_for(uint64_t rows, uint64_t entries) {
    return rows * sizeof(StoredClaim) + entries * sizeof(SegmentEntry) +
           buckets_for((uint32_t)entries) * sizeof(SegmentBucket);
}

static uint32_t bucket_checksum(const SegmentEntry *entries, size_t count, uint64_t filter) {
    return (uint32_t)XXH3_64bits_withSeed(entries, count * sizeof *entries, filter + 1);
}

// Chained, so that it can be computed while rows are left out.
static uint64_t add_row_to(uint64_t checksum, const StoredClaim *row) {
    return XXH3_64bits_withSeed(row, sizeof *row, checksum);
}

int proof_id_compare(const void *first, const void *second) {
    ProofId a = *(const ProofId *)first;
    ProofId b = *(const ProofId *)second;
    return (a > b) - (a < b);
}

bool proof_ids_have(const ProofId *sorted, size_t count, ProofId id) {
    return count && bsearch(&id, sorted, count, sizeof id, proof_id_compare);
}

// Reading.

bool segment_open(Segment *segment, const void *bytes, size_t size, Error *error) {
    SegmentHeader header;
    size_t offset;
    if (!sealed_read_head(bytes, size, &SEGMENT_FILE, &header, sizeof header, &offset, error)) {
        return false;
    }
    if (size - offset != segment_bytes_for(header.row_count, header.entry_count)) {
        return FAIL(error, "the %s is corrupt: its size is wrong", SEGMENT_FILE.title);
    }
    const StoredClaim *rows = (const void *)((const char *)bytes + offset);
    const SegmentEntry *entries = (const void *)(rows + header.row_count);
    *segment = (Segment){rows,
                         entries,
                         (const void *)(entries + header.entry_count),
                         header.row_count,
                         header.entry_count,
                         buckets_for(header.entry_count),
                         header.bytes,
                         header.rows_checksum};
    return true;
}

static bool note_soundness(Segment *segment, bool is_sound) {
    if (!is_sound) {
        segment->is_damaged = true;
    }
    return is_sound;
}

static bool read_bucket(Segment *segment, size_t number, const SegmentEntry **entries,
                        uint32_t *count) {
    const SegmentBucket *bucket = &segment->buckets[number];
    uint32_t begin = number ? bucket[-1].end : 0;
    bool is_sound = begin <= bucket->end && bucket->end <= segment->entry_count &&
                    bucket_checksum(segment->entries + begin, bucket->end - begin,
                                    bucket->filter) == bucket->checksum;
    *entries = segment->entries + (is_sound ? begin : 0);
    *count = is_sound ? bucket->end - begin : 0;
    return note_soundness(segment, is_sound);
}

uint32_t segment_find_bucket(Segment *segment, uint64_t key, const SegmentEntry **entries) {
    uint32_t count = 0;
    if (segment_may_have(segment, key)) {
        read_bucket(segment, key_scale(key, segment->bucket_count), entries, &count);
    }
    return count;
}

bool segment_has_sound_rows(Segment *segment) {
    uint64_t checksum = 0;
    for (uint32_t i = 0; i < segment->row_count; i++) {
        checksum = add_row_to(checksum, &segment->rows[i]);
    }
    return note_soundness(segment, checksum == segment->rows_checksum);
}

bool segment_is_sound(Segment *segment) {
    bool is_sound = !segment->buckets || segment_has_sound_rows(segment);
    for (uint32_t i = 0; is_sound && i < segment->bucket_count; i++) {
        is_sound = read_bucket(segment, i, &(const SegmentEntry *){NULL}, &(uint32_t){0});
    }
    return is_sound && !segment->is_damaged;
}

// Writing: a k-way merge, in which only the buckets are held in memory.

typedef struct MergeInput {
    const Segment *segment;
    uint32_t *new_rows; // by old row; or DROPPED_ROW
    uint32_t next;      // entry
} MergeInput;

typedef struct SegmentWriter {
    FILE *file;
    MergeInput *inputs;
    int input_count;
    SegmentHeader header;
    SegmentBucket *buckets;
    SegmentEntry *pending; // the entries of the bucket under way
    size_t pending_capacity;
} SegmentWriter;

static bool number_rows(SegmentWriter *writer, MergeInput *input, const SegmentMerge *merge) {
    SegmentHeader *header = &writer->header;
    input->new_rows = calloc(input->segment->row_count + 1, sizeof *input->new_rows);
    for (uint32_t i = 0; input->new_rows && i < input->segment->row_count; i++) {
        const StoredClaim *row = &input->segment->rows[i];
        bool is_dropped = proof_ids_have(merge->dropped, merge->dropped_count, row->id);
        input->new_rows[i] = is_dropped ? DROPPED_ROW : header->row_count++;
        if (!is_dropped) {
            header->bytes += row->bytes;
            header->entry_count += row->entry_count;
            header->rows_checksum = add_row_to(header->rows_checksum, row);
        }
    }
    return input->new_rows != NULL;
}

static void write_rows(const SegmentWriter *writer, const MergeInput *input) {
    for (uint32_t i = 0; i < input->segment->row_count; i++) {
        if (input->new_rows[i] != DROPPED_ROW) {
            fwrite(&input->segment->rows[i], sizeof(StoredClaim), 1, writer->file);
        }
    }
}

// Takes the entry with the lowest key, unless none is left.
static bool take_entry(const SegmentWriter *writer, SegmentEntry *entry) {
    for (;;) {
        MergeInput *lowest = NULL;
        for (MergeInput *input = writer->inputs; input < writer->inputs + writer->input_count;
             input++) {
            if (input->next < input->segment->entry_count &&
                (!lowest || input->segment->entries[input->next].key < entry->key)) {
                lowest = input;
                *entry = input->segment->entries[input->next];
            }
        }
        if (!lowest) {
            return false;
        }
        lowest->next++;
        if (entry->row < lowest->segment->row_count &&
            lowest->new_rows[entry->row] != DROPPED_ROW) {
            entry->row = lowest->new_rows[entry->row];
            return true;
        }
    }
}

static bool write_entries(SegmentWriter *writer, Error *error) {
    uint32_t bucket_count = buckets_for(writer->header.entry_count);
    uint32_t written = 0;
    SegmentEntry entry = {0};
    bool has_entry = take_entry(writer, &entry);
    for (uint32_t number = 0; number < bucket_count; number++) {
        uint64_t filter = 0;
        size_t count = 0;
        for (; has_entry && key_scale(entry.key, bucket_count) == number; count++) {
            if (!ARRAY_RESERVE(writer->pending, writer->pending_capacity, count + 1)) {
                return FAIL_MEMORY(error);
            }
            writer->pending[count] = entry;
            filter |= segment_filter_bits(entry.key);
            has_entry = take_entry(writer, &entry);
        }
        written += (uint32_t)fwrite(writer->pending, sizeof entry, count, writer->file);
        writer->buckets[number] =
            (SegmentBucket){filter, written, bucket_checksum(writer->pending, count, filter)};
    }
    fwrite(writer->buckets, sizeof *writer->buckets, bucket_count, writer->file);
    if (ferror(writer->file)) {
        return FAIL(error, "cannot write the %s: %m", SEGMENT_FILE.title);
    }
    return written == writer->header.entry_count ||
           FAIL(error, "the %s is corrupt: its counts are wrong", SEGMENT_FILE.title);
}

static bool write_merged(SegmentWriter *writer, const SegmentMerge *merge, Error *error) {
    for (int i = 0; i < merge->part_count; i++) {
        if (!segment_is_sound(merge->parts[i])) {
            return FAIL(error, "the %s is corrupt: a checksum is wrong", SEGMENT_FILE.title);
        }
        writer->inputs[i].segment = merge->parts[i];
        if (!number_rows(writer, &writer->inputs[i], merge)) {
            return FAIL_MEMORY(error);
        }
    }
    writer->buckets = calloc(buckets_for(writer->header.entry_count), sizeof *writer->buckets);
    if (!writer->buckets || !ARRAY_RESERVE(writer->pending, writer->pending_capacity, 1)) {
        return FAIL_MEMORY(error);
    }
    if (!sealed_write_block(writer->file, &SEGMENT_FILE, &writer->header, sizeof writer->header,
                            error)) {
        return false;
    }
    for (int i = 0; i < merge->part_count; i++) {
        write_rows(writer, &writer->inputs[i]);
    }
    return write_entries(writer, error);
}

bool segment_write(FILE *file, const void *merge, Error *error) {
    int count = ((const SegmentMerge *)merge)->part_count;
    SegmentWriter writer = {file, calloc((size_t)count, sizeof(MergeInput)), count};
    bool is_written = writer.inputs ? write_merged(&writer, merge, error) : FAIL_MEMORY(error);
    for (int i = 0; writer.inputs && i < count; i++) {
        free(writer.inputs[i].new_rows);
    }
    free(writer.inputs);
    free(writer.buckets);
    free(writer.pending);
    return is_written;
}
