#include "server/routes/http.h"

#include "base/array.h"
#include "server/routes/allowance.h"
#include "server/routes/web.h"

enum {
    CHUNK_SIZE = 16384,
    // A body up to this size is read before it is refused. Closing with bytes unread would reset
    // the connection, and the client might never see why.
    MAX_DRAINED = 8 * MAX_MESSAGE,
    SECONDS_TO_SEND = 30,
};

struct Exchange {
    Site *site;
    struct lws *connection;
    Request request;
    Response response;
    bool is_head;
    bool must_close;
    bool is_ready;
    bool has_sent_headers;
    size_t sent;
};

static char *header(struct lws *connection, enum lws_token_indexes token) {
    int length = lws_hdr_total_length(connection, token);
    if (length <= 0) {
        return NULL;
    }
    char *value = g_strnfill((size_t)length, '\0');
    lws_hdr_copy(connection, value, length + 1, token);
    return value;
}

static bool is_allowed(Site *site, struct lws *connection, Error *error) {
    g_autofree char *host = header(connection, WSI_TOKEN_HOST);
    g_autofree char *origin = header(connection, WSI_TOKEN_ORIGIN);
    return access_allows(&site->access, host ? host : "", origin, error);
}

bool http_allows_socket(Site *site, struct lws *connection, const char *protocol) {
    g_autofree char *path = header(connection, WSI_TOKEN_GET_URI);
    return g_ascii_strcasecmp(protocol, "websocket") == 0 && g_strcmp0(path, "/socket") == 0 &&
           is_allowed(site, connection, &(Error){""});
}

static Allowance *allowance_of(Exchange *exchange) {
    char address[64] = "";
    lws_get_peer_simple(exchange->connection, address, sizeof address);
    Allowance *allowance = g_hash_table_lookup(exchange->site->allowances, address);
    if (!allowance) {
        allowance = g_new0(Allowance, 1);
        g_hash_table_insert(exchange->site->allowances, g_strdup(address), allowance);
    }
    return allowance;
}

// The status with which to refuse a request before its body is read, or 0.
static int screen(Exchange *exchange, bool has_length, uint64_t length, Error *error) {
    struct lws *connection = exchange->connection;
    bool is_post = exchange->request.is_post;
    if (!is_allowed(exchange->site, connection, error)) {
        return HTTP_FORBIDDEN;
    }
    if (!is_post && !exchange->is_head &&
        lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) == 0) {
        error_set(error, "only GET, HEAD and POST are answered");
        return HTTP_WRONG_METHOD;
    }
    if (is_post && !has_length) {
        error_set(error, "a POST needs a Content-Length");
        return HTTP_LENGTH_REQUIRED;
    }
    if (length > MAX_MESSAGE) {
        error_set(error, "a message may hold at most %d MB", MAX_MESSAGE >> 20);
        return HTTP_TOO_LARGE;
    }
    // Behind a proxy all visitors share one address, so the site's own files are not counted.
    bool is_work = is_post || g_str_has_suffix(exchange->request.path, ".pgn");
    return !is_work || allowance_spend(allowance_of(exchange), length, error)
               ? 0
               : HTTP_TOO_MANY_REQUESTS;
}

Exchange *exchange_begin(Site *site, struct lws *connection, const char *path) {
    g_autofree char *encodings = header(connection, WSI_TOKEN_HTTP_ACCEPT_ENCODING);
    g_autofree char *declared = header(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    uint64_t length = declared ? g_ascii_strtoull(declared, NULL, 10) : 0;
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){
        .site = site,
        .connection = connection,
        .request = {.is_post = lws_hdr_total_length(connection, WSI_TOKEN_POST_URI) > 0,
                    .path = g_strdup(path),
                    .host = header(connection, WSI_TOKEN_HOST),
                    .authorization = header(connection, WSI_TOKEN_HTTP_AUTHORIZATION),
                    .cached_tag = header(connection, WSI_TOKEN_HTTP_IF_NONE_MATCH),
                    .accepts_gzip = encodings && strstr(encodings, "gzip"),
                    .body = g_string_new("")},
        .is_head = lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) > 0,
    };
    Error error;
    int refusal = screen(exchange, declared != NULL, length, &error);
    if (refusal) {
        exchange->response = web_refusal(refusal, &error);
        exchange->must_close = true;
    }
    if (length == 0 || length > MAX_DRAINED) {
        exchange_answer(exchange);
    }
    return exchange;
}

