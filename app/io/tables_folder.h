#pragma once

#include <glib.h>

// The tablebase's folder: `given` or, for NULL, one in the user's data directory. Free it with
// g_free.
static inline char *tables_folder(const char *given) {
    return given ? g_strdup(given)
                 : g_build_filename(g_get_user_data_dir(), "tremolo", "tables", NULL);
}
