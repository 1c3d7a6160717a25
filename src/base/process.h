// The running program, as the system sees it.
#pragma once

// For a child between fork and exec: where the system can, it kills the child when its parent dies.
void process_end_with_parent(void);
