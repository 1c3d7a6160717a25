#include "base/resources.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "base/numbers.h"

// Copies the rest of the first line of a file that begins with `label`, or else "".
static void read_line(const char *path, const char *label, char rest[PATH_MAX]) {
    *rest = '\0';
    FILE *file = fopen(path, "re");
    char line[PATH_MAX];
    while (file && !*rest && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            const char *start = line + strlen(label);
            snprintf(rest, PATH_MAX, "%.*s", (int)strcspn(start, "\n"), start);
        }
    }
    if (file) {
        fclose(file);
    }
}

// The number there, or -1.
static int64_t read_number(const char *folder, const char *name, const char *label) {
    char path[2 * PATH_MAX];
    char text[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_line(path, label, text);
    char *end;
    int64_t number = strtoll(text, &end, 10);
    return end == text ? -1 : number;
}

// Each control group (version 2) up to the root may set a limit. Its cache of files would give way.
static int64_t control_group_room(void) {
    char group[PATH_MAX];
    char folder[PATH_MAX + 16];
    read_line("/proc/self/cgroup", "0::", group);
    int64_t room = INT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(folder, sizeof folder, "/sys/fs/cgroup%s", group);
        int64_t limit = read_number(folder, "memory.max", "");
        if (limit >= 0) {
            room = min_int64(room, limit - read_number(folder, "memory.stat", "anon "));
        }
    }
    return room;
}

static int64_t address_space_room(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur > INT64_MAX / 2) {
        return INT64_MAX;
    }
    return (int64_t)limit.rlim_cur - read_number("/proc/self", "status", "VmSize:") * 1024;
}

uint64_t memory_available(void) {
    int64_t kilobytes = read_number("/proc", "meminfo", "MemAvailable:");
    int64_t room = min_int64(control_group_room(), address_space_room());
    return (uint64_t)max_int64(0, kilobytes < 0 ? room : min_int64(room, kilobytes * 1024));
}

uint64_t disk_available(const char *path) {
    struct statvfs status;
    bool is_known = statvfs(path, &status) == 0 && status.f_blocks > 0;
    return is_known ? (uint64_t)status.f_bavail * status.f_frsize : INT64_MAX;
}
