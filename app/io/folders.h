// Where tables and proofs are, if the user does not say.
#pragma once

// `given` or, for NULL, "tremolo/`name`" in the user's data folder. The caller frees it. NULL if
// memory runs out.
char *folder_or_usual(const char *given, const char *name);

static inline char *tables_folder(const char *given) {
    return folder_or_usual(given, "tables");
}
