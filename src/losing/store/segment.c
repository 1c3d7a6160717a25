#include "losing/store/segment.h"

#include "base/array.h"

enum { ENTRIES_PER_BUCKET = 8 };

#define DROPPED_ROW UINT32_MAX

const SealedKind PROOF_SEGMENT_FILE = {"TRMINDEX", 3, "index of proofs"};

// The one sealed block. The rows, the entries and the buckets follow it.
typedef struct SegmentHeader {
    uint64_t bytes;
    uint64_t rows_checksum;
    uint32_t row_count;
    uint32_t entry_count;
} SegmentHeader;

_Static_assert(sizeof(StoredClaim) == 928 && sizeof(ProofEntry) == 24 &&
                   sizeof(ProofBucket) == 16 && sizeof(SegmentHeader) == 24,
               "the parts of a segment have no padding, and keep each other aligned");

static uint32_t buckets_for(uint32_t entry_count) {
    return entry_count / ENTRIES_PER_BUCKET + 1;
}

uint64_t proof_segment_bytes_for(uint64_t rows, uint64_t entries) {
    return rows * sizeof(StoredClaim) + entries * sizeof(ProofEntry) +
           buckets_for((uint32_t)entries) * sizeof(ProofBucket);
}

static uint32_t bucket_checksum(const ProofEntry *entries, size_t count, uint64_t filter) {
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

bool proof_segment_open(ProofSegment *segment, const void *bytes, size_t size, Error *error) {
    SegmentHeader header;
    size_t offset;
    if (!sealed_read_head(bytes, size, &PROOF_SEGMENT_FILE, &header, sizeof header, &offset,
                          error)) {
        return false;
    }
    if (size - offset != proof_segment_bytes_for(header.row_count, header.entry_count)) {
        return FAIL(error, "the %s is corrupt: its size is wrong", PROOF_SEGMENT_FILE.title);
    }
    const StoredClaim *rows = (const void *)((const char *)bytes + offset);
    const ProofEntry *entries = (const void *)(rows + header.row_count);
    *segment = (ProofSegment){rows,
                              entries,
                              (const void *)(entries + header.entry_count),
                              header.bytes,
                              header.rows_checksum,
                              header.row_count,
                              header.entry_count,
                              buckets_for(header.entry_count)};
    return true;
}

static bool note_soundness(ProofSegment *segment, bool is_sound) {
    if (!is_sound) {
        segment->is_damaged = true;
    }
    return is_sound;
}

static bool read_bucket(ProofSegment *segment, size_t number, const ProofEntry **entries,
                        uint32_t *count) {
    const ProofBucket *bucket = &segment->buckets[number];
    uint32_t begin = number ? bucket[-1].end : 0;
    bool is_sound = begin <= bucket->end && bucket->end <= segment->entry_count &&
                    bucket_checksum(segment->entries + begin, bucket->end - begin,
                                    bucket->filter) == bucket->checksum;
    *entries = segment->entries + (is_sound ? begin : 0);
    *count = is_sound ? bucket->end - begin : 0;
    return note_soundness(segment, is_sound);
}

uint32_t proof_segment_find_bucket(ProofSegment *segment, uint64_t key,
                                   const ProofEntry **entries) {
    uint32_t count = 0;
    if (proof_segment_may_have(segment, key)) {
        read_bucket(segment, key_scale(key, segment->bucket_count), entries, &count);
    }
    return count;
}

bool proof_segment_has_sound_rows(ProofSegment *segment) {
    uint64_t checksum = 0;
    for (uint32_t i = 0; i < segment->row_count; i++) {
        checksum = add_row_to(checksum, &segment->rows[i]);
    }
    return note_soundness(segment, checksum == segment->rows_checksum);
}

bool proof_segment_is_sound(ProofSegment *segment) {
    if (!segment->buckets) {
        return !segment->is_damaged;
    }
    bool is_sound = proof_segment_has_sound_rows(segment);
    for (uint32_t i = 0; is_sound && i < segment->bucket_count; i++) {
        is_sound = read_bucket(segment, i, &(const ProofEntry *){NULL}, &(uint32_t){0});
    }
    return is_sound && !segment->is_damaged;
}

// Writing: a k-way merge, which is done once for the entries and again for their buckets, so that
// neither is held in memory.

typedef struct MergeInput {
    const ProofSegment *segment;
    uint32_t *new_rows; // by old row; or DROPPED_ROW
} MergeInput;

// What is left of a run, which is never nothing.
typedef struct MergeCursor {
    EntryRun run;
    const MergeInput *input;
} MergeCursor;

typedef struct ProofSegmentWriter {
    FILE *file;
    MergeInput *inputs;
    int input_count;
    SegmentHeader header;
    MergeCursor *heap; // with the lowest key on top
    size_t heap_count;
    ProofEntry *pending; // the entries of the bucket under way
    size_t pending_capacity;
} ProofSegmentWriter;

static bool number_rows(ProofSegmentWriter *writer, MergeInput *input, const SegmentMerge *merge) {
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

static void write_rows(const ProofSegmentWriter *writer, const MergeInput *input) {
    for (uint32_t i = 0; i < input->segment->row_count; i++) {
        if (input->new_rows[i] != DROPPED_ROW) {
            fwrite(&input->segment->rows[i], sizeof(StoredClaim), 1, writer->file);
        }
    }
}

static bool comes_before(const MergeCursor *a, const MergeCursor *b) {
    return a->run.entries->key != b->run.entries->key ? a->run.entries->key < b->run.entries->key
                                                      : a->input < b->input;
}

static void sift_down(const ProofSegmentWriter *writer, size_t place) {
    MergeCursor *heap = writer->heap;
    for (size_t child; (child = 2 * place + 1) < writer->heap_count; place = child) {
        child += child + 1 < writer->heap_count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &heap[place])) {
            break;
        }
        MergeCursor lower = heap[child];
        heap[child] = heap[place];
        heap[place] = lower;
    }
}

