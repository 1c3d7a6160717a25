#include "base/resources.h"

#include "base/windows/system.h"

// Windows promises no more memory than it can back, whether or not the pages are touched.
uint64_t memory_available(void) {
    MEMORYSTATUSEX status = {sizeof status};
    return GlobalMemoryStatusEx(&status) ? min(status.ullAvailPhys, status.ullAvailPageFile)
                                         : INT64_MAX;
}

uint64_t disk_available(const char *path) {
    WidePath wide;
    ULARGE_INTEGER available;
    return windows_path(path, &wide) && GetDiskFreeSpaceExW(wide.text, &available, NULL, NULL)
               ? available.QuadPart
               : INT64_MAX;
}
