// HTTP: what each request is answered with, and how the answer is written out.
#include <inttypes.h>
#include <poll.h>
#include <xxhash.h>

#include "base/array.h"
#include "io/json.h"
#include "picture/printable.h"
#include "server/routes/assets.h"
#include "server/routes/documents.h"
#include "server/routes/transport.h"

// A header that is absent is NULL.
typedef struct HttpRequest {
    bool is_post;
    char *path;
    json_t *query; // of a document
    char *host;
    char *authorization;
    char *cached_tag;
    bool accepts_gzip;
    GString *body;
} HttpRequest;

typedef struct HttpResponse {
    int status; // 0 while there is none
    const char *type;
    GBytes *body;
    bool is_gzipped;
    char *tag;
    char *disposition;
} HttpResponse;

enum {
    CHUNK_SIZE = 16384,
    // A body up to this size is read before it is refused. Closing with bytes unread would reset
    // the connection, and the client might never see why.
    MAX_DRAINED = 8 * MAX_MESSAGE,
    SECONDS_TO_SEND = 30,
    HANG_UP_CHECK_INTERVAL = 200 * MILLISECOND,
};

struct HttpExchange {
    PendingCall search; // first, so that it leads back here
    Caller caller;
    TurnstileTicket ticket;
    Site *site;
    struct lws *connection;
    HttpRequest request;
    HttpResponse response;
    bool is_head;
    bool must_close;
    bool is_ready;
    bool has_sent_headers;
    size_t sent;
};

static const char API_PREFIX[] = "/api/";
static const char UPLOAD_PREFIX[] = "/api/import_add/";

static HttpResponse text_response(int status, const char *type, char *text) {
    return (HttpResponse){status, type, g_bytes_new_with_free_func(text, strlen(text), free, text)};
}

static HttpResponse json_response(int status, json_t *object) {
    HttpResponse response = text_response(status, "application/json",
                                          json_dumps(object, JSON_COMPACT | JSON_SHORT_REALS));
    json_decref(object);
    return response;
}

static HttpResponse error_response(int status, const Error *error) {
    return json_response(
        status, json_pack("{so si}", "error", json_text(error->message), "status", status));
}

static bool read_player(const char *authorization, PlayerId *player, Error *error) {
    const char scheme[] = "Bearer ";
    if (authorization && g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return true; // a proxy's own login
    }
    return !authorization || player_of_key(authorization + strlen(scheme), player, error);
}

static void start_writing(HttpExchange *exchange) {
    exchange->is_ready = true;
    lws_set_timeout(exchange->connection, PENDING_TIMEOUT_HTTP_CONTENT, SECONDS_TO_SEND);
    lws_callback_on_writable(exchange->connection);
}

static bool awaits_answer(const HttpExchange *exchange) {
    return exchange->ticket.account || exchange->search.job || exchange->caller.awaited.length > 0;
}

static void respond_late(HttpExchange *exchange, HttpResponse response) {
    exchange->response = response;
    lws_rx_flow_control(exchange->connection, 1);
    start_writing(exchange);
}

// HTTP has one response, so progress is dropped.
static void answer_search(void *search, json_t *report, bool is_final, const Error *failure) {
    HttpExchange *exchange = search;
    if (is_final) {
        exchange->search.job = NULL;
        respond_late(exchange, report ? json_response(HTTP_OK, json_incref(report))
                                      : error_response(HTTP_UNAVAILABLE, failure));
    }
}

static void answer_caller(Caller *caller, const json_t *id, const CallOutcome *outcome) {
    (void)id;
    HttpExchange *exchange = (HttpExchange *)((char *)caller - offsetof(HttpExchange, caller));
    if (!outcome->result) {
        respond_late(exchange, error_response(outcome->status, &outcome->error));
        return;
    }
    HttpResponse response = text_response(
        HTTP_OK, outcome->type ? outcome->type : "application/json", g_strdup(outcome->result));
    response.disposition = g_strdup(outcome->disposition);
    respond_late(exchange, response);
}

