#include "io/tables_folder.h"

#include <glib.h>

char *tables_folder(const char *given) {
    return given ? g_strdup(given)
                 : g_build_filename(g_get_user_data_dir(), "tremolo", "tables", NULL);
}
