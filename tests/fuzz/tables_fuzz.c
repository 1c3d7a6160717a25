// An input is the header of one table, and then its blocks. The target appends the list of blocks
// to the header, unless that is longer than its fixed part.
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/job.h"

static Ending ending;

void fuzz_prepare(void) {
    build_small_tables();
    REQUIRE_SUCCESS(ending_read("KvP", &ending, &error));
    g_autoptr(GBytes) whole = fuzz_load(table_path(fuzz_folder(), &ending, METRIC_DTZ).text);
    fuzz_seed(bytes_of(whole));
    TableFile file;
    REQUIRE_SUCCESS(table_file_open(&file, fuzz_folder(), &ending, METRIC_DTZ, &error));
    g_autoptr(GPtrArray) blocks =
        blocks_of_input((Bytes){(const uint8_t *)file.header, sizeof(TableHeader)});
    Bytes frame = {file.mapping + file.frames_start, file.size - file.frames_start};
    g_ptr_array_add(blocks, bytes_unpack(frame));
    blocks_seed(blocks);
    table_file_close(&file);
}

static void append(GByteArray *array, Bytes bytes) {
    g_byte_array_append(array, bytes.data, (guint)bytes.size);
}

static GBytes *file_of_input(Bytes input) {
    if (input_is_sealed(&TABLE_KINDS[METRIC_DTZ], input)) {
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
    GByteArray *file = g_bytes_unref_to_array(blocks_seal(&TABLE_KINDS[METRIC_DTZ], blocks));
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

bool fuzz_read(Bytes input) {
    g_autoptr(GBytes) file = file_of_input(input);
    g_autofree char *name = g_strconcat(ending_name(&ending).text, DTZ_SUFFIX, NULL);
    g_free(fuzz_file(name, bytes_of(file)));
    Error error = {""};
    Tablebase *tables = tablebase_open(fuzz_folder(), 1, &error);
    REQUIRE(tables);
    TablebaseJob job = {fuzz_folder(), 0, &ending, 1, .threads = 1, .stop = endless_stop()};
    bool is_right =
        probe_some(tables, &error) && tablebase_verify(&job, &(TablebaseProgress){0}, &error);
    tablebase_close(tables);
    return fuzz_verdict(is_right, &error);
}
