// What the JavaScript around the engine gives it: see packaging/wasm/src/program.ts. Offsets and
// sizes of files are doubles, as JavaScript's numbers are. A negative result is an errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))

FROM_HOST("milliseconds") double host_milliseconds(void);

// Whether host_read_input would return at once. Input comes in whole lines.
FROM_HOST("hasInput") bool host_has_input(void);

// Waits for input, and gives the count of its bytes, which is 0 at its end.
FROM_HOST("readInput") size_t host_read_input(char *buffer, size_t capacity);

FROM_HOST("dataFolder") void host_data_folder(char *path, size_t capacity);

typedef struct HostStatus {
    double is_folder;
    double is_ordinary;
    double size;
    double serial;
    double changed; // in milliseconds
} HostStatus;

FROM_HOST("fileStatus") int host_file_status(const char *path, HostStatus *status);

FROM_HOST("readFile")
int host_read_file(const char *path, double offset, char *bytes, size_t count);

// Gives the size of a folder's names, each with a NUL, and writes them if they fit.
FROM_HOST("listFolder") int host_list_folder(const char *path, char *names, size_t capacity);
