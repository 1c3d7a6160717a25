// What the machine has to spare, for work that should say beforehand that it will not fit. Where
// the system does not tell, the answer is INT64_MAX.
#pragma once

#include <stdint.h>

// The bytes of memory that this process could still take: the least of what the system has
// available, and of what its control group and its limit on the address space leave.
uint64_t memory_available(void);

// The bytes that the user may still write on the file system of this path.
uint64_t disk_available(const char *path);

typedef struct SizeText {
    char text[24];
} SizeText;

// Such as "350 KB" or "1.2 GB".
SizeText size_text(uint64_t bytes);
