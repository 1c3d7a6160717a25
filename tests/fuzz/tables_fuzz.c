// An input is the header of one table, and then its blocks. The target appends the list of blocks
// to the header, unless that is longer than its fixed part. It is tried as each metric's file.
#include "base/pages.h"
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/job.h"

static Ending ending;
static GBytes *good_files[METRIC_COUNT];

static void seed_with_table(Metric metric) {
    good_files[metric] = fuzz_load(table_path(fuzz_folder(), &ending, metric).text);
    fuzz_seed(bytes_of(good_files[metric]));
    TableFile file;
    REQUIRE_SUCCESS(table_file_open(&file, fuzz_folder(), &ending, metric, &error));
    g_autoptr(GPtrArray) blocks =
        blocks_of_input((Bytes){(const uint8_t *)file.header, sizeof(TableHeader)});
    Bytes frame = {(const uint8_t *)file.map.bytes + file.frames_start,
                   file.map.size - file.frames_start};
    g_ptr_array_add(blocks, bytes_unpack(frame));
    blocks_seed(blocks);
    table_file_close(&file);
}

void fuzz_prepare(void) {
    build_small_tables();
    REQUIRE_SUCCESS(ending_read("KvP", &ending, &error));
    seed_with_table(METRIC_DTZ);
    seed_with_table(METRIC_DTW);
}

static void append(GByteArray *array, Bytes bytes) {
    g_byte_array_append(array, bytes.data, (guint)bytes.size);
}

static GBytes *file_of_input(Bytes input, Metric metric) {
    if (input_is_sealed(&TABLE_KINDS[metric], input)) {
        return g_bytes_new(input.data, input.size);
    }
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    g_autoptr(GByteArray) frames = g_byte_array_new();
    GByteArray *header = g_bytes_unref_to_array(g_bytes_ref(blocks->pdata[0]));
    bool has_list = header->len > sizeof(TableHeader);
    for (guint i = 1; i < blocks->len; i++) {
        g_autoptr(GBytes) packed = bytes_pack(bytes_of(blocks->pdata[i]));
        Bytes frame = bytes_of(packed);
        append(frames, frame);
        BlockRecord entry = {frames->len, table_frame_checksum(frame.data, frame.size)};
        append(header, (Bytes){(const uint8_t *)&entry, has_list ? 0 : sizeof entry});
    }
    g_ptr_array_set_size(blocks, 1);
    blocks_replace(blocks, 0, g_byte_array_free_to_bytes(header));
    GByteArray *file = g_bytes_unref_to_array(blocks_seal(&TABLE_KINDS[metric], blocks));
    append(file, (Bytes){frames->data, frames->len});
    return g_byte_array_free_to_bytes(file);
}

static bool probe_some(Tablebase *tables, Error *error) {
    enum { ROW_STEP = 5 };
    bool is_read = true;
    for (size_t group = 0; is_read && group < index_groups(&ending); group += ROW_STEP) {
        size_t index = group * 64 + (size_t)bb_first(index_used_positions(&ending, group));
        LosingBoard board = index_board(&ending, (Color)(group % 2), index);
        TablebaseMoves ranked;
        is_read = tablebase_rank_moves(tables, &board, &ranked, error);
    }
    return is_read;
}

// As the generator reads a table.
static bool unpack(Metric metric, Error *error) {
    GroupBytes *entries = table_unpack(fuzz_folder(), &ending, metric, BLACK, error);
    pages_free(entries, index_groups(&ending) * sizeof *entries);
    return entries != NULL;
}

static void put_file(Metric metric, GBytes *file) {
    g_autofree char *name = g_path_get_basename(table_path(fuzz_folder(), &ending, metric).text);
    g_free(fuzz_file(name, bytes_of(file)));
}

static bool read_as(Bytes input, Metric metric) {
    g_autoptr(GBytes) file = file_of_input(input, metric);
    put_file(metric, file);
    Error error = {""};
    Tablebase *tables = tablebase_open(fuzz_folder(), 1, &error);
    REQUIRE(tables);
    TablebaseJob job = {fuzz_folder(), 0, &ending, 1, .threads = 1, .stop = endless_stop()};
    bool is_right = probe_some(tables, &error) && unpack(metric, &error) &&
                    tablebase_verify(&job, &(TablebaseProgress){0}, &error);
    tablebase_close(tables);
    put_file(metric, good_files[metric]);
    return fuzz_verdict(is_right, &error);
}

// No table is right in both metrics: the pawn's moves count differently.
bool fuzz_read(Bytes input) {
    return read_as(input, METRIC_DTZ) != read_as(input, METRIC_DTW);
}
