#include "base/windows/missing.h"

#include <stdlib.h>
#include <string.h>

char *stpcpy(char *restrict to, const char *restrict from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strcasestr(const char *text, const char *part) {
    size_t length = strlen(part);
    while (_strnicmp(text, part, length) != 0) {
        if (!*text++) {
            return NULL;
        }
    }
    return (char *)text;
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++) {
        if (memcmp((const char *)bytes + at, part, part_size) == 0) {
            return (char *)bytes + at;
        }
    }
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t size) {
    while (size-- > 0) {
        if (((const char *)bytes)[size] == (char)byte) {
            return (char *)bytes + size;
        }
    }
    return NULL;
}

void *reallocarray(void *items, size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) ? NULL : realloc(items, size);
}
