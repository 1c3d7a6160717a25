#pragma once

// Where the endgame tables are: `given` or, for NULL, in the user's data directory. Free it with
// g_free.
char *tables_folder(const char *given);
