#include "base/process.h"

#include "base/wasm/host.h"

bool process_read_input(char *buffer, size_t capacity, size_t *count, Error *error) {
    (void)error;
    *count = host_read_input(buffer, capacity);
    return true;
}

bool process_has_input(void) {
    return host_has_input();
}

bool process_is_at_terminal(void) {
    return false;
}

void process_data_folder(char folder[PATH_SIZE]) {
    host_data_folder(folder, PATH_SIZE);
}
