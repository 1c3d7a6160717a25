// Builds a file into the program, between `symbol`_start and `symbol`_end.
#pragma once

#include <stdint.h>

#include "base/pages.h"

#ifdef _WIN32
#define EMBED_BEGIN ".section .rdata,\"dr\"\n"
#define EMBED_END ".text"
#define EMBED_LINKAGE extern
#else
#define EMBED_BEGIN ".pushsection .rodata\n"
#define EMBED_END ".popsection"
#define EMBED_LINKAGE __attribute__((visibility("hidden"))) extern
#endif

#define EMBED_FILE(symbol, path)                                                                   \
    __asm__(EMBED_BEGIN ".balign 8\n" #symbol "_start: .incbin \"" path "\"\n" #symbol             \
                        "_end:\n" EMBED_END);                                                      \
    EMBED_LINKAGE const char symbol##_start[], symbol##_end[]

// Its bytes, which must not be unmapped.
#define EMBEDDED(symbol)                                                                           \
    ((MappedFile){symbol##_start, (size_t)((uintptr_t)symbol##_end - (uintptr_t)symbol##_start)})
