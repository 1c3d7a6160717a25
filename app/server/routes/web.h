// What each HTTP request is answered with, apart from how it travels.
#pragma once

#include "server/routes/site.h"

// A header that is absent is NULL.
typedef struct Request {
    bool is_post;
    char *path;
    char *host;
    char *authorization;
    char *cached_tag;
    bool accepts_gzip;
    GString *body;
} Request;

typedef struct Response {
    int status; // 0 while there is none
    const char *type;
    GBytes *body;
    bool is_gzipped;
    char *tag;
    char *disposition;
} Response;

Response web_answer(Site *site, const Request *request);

Response web_refusal(int status, const Error *error);

void response_free(Response *response);
