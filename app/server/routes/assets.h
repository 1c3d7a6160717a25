// The site's files, which are built into the program.
#pragma once

typedef struct AssetBytes {
    const char *start;
    const char *end;
} AssetBytes;

typedef struct Asset {
    const char *path;
    const char *type;
    AssetBytes plain;
    AssetBytes gzipped;
} Asset;

// NULL if there is none. Every page of the site is the same file.
const Asset *asset_at(const char *path);
