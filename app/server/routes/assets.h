// The site's files, which are built into the program.
#pragma once

#include <stddef.h>

typedef struct Blob {
    const char *start;
    const char *end;
} Blob;

typedef struct Asset {
    const char *path;
    const char *type;
    Blob plain;
    Blob gzipped;
} Asset;

// NULL if there is none. Every page of the site is the same file.
const Asset *asset_at(const char *path);
