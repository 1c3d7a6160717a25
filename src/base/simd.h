// A file named *.simd.c is compiled once for each path. It names what it exports with SIMD_NAME,
// and its callers pick a version at run time with SIMD_CHOOSE.
#pragma once

#include <stdbool.h>

// Forced inlining nearly doubles the time that a sanitized build takes.
#ifdef __SANITIZE_ADDRESS__
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

enum { CACHE_LINE = 64 };

// True when the processor has AVX2, unless the environment says TREMOLO_SIMD=portable.
bool simd_uses_avx2(void);

// True when that path may also use AVX-512, as of Ice Lake and Zen 4, unless the environment says
// TREMOLO_SIMD=avx2. Only the Losing network gains enough to be compiled a third time for it.
bool simd_uses_avx512(void);

// "avx2" or "portable".
const char *simd_path_name(void);

#ifdef SIMD_AVX2
#include <immintrin.h>
#endif

#if defined(SIMD_AVX512)
#define SIMD_NAME(name) name##_avx512
#elif defined(SIMD_AVX2)
#define SIMD_NAME(name) name##_avx2
#else
#define SIMD_NAME(name) name##_portable
#endif

#define SIMD_DECLARE(type, name, ...)                                                              \
    type name##_portable(__VA_ARGS__);                                                             \
    type name##_avx2(__VA_ARGS__)

#ifdef __x86_64__
#define SIMD_CHOOSE(name) (simd_uses_avx2() ? name##_avx2 : name##_portable)
#define SIMD_CHOOSE_WIDEST(name) (simd_uses_avx512() ? name##_avx512 : SIMD_CHOOSE(name))
#else
#define SIMD_CHOOSE_WIDEST(name) name##_portable
#define SIMD_CHOOSE(name) name##_portable
#endif