void exchange_check_client(HttpExchange *exchange) {
    struct pollfd client = {lws_get_socket_fd(exchange->connection), POLLRDHUP};
    if (awaits_answer(exchange) && poll(&client, 1, 0) > 0) {
        lws_set_timeout(exchange->connection, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_ASYNC);
    } else if (awaits_answer(exchange)) {
        lws_set_timer_usecs(exchange->connection, HANG_UP_CHECK_INTERVAL);
    }
}

static RateLimit *rate_limit_of(HttpExchange *exchange) {
    const char *address = exchange->caller.address;
    RateLimit *rate_limit = g_hash_table_lookup(exchange->site->rate_limits, address);
    if (!rate_limit) {
        rate_limit = g_new0(RateLimit, 1);
        g_hash_table_insert(exchange->site->rate_limits, g_strdup(address), rate_limit);
    }
    return rate_limit;
}

// The response has no status if it is to come later. A piece of an upload is the body itself.
static HttpResponse answer_call(HttpExchange *exchange) {
    const HttpRequest *request = &exchange->request;
    Call call = {exchange->site, .review = &exchange->search, .on_report = answer_search,
                 .caller = &exchange->caller};
    if (!read_player(request->authorization, &call.player, &call.error)) {
        return error_response(HTTP_UNAUTHORIZED, &call.error);
    }
    const GString *body = request->body;
    bool is_piece = g_str_has_prefix(request->path, UPLOAD_PREFIX);
    g_autoptr(GBytes) bytes = is_piece ? g_bytes_new(body->str, body->len) : NULL;
    json_auto_t *arguments =
        is_piece    ? json_pack("{so}", "import", json_text(request->path + strlen(UPLOAD_PREFIX)))
        : body->len ? call_parse(body->str, body->len, &call.error)
                    : json_object();
    if (!arguments) {
        return error_response(HTTP_BAD_REQUEST, &call.error);
    }
    call.arguments = arguments;
    call.bytes = bytes;
    json_t *result =
        call_dispatch(&call, is_piece ? "import_add" : request->path + strlen(API_PREFIX));
    if (call.is_paced) {
        rate_limit_refund(rate_limit_of(exchange), body->len);
    }
    if (json_is_null(result)) {
        return (HttpResponse){0};
    }
    return result ? json_response(HTTP_OK, result) : error_response(call.status, &call.error);
}

static HttpResponse answer_document(HttpExchange *exchange) {
    const HttpRequest *request = &exchange->request;
    Call call = {exchange->site, .arguments = request->query, .caller = &exchange->caller};
    return document_begin(&call, request->path, request->host)
               ? (HttpResponse){0}
               : error_response(call.status, &call.error);
}

static HttpResponse answer_asset(const Asset *asset, const HttpRequest *request) {
    AssetBytes blob = request->accepts_gzip ? asset->gzipped : asset->plain;
    size_t size = (size_t)(blob.end - blob.start);
    char *tag = g_strdup_printf("\"%" PRIx64 "\"", XXH3_64bits(blob.start, size));
    bool is_cached = request->cached_tag && strstr(request->cached_tag, tag);
    return (HttpResponse){is_cached ? HTTP_NOT_MODIFIED : HTTP_OK, asset->type,
                          g_bytes_new_static(blob.start, is_cached ? 0 : size),
                          request->accepts_gzip, tag};
}

static HttpResponse respond_to(HttpExchange *exchange) {
    const HttpRequest *request = &exchange->request;
    const char *path = request->path;
    if (request->is_post != g_str_has_prefix(path, API_PREFIX)) {
        return error_response(HTTP_WRONG_METHOD,
                              &(Error){"calls under /api/ take POST, and all else GET"});
    }
    if (request->is_post) {
        return answer_call(exchange);
    }
    if (strcmp(path, "/health") == 0) {
        return json_response(HTTP_OK,
                             json_pack("{ss ss}", "status", "ok", "version", TREMOLO_VERSION));
    }
    if (document_is_at(path)) {
        return answer_document(exchange);
    }
    const Asset *asset = asset_at(path);
    return asset ? answer_asset(asset, request)
                 : error_response(HTTP_NOT_FOUND, &(Error){"there is no such page"});
}

