// The running program, as the system sees it. This is for programs, and no part of libtremolo. On
// every system `main` gets its arguments in UTF-8, and the standard streams pass bytes as they are.
#pragma once

#include "base/error.h"
#include "base/file.h"

// Waits for standard input, and gives what has arrived. A count of 0 is its end.
bool process_read_input(char *buffer, size_t capacity, size_t *count, Error *error);

// Whether process_read_input would return at once. Only a system without threads has this.
bool process_has_input(void);

// Whether standard input is a terminal.
bool process_is_at_terminal(void);

// Where the user's programs keep their data: $XDG_DATA_HOME, or else ~/.local/share or, on Windows,
// %LOCALAPPDATA%. If the system does not tell, it is the current folder.
void process_data_folder(char folder[PATH_SIZE]);

// For a child between fork and exec: where the system can, it kills the child when its parent dies.
void process_end_with_parent(void);
