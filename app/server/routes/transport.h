// The two ways in which requests travel, as libwebsockets' callbacks in server.c drive them.
#pragma once

#include "server/routes/call.h"
#include "server/routes/lazy_websockets.h"

// One HTTP request and its response.
typedef struct HttpExchange HttpExchange;

// Called once the headers are in.
HttpExchange *exchange_begin(Site *site, struct lws *connection, const char *path);

void exchange_receive(HttpExchange *exchange, const char *bytes, size_t length);

// Called once the body is in.
void exchange_answer(HttpExchange *exchange);

// Called on the timer of a request that waits for its answer. Closes it if the client has hung up.
void exchange_check_client(HttpExchange *exchange);

typedef enum HttpWriteStatus { EXCHANGE_GOES_ON, EXCHANGE_DONE, EXCHANGE_CLOSES } HttpWriteStatus;

HttpWriteStatus exchange_write(HttpExchange *exchange);

// NULL is allowed.
void exchange_free(HttpExchange *exchange);

// Fills in where a caller is, while the headers of its request are at hand.
void http_locate_caller(struct lws *connection, Caller *caller);

// Whether to accept a request to upgrade to a WebSocket.
bool http_allows_socket(Site *site, struct lws *connection, const char *protocol);

// One WebSocket.
typedef struct Socket Socket;

Socket *socket_open(Site *site, struct lws *connection);

void socket_close(Socket *socket);

// Both return false to close the connection.
bool socket_receive(Socket *socket, const char *fragment, size_t length);
bool socket_write(Socket *socket);
