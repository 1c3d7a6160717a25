#include "base/simd.h"

#include <stdlib.h>
#include <string.h>

static bool uses_avx2;
static bool uses_avx512;

#ifdef __x86_64__
__attribute__((constructor(101))) static void choose_path(void) {
    const char *wanted = getenv("TREMOLO_SIMD");
    __builtin_cpu_init();
    // The path also uses POPCNT, BMI1 and LZCNT, which every processor with these two has.
    uses_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                !(wanted && strcmp(wanted, "portable") == 0);
    // Likewise for the other parts of AVX-512 that the path uses.
    uses_avx512 = uses_avx2 && __builtin_cpu_supports("avx512vbmi2") &&
                  __builtin_cpu_supports("avx512vnni") && !(wanted && strcmp(wanted, "avx2") == 0);
}
#endif

bool simd_uses_avx2(void) {
    return uses_avx2;
}

bool simd_uses_avx512(void) {
    return uses_avx512;
}

const char *simd_path_name(void) {
#ifdef SIMD_WASM
    return "wasm";
#else
    return uses_avx2 ? "avx2" : "portable";
#endif
}
