// The files that the site makes for a GET: a game as PGN, as a diagram and as a page to print, and
// a diagram of any position.
#pragma once

#include "server/routes/call.h"

bool document_is_at(const char *path);

// Has a library thread make the document, which then goes to the caller. The call's arguments are
// the query, an object of strings. `host` is the request's.
bool document_begin(Call *call, const char *path, const char *host);
