#include "base/process.h"

#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

bool process_read_input(char *buffer, size_t capacity, size_t *count, Error *error) {
    ssize_t got;
    do {
        got = read(STDIN_FILENO, buffer, capacity);
    } while (got < 0 && errno == EINTR);
    *count = got > 0 ? (size_t)got : 0;
    return got >= 0 || FAIL(error, "%m");
}

bool process_is_at_terminal(void) {
    return isatty(STDIN_FILENO);
}

void process_data_folder(char folder[PATH_SIZE]) {
    const char *given = getenv("XDG_DATA_HOME");
    if (given && *given) {
        snprintf(folder, PATH_SIZE, "%s", given);
        return;
    }
    const char *home = getenv("HOME");
    struct passwd entry;
    struct passwd *user = NULL;
    char strings[PATH_SIZE];
    if (!home && getpwuid_r(getuid(), &entry, strings, sizeof strings, &user) == 0 && user) {
        home = user->pw_dir;
    }
    snprintf(folder, PATH_SIZE, "%s%s", home ? home : ".", home ? "/.local/share" : "");
}

void process_end_with_parent(void) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}
