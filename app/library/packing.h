// The numbers and text in the library's blobs. Numbers are little-endian, or varints (LEB128). A
// blob ends with a checksum of four bytes.
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

enum { CHECKSUM_SIZE = 4 };

static inline void pack_number(GString *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++) {
        g_string_append_c(out, (char)(number >> 8 * i));
    }
}

static inline void pack_varint(GString *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        g_string_append_c(out, (char)(number | 0x80));
    }
    g_string_append_c(out, (char)number);
}

// With its NUL.
static inline void pack_text(GString *out, const char *text) {
    g_string_append_len(out, text, (gssize)strlen(text) + 1);
}

// Ends the blob that began at `start`.
static inline void pack_checksum(GString *out, size_t start) {
    pack_number(out, XXH3_64bits(out->str + start, out->len - start), CHECKSUM_SIZE);
}

static inline uint64_t number_at(const uint8_t *bytes, int size) {
    uint64_t number = 0;
    memcpy(&number, bytes, (size_t)size);
    return GUINT64_FROM_LE(number);
}

// What is left of a blob. Reading past its end gives zeros, and marks it as damaged.
typedef struct Unpacker {
    const uint8_t *next;
    size_t left;
    bool is_damaged;
} Unpacker;

// A blob without its checksum, which is checked.
static inline Unpacker unpacker_of(const void *blob, size_t size) {
    const uint8_t *bytes = blob;
    size_t left = size - CHECKSUM_SIZE;
    bool is_whole = size >= CHECKSUM_SIZE &&
                    (uint32_t)XXH3_64bits(bytes, left) == number_at(bytes + left, CHECKSUM_SIZE);
    return is_whole ? (Unpacker){bytes, left} : (Unpacker){.is_damaged = true};
}

static inline Unpacker unpacker_of_column(sqlite3_stmt *row, int column) {
    const void *blob = sqlite3_column_blob(row, column);
    return unpacker_of(blob, (size_t)sqlite3_column_bytes(row, column));
}

// Takes `count` items of `size` bytes each, or returns NULL.
static inline const uint8_t *unpack_items(Unpacker *in, uint64_t count, size_t size) {
    if (in->is_damaged || count > in->left / size) {
        *in = (Unpacker){.is_damaged = true};
        return NULL;
    }
    in->next += count * size;
    in->left -= count * size;
    return in->next - count * size;
}

static inline uint64_t unpack_number(Unpacker *in, int size) {
    const uint8_t *bytes = unpack_items(in, 1, (size_t)size);
    return bytes ? number_at(bytes, size) : 0;
}

static inline uint64_t unpack_varint(Unpacker *in) {
    uint64_t number = 0;
    for (int shift = 0, byte = 0x80; (byte & 0x80) && shift < 64; shift += 7) {
        byte = (int)unpack_number(in, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
    }
    return number;
}

static inline const char *unpack_text(Unpacker *in) {
    size_t length = in->left ? strnlen((const char *)in->next, in->left) : 0;
    const uint8_t *text = unpack_items(in, length + 1, 1);
    return text ? (const char *)text : "";
}
