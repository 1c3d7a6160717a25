// Flushes the write-ahead log to the disk every second, from a thread of its own. So the network
// loop seldom waits for the disk, and a power cut loses about a second of play.
#pragma once

typedef struct Checkpointer Checkpointer;

// NULL if it cannot start. SQLite then still flushes the log whenever that grows long.
Checkpointer *checkpointer_start(const char *path);

void checkpointer_stop(Checkpointer *checkpointer);