static void begin_merge(ProofSegmentWriter *writer) {
    writer->heap_count = 0;
    for (const MergeInput *input = writer->inputs; input < writer->inputs + writer->input_count;
         input++) {
        const ProofSegment *segment = input->segment;
        EntryRun whole = {segment->entries, segment->entry_count};
        for (size_t i = 0; i < (segment->runs ? segment->run_count : 1); i++) {
            EntryRun run = segment->runs ? segment->runs[i] : whole;
            writer->heap[writer->heap_count] = (MergeCursor){run, input};
            writer->heap_count += run.count > 0;
        }
    }
    for (size_t place = writer->heap_count / 2; place-- > 0;) {
        sift_down(writer, place);
    }
}

// Takes the entry with the lowest key, unless none is left.
static bool take_entry(ProofSegmentWriter *writer, ProofEntry *entry) {
    while (writer->heap_count > 0) {
        MergeCursor *lowest = writer->heap;
        const MergeInput *input = lowest->input;
        *entry = *lowest->run.entries++;
        if (--lowest->run.count == 0) {
            *lowest = writer->heap[--writer->heap_count];
        }
        sift_down(writer, 0);
        if (entry->row < input->segment->row_count && input->new_rows[entry->row] != DROPPED_ROW) {
            entry->row = input->new_rows[entry->row];
            return true;
        }
    }
    return false;
}

typedef enum MergePass { PASS_ENTRIES, PASS_BUCKETS } MergePass;

static bool write_pass(ProofSegmentWriter *writer, MergePass pass, Error *error) {
    uint32_t bucket_count = buckets_for(writer->header.entry_count);
    uint32_t written = 0;
    ProofEntry entry = {0};
    begin_merge(writer);
    bool has_entry = take_entry(writer, &entry);
    for (uint32_t number = 0; number < bucket_count && !ferror(writer->file); number++) {
        uint64_t filter = 0;
        size_t count = 0;
        for (; has_entry && key_scale(entry.key, bucket_count) == number; count++) {
            if (!ARRAY_RESERVE(writer->pending, writer->pending_capacity, count + 1)) {
                return FAIL_MEMORY(error);
            }
            writer->pending[count] = entry;
            filter |= proof_segment_filter_bits(entry.key);
            has_entry = take_entry(writer, &entry);
        }
        written += (uint32_t)count;
        if (pass == PASS_ENTRIES) {
            fwrite(writer->pending, sizeof entry, count, writer->file);
        } else {
            ProofBucket bucket = {filter, written, bucket_checksum(writer->pending, count, filter)};
            fwrite(&bucket, sizeof bucket, 1, writer->file);
        }
    }
    if (ferror(writer->file)) {
        return FAIL(error, "cannot write the %s: %m", PROOF_SEGMENT_FILE.title);
    }
    return written == writer->header.entry_count ||
           FAIL(error, "the %s is corrupt: its counts are wrong", PROOF_SEGMENT_FILE.title);
}

static bool write_merged(ProofSegmentWriter *writer, const SegmentMerge *merge, Error *error) {
    size_t run_count = 0;
    for (int i = 0; i < merge->part_count; i++) {
        run_count += merge->parts[i]->run_count + 1;
        if (!proof_segment_is_sound(merge->parts[i])) {
            return FAIL(error, "the %s is corrupt: a checksum is wrong", PROOF_SEGMENT_FILE.title);
        }
        writer->inputs[i].segment = merge->parts[i];
        if (!number_rows(writer, &writer->inputs[i], merge)) {
            return FAIL_MEMORY(error);
        }
    }
    writer->heap = calloc(run_count + 1, sizeof *writer->heap);
    if (!writer->heap || !ARRAY_RESERVE(writer->pending, writer->pending_capacity, 1)) {
        return FAIL_MEMORY(error);
    }
    if (!sealed_write_block(writer->file, &PROOF_SEGMENT_FILE, &writer->header,
                            sizeof writer->header, error)) {
        return false;
    }
    for (int i = 0; i < merge->part_count; i++) {
        write_rows(writer, &writer->inputs[i]);
    }
    return write_pass(writer, PASS_ENTRIES, error) && write_pass(writer, PASS_BUCKETS, error);
}

bool proof_segment_write(FILE *file, const void *merge, Error *error) {
    int count = ((const SegmentMerge *)merge)->part_count;
    ProofSegmentWriter writer = {file, calloc((size_t)count, sizeof(MergeInput)), count};
    bool is_written = writer.inputs ? write_merged(&writer, merge, error) : FAIL_MEMORY(error);
    for (int i = 0; writer.inputs && i < count; i++) {
        free(writer.inputs[i].new_rows);
    }
    free(writer.inputs);
    free(writer.heap);
    free(writer.pending);
    return is_written;
}
