// The functions of POSIX and GNU for strings and arrays that MinGW lacks. The build includes this
// before every file.
#pragma once

#include <stddef.h>

char *stpcpy(char *restrict to, const char *restrict from);
char *strcasestr(const char *text, const char *part);
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
void *memrchr(const void *bytes, int byte, size_t size);
void *reallocarray(void *items, size_t count, size_t item_size);
