// No mutation survives a checksum or compression. So an input for a sealed file is just its blocks,
// unpacked and parted by a mark, and the target makes the file.
#pragma once

#include "base/sealed.h"
#include "fuzz/fuzz.h"

// Blocks are an array of GBytes. The caller releases whatever these functions return.

// At least one block.
GPtrArray *blocks_of_input(Bytes input);

void blocks_seed(const GPtrArray *blocks);

// The blocks with which a good file begins.
GPtrArray *blocks_of_file(const SealedKind *kind, const char *path);

GBytes *blocks_seal(const SealedKind *kind, const GPtrArray *blocks);

// Takes `block` over.
void blocks_replace(GPtrArray *blocks, guint index, GBytes *block);

// With zstd.
GBytes *bytes_pack(Bytes plain);
GBytes *bytes_unpack(Bytes packed);

// An input that begins as a file does is taken for one, which tests the seals themselves.
bool input_is_sealed(const SealedKind *kind, Bytes input);
