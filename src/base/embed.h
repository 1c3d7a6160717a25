// Builds a file into the program, between `symbol`_start and `symbol`_end.
#pragma once

#include <stdint.h>

#include "base/pages.h"

#ifdef _WIN32
#define EMBED_BEGIN(name) ".section .rdata,\"dr\"\n"
#define EMBED_END(name) ".text"
#define EMBED_LINKAGE extern
#elif defined(__wasm__)
// With a section of its own, a file that nothing reads is left out. Each symbol needs a size.
#define EMBED_BEGIN(name) ".section .rodata." name ",\"\",@\n"
#define EMBED_END(name)                                                                            \
    ".size " name "_start, " name "_end - " name "_start\n.size " name "_end, 0\n.text"
#define EMBED_LINKAGE extern
#else
#define EMBED_BEGIN(name) ".pushsection .rodata\n"
#define EMBED_END(name) ".popsection"
#define EMBED_LINKAGE __attribute__((visibility("hidden"))) extern
#endif

#define EMBED_FILE(symbol, path)                                                                   \
    __asm__(EMBED_BEGIN(#symbol) ".balign 8\n" #symbol "_start: .incbin \"" path "\"\n" #symbol    \
                                 "_end:\n" EMBED_END(#symbol));                                    \
    EMBED_LINKAGE const char symbol##_start[], symbol##_end[]

// Its bytes, which must not be unmapped.
#define EMBEDDED(symbol)                                                                           \
    ((MappedFile){symbol##_start, (size_t)((uintptr_t)symbol##_end - (uintptr_t)symbol##_start)})
