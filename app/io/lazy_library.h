// Shared libraries that are loaded when they are first needed. Linked in the usual way, libarchive,
// libwebsockets and libgearman would bring a dozen others, and make every command start three times
// as slowly. packaging/lazy-library.cmake finds them.
#pragma once

#include "base/error.h"

typedef struct LazyLibrary {
    const char *path; // where the build found it, ending in its soname
    _Atomic(void *) handle;
} LazyLibrary;

// May be called again, and from any thread.
bool lazy_library_load(LazyLibrary *library, Error *error);

typedef void LazyFunction(void);

// Ends the program if the library or the function is missing, so load the library first.
LazyFunction *lazy_library_find(LazyLibrary *library, const char *name);

// The body of a macro that has the function's own name. A call without one fails to link.
#define LAZY(library, name) ((__typeof__(&(name)))lazy_library_find(&(library), #name))
