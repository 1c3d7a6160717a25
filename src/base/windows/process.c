#include "base/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/windows/system.h"

enum { UTF8_PER_UNIT = 3 }; // at most, for each unit of UTF-16

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide);

// A program that is linked with -municode begins here.
int wmain(int argc, wchar_t **wide) {
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    for (int i = 0; i < argc; i++) {
        int size = UTF8_PER_UNIT * (int)wcslen(wide[i]) + 1;
        if (!argv || !(argv[i] = malloc((size_t)size))) {
            return EXIT_FAILURE;
        }
        windows_to_utf8(wide[i], argv[i], size);
    }
    // Without a buffer, a console would get each character, and each byte of one, by itself.
    FILE *outputs[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        _setmode(_fileno(outputs[i]), _O_BINARY);
        setvbuf(outputs[i], NULL, _IOFBF, 1 << 14);
    }
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = main(argc, argv);
    fflush(NULL);
    SetConsoleOutputCP(code_page);
    return status;
}

bool process_is_at_terminal(void) {
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &(DWORD){0});
}

// A console gives what is typed beyond its code page only as UTF-16. Ctrl-Z ends its input.
static bool read_console(HANDLE input, char *buffer, size_t capacity, DWORD *count) {
    enum { CONTROL_Z = 26 };
    wchar_t typed[PATH_SIZE];
    if (!ReadConsoleW(input, typed, min(PATH_SIZE, capacity / UTF8_PER_UNIT), count, NULL)) {
        return false;
    }
    int length = *count > 0 && typed[0] != CONTROL_Z ? (int)*count : 0;
    *count =
        (DWORD)WideCharToMultiByte(CP_UTF8, 0, typed, length, buffer, (int)capacity, NULL, NULL);
    return true;
}

bool process_read_input(char *buffer, size_t capacity, size_t *count, Error *error) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD got = 0;
    bool is_read;
    // A pipe that is still open passes on a write of nothing, which is not its end.
    do {
        is_read = process_is_at_terminal() ? read_console(input, buffer, capacity, &got)
                                           : ReadFile(input, buffer, (DWORD)capacity, &got, NULL);
    } while (is_read && got == 0 && PeekNamedPipe(input, NULL, 0, NULL, NULL, NULL));
    *count = got;
    return is_read || GetLastError() == ERROR_BROKEN_PIPE || windows_fail() || FAIL(error, "%m");
}

void process_data_folder(char folder[PATH_SIZE]) {
    const wchar_t *given = _wgetenv(L"XDG_DATA_HOME");
    given = given && *given ? given : _wgetenv(L"LOCALAPPDATA");
    if (!given || !windows_to_utf8(given, folder, PATH_SIZE)) {
        snprintf(folder, PATH_SIZE, ".");
    }
}
