#pragma once

// Runs `work` on so many threads, the caller's among them, and waits for all. The caller's has
// index 0. A thread that cannot be started leaves its share to the others.
void threads_run(int count, void (*work)(void *context, int index), void *context);
