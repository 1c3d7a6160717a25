// Builds a file into the program, between `symbol`_start and `symbol`_end.
#pragma once

#define EMBED_FILE(symbol, path)                                                                   \
    __asm__(".pushsection .rodata\n.balign 8\n" #symbol "_start: .incbin \"" path "\"\n" #symbol   \
            "_end:\n.popsection");                                                                 \
    __attribute__((visibility("hidden"))) extern const char symbol##_start[], symbol##_end[]
