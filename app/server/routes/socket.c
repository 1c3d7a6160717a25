// The API over a WebSocket: framing, the rate limit, and the queues of messages in and out.
#include "server/routes/transport.h"

struct Socket {
    Visitor visitor; // first, so that its Watcher leads back here
    Site *site;
    struct lws *connection;
    GString *message; // NULL between messages
    GQueue inbox;     // of GString: requests that wait at the turnstile, the first with the ticket
    size_t inbox_bytes;
    TurnstileTicket ticket;
    RateLimit rate_limit;
    int refusals; // by the rate limit, in a row
    GQueue outbox;
    size_t backlog;
};

// libwebsockets needs room before each message.
typedef struct OutgoingMessage {
    size_t length;
    unsigned char bytes[];
} OutgoingMessage;

// A client that does not read is dropped. It gets the whole state again when it comes back.
static void send_message(Watcher *watcher, const char *message) {
    Socket *socket = (Socket *)watcher;
    if (socket->backlog > MAX_BACKLOG) {
        lws_set_timeout(socket->connection, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_ASYNC);
        return;
    }
    size_t length = strlen(message);
    OutgoingMessage *outgoing = g_malloc(sizeof *outgoing + LWS_PRE + length + 1);
    outgoing->length = length;
    memcpy(outgoing->bytes + LWS_PRE, message, length + 1);
    g_queue_push_tail(&socket->outbox, outgoing);
    socket->backlog += length;
    lws_callback_on_writable(socket->connection);
}

bool socket_write(Socket *socket) {
    do {
        g_autofree OutgoingMessage *outgoing = g_queue_pop_head(&socket->outbox);
        if (!outgoing) {
            return true;
        }
        socket->backlog -= outgoing->length;
        if (lws_write(socket->connection, outgoing->bytes + LWS_PRE, outgoing->length,
                      LWS_WRITE_TEXT) < 0) {
            return false;
        }
    } while (socket->outbox.length == 0 || !lws_send_pipe_choked(socket->connection));
    lws_callback_on_writable(socket->connection);
    return true;
}

static bool admit(Socket *socket, Call *call, size_t length, bool is_surplus) {
    if (is_surplus ? FAIL(&call->error, "too many requests: the earlier ones still wait")
                   : rate_limit_spend(&socket->rate_limit, length, &call->error)) {
        socket->refusals = 0;
        return true;
    }
    socket->refusals += 1 + (int)(length / REQUEST_UNIT);
    call->status = HTTP_TOO_MANY_REQUESTS;
    return false;
}

static json_t *run_request(Call *call) {
    const char *name = "";
    bool is_named = call->arguments && argument_required(call->arguments, "call", &call->error) &&
                    argument_text(call->arguments, "call", &name, &call->error);
    return is_named ? call_dispatch(call, name) : NULL;
}

// A request is surplus if the inbox has no room for it.
static void answer(Socket *socket, const GString *message, bool is_surplus) {
    Microseconds start = clock_now();
    Visitor *visitor = &socket->visitor;
    visitor->watcher.heard = registry_uptime(socket->site->registry);
    Call call = {socket->site,
                 visitor,
                 visitor->watcher.player,
                 .status = HTTP_BAD_REQUEST,
                 .review = &visitor->review,
                 .caller = &visitor->caller};
    json_auto_t *request = call_parse(message->str, message->len, &call.error);
    call.arguments = request;
    json_auto_t *result =
        admit(socket, &call, message->len, is_surplus) ? run_request(&call) : NULL;
    if (!json_is_null(result)) {
        visitor_reply(visitor, json_object_get(request, "id"), result, call.status, &call.error);
    }
    if (call.is_paced) {
        rate_limit_refund(&socket->rate_limit, message->len);
    }
    if (call.status != HTTP_TOO_MANY_REQUESTS) {
        rate_limit_charge(&socket->rate_limit, start);
    }
}

