#include "io/lazy_library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "io/diagnostics.h"

// The loader's own search comes first, as for a library that is linked.
bool lazy_library_load(LazyLibrary *library, Error *error) {
    const char *soname = strrchr(library->path, '/') + 1;
    if (!library->handle) {
        void *handle = dlopen(soname, RTLD_LAZY | RTLD_GLOBAL);
        handle = handle ? handle : dlopen(library->path, RTLD_LAZY | RTLD_GLOBAL);
        if (!handle) {
            return FAIL(error, "cannot load %s: %s", soname, dlerror());
        }
        library->handle = handle;
    }
    return true;
}

LazyFunction *lazy_library_find(LazyLibrary *library, const char *name) {
    Error error;
    if (!lazy_library_load(library, &error)) {
        print_error("%s", error.message);
        exit(EXIT_FAILURE);
    }
    LazyFunction *function = (LazyFunction *)dlsym(library->handle, name);
    if (!function) {
        print_error("%s lacks the function %s", library->path, name);
        exit(EXIT_FAILURE);
    }
    return function;
}