static char *header(struct lws *connection, enum lws_token_indexes token) {
    int length = lws_hdr_total_length(connection, token);
    if (length <= 0) {
        return NULL;
    }
    char *value = g_strnfill((size_t)length, '\0');
    lws_hdr_copy(connection, value, length + 1, token);
    return value;
}

// libwebsockets has split the query at each &, and decoded it.
static json_t *read_query(struct lws *connection) {
    json_t *query = json_object();
    int size = lws_hdr_total_length(connection, WSI_TOKEN_HTTP_URI_ARGS) + 2;
    g_autofree char *pair = g_malloc((size_t)size);
    for (int i = 0; lws_hdr_copy_fragment(connection, pair, size, WSI_TOKEN_HTTP_URI_ARGS, i) >= 0;
         i++) {
        char *equals = strchr(pair, '=');
        if (equals) {
            *equals = '\0';
            json_object_set_new(query, pair, json_text(equals + 1));
        }
    }
    return query;
}

static bool is_allowed(Site *site, struct lws *connection, Error *error) {
    g_autofree char *host = header(connection, WSI_TOKEN_HOST);
    g_autofree char *origin = header(connection, WSI_TOKEN_ORIGIN);
    return access_allows(&site->access, host ? host : "", origin, error);
}

void http_locate_caller(struct lws *connection, Caller *caller) {
    g_autofree char *forwarded = header(connection, WSI_TOKEN_X_FORWARDED_FOR);
    lws_get_peer_simple(connection, caller->address, sizeof caller->address);
    access_network(caller->address, forwarded, caller->network);
}

bool http_allows_socket(Site *site, struct lws *connection, const char *protocol) {
    g_autofree char *path = header(connection, WSI_TOKEN_GET_URI);
    return g_ascii_strcasecmp(protocol, "websocket") == 0 && g_strcmp0(path, "/socket") == 0 &&
           is_allowed(site, connection, &(Error){""});
}

// Behind a proxy all visitors share one address, so the site's own files are not counted.
static bool is_work(const HttpRequest *request) {
    return request->is_post || document_is_at(request->path);
}

// The status with which to refuse a request before its body is read, or 0.
static int early_refusal(HttpExchange *exchange, bool has_length, uint64_t length, Error *error) {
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
    return !is_work(&exchange->request) || rate_limit_spend(rate_limit_of(exchange), length, error)
               ? 0
               : HTTP_TOO_MANY_REQUESTS;
}

static void do_work(HttpExchange *exchange) {
    Microseconds start = clock_now();
    Microseconds processor_time = clock_thread_time();
    exchange->response = respond_to(exchange);
    rate_limit_charge(rate_limit_of(exchange), start);
    turnstile_leave(exchange->site->turnstile, &exchange->ticket,
                    clock_thread_time() - processor_time);
}

static void take_turn(TurnstileTicket *ticket) {
    HttpExchange *exchange = (HttpExchange *)((char *)ticket - offsetof(HttpExchange, ticket));
    do_work(exchange);
    if (!awaits_answer(exchange)) {
        respond_late(exchange, exchange->response);
    }
}

static void begin_response(HttpExchange *exchange) {
    PlayerId player = {""};
    read_player(exchange->request.authorization, &player, &(Error){""});
    exchange->ticket.bytes = exchange->request.body->len;
    if (!is_work(&exchange->request)) {
        exchange->response = respond_to(exchange);
    } else if (turnstile_enter(exchange->site->turnstile, &exchange->ticket,
                               share_name(&player, &exchange->caller))) {
        do_work(exchange);
    }
}