static void answer_first(Socket *socket) {
    g_autoptr(GString) message = g_queue_pop_head(&socket->inbox);
    socket->inbox_bytes -= message->len;
    Microseconds start = clock_thread_time();
    answer(socket, message, false);
    turnstile_leave(socket->site->turnstile, &socket->ticket, clock_thread_time() - start);
}

static void answer_while_light(Socket *socket) {
    const Visitor *visitor = &socket->visitor;
    while (socket->inbox.length > 0 && !socket->ticket.account) {
        socket->ticket.bytes = ((GString *)g_queue_peek_head(&socket->inbox))->len;
        if (!turnstile_enter(socket->site->turnstile, &socket->ticket,
                             share_name(&visitor->watcher.player, &visitor->caller))) {
            return;
        }
        answer_first(socket);
    }
}

static void take_turn(TurnstileTicket *ticket) {
    Socket *socket = (Socket *)((char *)ticket - offsetof(Socket, ticket));
    answer_first(socket);
    answer_while_light(socket);
}

static void free_message(void *message) {
    g_string_free(message, TRUE);
}

// Until its `hello` a player's socket has no key, and would wait for all others who have none.
static bool is_greeting(const Socket *socket, const GString *message) {
    enum { GREETING_BYTES = 256 };
    bool may_be = !socket->visitor.watcher.player.text[0] && socket->inbox.length == 0 &&
                  message->len <= GREETING_BYTES;
    json_auto_t *request = may_be ? json_loadb(message->str, message->len, 0, NULL) : NULL;
    return g_strcmp0(json_string_value(json_object_get(request, "call")), "hello") == 0;
}

// Takes the message.
static void take_request(Socket *socket, GString *message) {
    bool is_surplus =
        socket->inbox.length >= REQUEST_BURST || socket->inbox_bytes + message->len > MAX_INBOX;
    if (is_surplus || is_greeting(socket, message)) {
        answer(socket, message, is_surplus);
        free_message(message);
        return;
    }
    g_queue_push_tail(&socket->inbox, message);
    socket->inbox_bytes += message->len;
    answer_while_light(socket);
}

Socket *socket_open(Site *site, struct lws *connection) {
    Socket *socket = g_new(Socket, 1);
    *socket = (Socket){.visitor = {.watcher.send = send_message, .caller = {visitor_answer}},
                       .site = site,
                       .connection = connection,
                       .ticket = {take_turn}};
    http_locate_caller(connection, &socket->visitor.caller);
    return socket;
}

void socket_close(Socket *socket) {
    turnstile_cancel(socket->site->turnstile, &socket->ticket);
    registry_leave(socket->site->registry, &socket->visitor.watcher);
    registry_follow(socket->site->registry, &socket->visitor.watcher, false);
    visitor_drop_pending(&socket->visitor, socket->site->registry->settings.pool);
    g_queue_clear_full(&socket->inbox, free_message);
    g_queue_clear_full(&socket->outbox, g_free);
    g_clear_pointer(&socket->message, free_message);
    g_free(socket);
}

static bool close_with(Socket *socket, enum lws_close_status status, char *reason) {
    lws_close_reason(socket->connection, status, (unsigned char *)reason, strlen(reason));
    return false;
}

bool socket_receive(Socket *socket, const char *fragment, size_t length) {
    if (!socket->message) {
        socket->message = g_string_new("");
    }
    if (socket->message->len + length > MAX_MESSAGE) {
        return close_with(socket, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
                          "a message may hold at most 1 MB");
    }
    g_string_append_len(socket->message, fragment, (gssize)length);
    if (lws_is_final_fragment(socket->connection) &&
        lws_remaining_packet_payload(socket->connection) == 0) {
        take_request(socket, g_steal_pointer(&socket->message));
    }
    return socket->refusals <= REQUEST_BURST ||
           close_with(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION, "too many requests");
}
