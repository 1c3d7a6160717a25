// Carries one HTTP request and its response through libwebsockets.
#pragma once

#include <libwebsockets.h>

#include "server/routes/site.h"

typedef struct Exchange Exchange;

// Called once the headers are in.
Exchange *exchange_begin(Site *site, struct lws *connection, const char *path);

void exchange_receive(Exchange *exchange, const char *bytes, size_t length);

// Called once the body is in.
void exchange_answer(Exchange *exchange);

typedef enum Progress { EXCHANGE_GOES_ON, EXCHANGE_DONE, EXCHANGE_CLOSES } Progress;

Progress exchange_write(Exchange *exchange);

// NULL is allowed.
void exchange_free(Exchange *exchange);

// Whether a request to become a WebSocket is welcome.
bool http_allows_socket(Site *site, struct lws *connection, const char *protocol);