void exchange_receive(Exchange *exchange, const char *bytes, size_t length) {
    if (!exchange->response.status && length > 0) {
        g_string_append_len(exchange->request.body, bytes, (gssize)length);
    }
}

void exchange_answer(Exchange *exchange) {
    if (!exchange->response.status) {
        Microseconds start = clock_now();
        exchange->response = web_answer(exchange->site, &exchange->request);
        allowance_charge(allowance_of(exchange), start);
    }
    exchange->is_ready = true;
    lws_set_timeout(exchange->connection, PENDING_TIMEOUT_HTTP_CONTENT, SECONDS_TO_SEND);
    lws_callback_on_writable(exchange->connection);
}

static bool write_headers(const Exchange *exchange) {
    const Response *response = &exchange->response;
    const char *const headers[][2] = {
        {"content-encoding:", response->is_gzipped ? "gzip" : NULL},
        {"vary:", response->tag ? "accept-encoding" : NULL},
        {"etag:", response->tag},
        {"cache-control:", response->tag ? "no-cache" : "no-store"},
        {"content-disposition:", response->disposition},
        {"content-security-policy:",
         "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"},
        {"x-content-type-options:", "nosniff"},
        {"referrer-policy:", "same-origin"},
        {"connection:", exchange->must_close ? "close" : NULL},
    };
    unsigned char buffer[LWS_PRE + 2048];
    unsigned char *next = buffer + LWS_PRE;
    unsigned char *end = buffer + sizeof buffer;
    struct lws *connection = exchange->connection;
    int failed = lws_add_http_common_headers(connection, (unsigned)response->status, response->type,
                                             g_bytes_get_size(response->body), &next, end);
    for (int i = 0; i < COUNT_OF(headers); i++) {
        const char *value = headers[i][1];
        failed |= value && lws_add_http_header_by_name(
                               connection, (const unsigned char *)headers[i][0],
                               (const unsigned char *)value, (int)strlen(value), &next, end);
    }
    return !failed && lws_finalize_write_http_header(connection, buffer + LWS_PRE, &next, end) == 0;
}

static bool write_chunk(Exchange *exchange, const char *body, size_t size) {
    unsigned char buffer[LWS_PRE + CHUNK_SIZE];
    size_t length = MIN(size - exchange->sent, CHUNK_SIZE);
    memcpy(buffer + LWS_PRE, body + exchange->sent, length);
    exchange->sent += length;
    return lws_write(exchange->connection, buffer + LWS_PRE, length,
                     exchange->sent == size ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) >= 0;
}

Progress exchange_write(Exchange *exchange) {
    if (!exchange->is_ready) {
        return EXCHANGE_GOES_ON;
    }
    size_t size;
    const char *body = g_bytes_get_data(exchange->response.body, &size);
    if (exchange->has_sent_headers ? !write_chunk(exchange, body, size)
                                   : !write_headers(exchange)) {
        return EXCHANGE_CLOSES;
    }
    exchange->has_sent_headers = true;
    if (exchange->sent < size && !exchange->is_head) {
        lws_callback_on_writable(exchange->connection);
        return EXCHANGE_GOES_ON;
    }
    return exchange->must_close ? EXCHANGE_CLOSES : EXCHANGE_DONE;
}

void exchange_free(Exchange *exchange) {
    if (exchange) {
        Request *request = &exchange->request;
        g_free(request->path);
        g_free(request->host);
        g_free(request->authorization);
        g_free(request->cached_tag);
        g_string_free(request->body, TRUE);
        response_free(&exchange->response);
        g_free(exchange);
    }
}
