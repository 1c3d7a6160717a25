// The files that the site makes for a GET: a game as PGN, as a diagram and as a page to print, and
// a diagram of any position.
#pragma once

#include "server/routes/call.h"

typedef struct DocumentRequest {
    const char *path;
    const json_t *query; // an object of strings
    const char *host;
} DocumentRequest;

typedef struct Document {
    char *text; // NULL for a failure; the caller frees it, and the disposition
    const char *type;
    char *disposition; // or NULL
    int status;        // of a failure
    Error error;
} Document;

bool document_is_at(const char *path);

Document document_make(Site *site, const DocumentRequest *request);
