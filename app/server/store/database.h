// The site's SQLite file. A finished commit survives the end of the process, however it ends.
#pragma once

#include "io/sql.h"

// Creates the file if need be. One of a later version, or another program's, is left untouched.
Database *database_open(const char *path, Error *error);

void database_close(Database *database);

// Checkpoints the write-ahead log, if some seconds have passed. Call it often, between
// transactions.
void database_checkpoint_if_due(Database *database);