HttpExchange *exchange_begin(Site *site, struct lws *connection, const char *path) {
    g_autofree char *encodings = header(connection, WSI_TOKEN_HTTP_ACCEPT_ENCODING);
    g_autofree char *declared = header(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    uint64_t length = declared ? g_ascii_strtoull(declared, NULL, 10) : 0;
    HttpExchange *exchange = g_new(HttpExchange, 1);
    *exchange = (HttpExchange){
        .caller = {answer_caller},
        .ticket = {take_turn},
        .site = site,
        .connection = connection,
        .request = {.is_post = lws_hdr_total_length(connection, WSI_TOKEN_POST_URI) > 0,
                    .path = g_strdup(path),
                    .query = document_is_at(path) ? read_query(connection) : NULL,
                    .host = header(connection, WSI_TOKEN_HOST),
                    .authorization = header(connection, WSI_TOKEN_HTTP_AUTHORIZATION),
                    .cached_tag = header(connection, WSI_TOKEN_HTTP_IF_NONE_MATCH),
                    .accepts_gzip = encodings && strstr(encodings, "gzip"),
                    .body = g_string_new("")},
        .is_head = lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) > 0,
    };
    http_locate_caller(connection, &exchange->caller);
    Error error;
    int refusal = early_refusal(exchange, declared != NULL, length, &error);
    if (refusal) {
        exchange->response = error_response(refusal, &error);
        exchange->must_close = true;
    }
    if (length == 0 || length > MAX_DRAINED) {
        exchange_answer(exchange);
    }
    return exchange;
}

void exchange_receive(HttpExchange *exchange, const char *bytes, size_t length) {
    if (!exchange->response.status && length > 0) {
        g_string_append_len(exchange->request.body, bytes, (gssize)length);
    }
}

void exchange_answer(HttpExchange *exchange) {
    if (!exchange->response.status && !awaits_answer(exchange)) {
        begin_response(exchange);
    }
    if (awaits_answer(exchange)) {
        // Reading stops, or libwebsockets would spin on a request that is pipelined behind this
        // one.
        lws_rx_flow_control(exchange->connection, 0);
        lws_set_timeout(exchange->connection, NO_PENDING_TIMEOUT, 0);
        lws_set_timer_usecs(exchange->connection, HANG_UP_CHECK_INTERVAL);
    } else {
        start_writing(exchange);
    }
}

// The one inline style that is allowed is the printable page's, also where a script opens that.
static const char *security_policy(void) {
    static char *policy;
    if (!policy) {
        guint8 digest[32];
        gsize size = sizeof digest;
        g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
        g_checksum_update(hash, (const guchar *)PRINTABLE_STYLE, -1);
        g_checksum_get_digest(hash, digest, &size);
        g_autofree char *encoded = g_base64_encode(digest, size);
        policy = g_strdup_printf("default-src 'self'; connect-src 'self' https://lichess.org; "
                                 "img-src 'self' data:; style-src 'self' 'sha256-%s'; "
                                 "base-uri 'none'; frame-ancestors 'none'",
                                 encoded);
    }
    return policy;
}

static bool write_headers(const HttpExchange *exchange) {
    const HttpResponse *response = &exchange->response;
    const char *const headers[][2] = {
        {"content-encoding:", response->is_gzipped ? "gzip" : NULL},
        {"vary:", response->tag ? "accept-encoding" : NULL},
        {"etag:", response->tag},
        {"cache-control:", response->tag ? "no-cache" : "no-store"},
        {"content-disposition:", response->disposition},
        {"content-security-policy:", security_policy()},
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

static bool write_chunk(HttpExchange *exchange, const char *body, size_t size) {
    unsigned char buffer[LWS_PRE + CHUNK_SIZE];
    size_t length = MIN(size - exchange->sent, CHUNK_SIZE);
    memcpy(buffer + LWS_PRE, body + exchange->sent, length);
    exchange->sent += length;
    return lws_write(exchange->connection, buffer + LWS_PRE, length,
                     exchange->sent == size ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) >= 0;
}

HttpWriteStatus exchange_write(HttpExchange *exchange) {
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

void exchange_free(HttpExchange *exchange) {
    if (exchange) {
        turnstile_cancel(exchange->site->turnstile, &exchange->ticket);
        caller_leave(&exchange->caller);
        pending_drop(&exchange->search, exchange->site->registry->settings.pool);
        HttpRequest *request = &exchange->request;
        g_free(request->path);
        json_decref(request->query);
        g_free(request->host);
        g_free(request->authorization);
        g_free(request->cached_tag);
        g_string_free(request->body, TRUE);
        g_bytes_unref(exchange->response.body);
        g_free(exchange->response.tag);
        g_free(exchange->response.disposition);
        g_free(exchange);
    }
}
