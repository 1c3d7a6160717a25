#include "fuzz/blocks.h"

#include <zstd.h>

enum { LARGEST_BLOCK = 1 << 22 };

static const char MARK[] = "\n--\n";

static GPtrArray *blocks_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

GPtrArray *blocks_of_input(Bytes input) {
    GPtrArray *blocks = blocks_new();
    for (const uint8_t *mark;
         input.size && (mark = memmem(input.data, input.size, MARK, strlen(MARK)));) {
        size_t size = (size_t)(mark - input.data);
        g_ptr_array_add(blocks, g_bytes_new(input.data, size));
        input = (Bytes){mark + strlen(MARK), input.size - size - strlen(MARK)};
    }
    g_ptr_array_add(blocks, g_bytes_new(input.data, input.size));
    return blocks;
}

void blocks_seed(const GPtrArray *blocks) {
    g_autoptr(GByteArray) seed = g_byte_array_new();
    for (guint i = 0; i < blocks->len; i++) {
        Bytes block = bytes_of(blocks->pdata[i]);
        g_byte_array_append(seed, (const uint8_t *)MARK, i ? strlen(MARK) : 0);
        g_byte_array_append(seed, block.data, (guint)block.size);
    }
    fuzz_seed((Bytes){seed->data, seed->len});
}

GPtrArray *blocks_of_file(const SealedKind *kind, const char *path) {
    FILE *file = fopen(path, "rbe");
    REQUIRE(file);
    GPtrArray *blocks = blocks_new();
    g_autofree void *block = g_malloc(LARGEST_BLOCK);
    size_t size;
    Error error;
    while (sealed_read_block(file, kind, block, LARGEST_BLOCK, &size, &error) == SEALED_BLOCK) {
        g_ptr_array_add(blocks, g_bytes_new(block, size));
    }
    fclose(file);
    REQUIRE(blocks->len > 0);
    return blocks;
}

GBytes *blocks_seal(const SealedKind *kind, const GPtrArray *blocks) {
    char *data;
    size_t size;
    FILE *file = open_memstream(&data, &size);
    REQUIRE(file);
    for (guint i = 0; i < blocks->len; i++) {
        Bytes block = bytes_of(blocks->pdata[i]);
        const void *start = block.size ? (const void *)block.data : "";
        REQUIRE_SUCCESS(sealed_write_block(file, kind, start, block.size, &error));
    }
    fclose(file);
    return g_bytes_new_take(data, size);
}

void blocks_replace(GPtrArray *blocks, guint index, GBytes *block) {
    g_bytes_unref(blocks->pdata[index]);
    blocks->pdata[index] = block;
}

GBytes *bytes_pack(Bytes plain) {
    size_t room = ZSTD_compressBound(plain.size);
    void *packed = g_malloc(room);
    size_t size = ZSTD_compress(packed, room, plain.data, plain.size, 1);
    REQUIRE(!ZSTD_isError(size));
    return g_bytes_new_take(packed, size);
}

GBytes *bytes_unpack(Bytes packed) {
    void *plain = g_malloc(LARGEST_BLOCK);
    size_t size = ZSTD_decompress(plain, LARGEST_BLOCK, packed.data, packed.size);
    REQUIRE(!ZSTD_isError(size));
    return g_bytes_new_take(plain, size);
}

bool input_is_sealed(const SealedKind *kind, Bytes input) {
    size_t length = strlen(kind->magic);
    return input.size >= length && memcmp(input.data, kind->magic, length) == 0;
}
