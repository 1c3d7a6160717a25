#pragma once

// From 1 to the number of cores. More threads would only wait their turn to see that time is up.
int threads_that_fit(int wanted);

// Runs `work` on so many threads, the caller's among them, and waits for all. The caller's has
// index 0. A thread that cannot be started leaves its share to the others.
void threads_run(int count, void (*work)(void *context, int index), void *context);
