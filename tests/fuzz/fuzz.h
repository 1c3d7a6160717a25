// What a fuzz target defines, and what it may use. A target is a file NAME_fuzz.c. An input that
// once showed a fault is kept in cases/NAME/, where the tests find it.
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

// The target's: prepares what all inputs share, and makes its seeds with fuzz_seed. It runs once.
void fuzz_prepare(void);

// The target's: gives one input to the parser, and returns whether that accepted it. The tests
// demand this of every seed, which shows that a target reaches what it is meant to.
bool fuzz_read(Bytes input);

// The driver's: takes a copy of a seed.
void fuzz_seed(Bytes seed);

// A seed from each string of a list that ends with NULL.
void fuzz_seed_texts(const char *const *texts);

// Reports a fault, and aborts.
_Noreturn void fuzz_fail(const char *file, int line, const char *cause);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

// For a call that takes `&error`.
#define REQUIRE_SUCCESS(call)                                                                      \
    do {                                                                                           \
        Error error;                                                                               \
        if (!(call)) {                                                                             \
            fuzz_fail(__FILE__, __LINE__, error.message);                                          \
        }                                                                                          \
    } while (0)

// Passes `is_accepted` on. A refusal must have filled the error, which began empty.
bool fuzz_verdict(bool is_accepted, const Error *error);

// The input up to its first NUL, in just enough memory, for the caller to free.
char *fuzz_text(Bytes input);

// A folder that is removed on exit.
const char *fuzz_folder(void);

// Writes a file in that folder, and returns its path for the caller to free.
char *fuzz_file(const char *name, Bytes contents);

// The contents of a file, for the caller to release.
GBytes *fuzz_load(const char *path);

static inline Bytes bytes_of(GBytes *bytes) {
    return (Bytes){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}
