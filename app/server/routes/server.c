// The network loop: one thread on libwebsockets and libev, which owns the games and the database.
// It wakes for a connection, for a timer (the tick), at the end of the engines' time slice, and
// when another thread has something to report.
#include "server/routes/server.h"

#include <errno.h>
#include <ev.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/threads.h"
#include "io/interrupt.h"
#include "server/rooms/tick.h"
#include "server/rooms/waivers.h"
#include "server/routes/transport.h"

#define TICK_SECONDS 0.1

typedef struct Server {
    Site site;
    Database *database;
    EnginePool *pool;
    int slots; // of the pool
    Crowding crowding;
    GameTicker ticker;
    struct ev_loop *events; // libwebsockets' own would poll every connection for each message
    ev_timer tick;
    ev_timer slice;
    ev_async thread_signal;
    struct lws_context *context;
    int capacity;
    int connections;
} Server;

static bool bind_to(int listener, const struct addrinfo *address, int *port) {
    const int on = 1;
    const int off = 0;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    // The port lies at the same place in both kinds of address.
    struct sockaddr_in6 bound = {0};
    socklen_t size = sizeof bound;
    if (bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&bound, &size) != 0) {
        return false;
    }
    *port = ntohs(bound.sin6_port);
    return true;
}

// Returns a descriptor, or -1. A `*port` of 0 becomes the one that the system chose. The socket is
// opened here, and not by libwebsockets, to say why that fails.
static int listener_open(const char *host, int *port, Error *error) {
    char service[12];
    snprintf(service, sizeof service, "%d", *port);
    struct addrinfo *address;
    int failure =
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (failure) {
        error_set(error, "--host %.60s: %s", host, gai_strerror(failure));
        return -1;
    }
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || !bind_to(listener, address, port)) {
        error_set(error, "cannot listen on %.60s port %d: %s%s", host, *port, strerror(errno),
                  errno == EADDRINUSE ? "; choose another with --port" : "");
        if (listener >= 0) {
            close(listener);
        }
        listener = -1;
    }
    freeaddrinfo(address);
    return listener;
}

// Raises the limit on open files as far as is useful, and returns the connections that it allows.
static int listener_capacity(void) {
    enum { OTHER_FILES = 64, FILES_OF_UPLOAD = 4 };
    const rlim_t wanted = MAX_CONNECTIONS + OTHER_FILES + FILES_OF_UPLOAD * MAX_UPLOADS;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &limit);
    return min_int((int)limit.rlim_cur - OTHER_FILES, MAX_CONNECTIONS);
}

typedef struct SiteConnection {
    HttpExchange *exchange;
    Socket *socket;
} SiteConnection;

static Server *server_of(struct lws *wsi) {
    return lws_context_user(lws_get_context(wsi));
}

static int write_response(struct lws *wsi, SiteConnection *connection) {
    HttpWriteStatus status = exchange_write(connection->exchange);
    if (status == EXCHANGE_GOES_ON) {
        return 0;
    }
    exchange_free(g_steal_pointer(&connection->exchange));
    return status == EXCHANGE_DONE && lws_http_transaction_completed(wsi) == 0 ? 0 : -1;
}

static int on_exchange(struct lws *wsi, enum lws_callback_reasons reason,
                       SiteConnection *connection, const char *in, size_t length) {
    switch (reason) {
    case LWS_CALLBACK_HTTP_BODY:
        exchange_receive(connection->exchange, in, length);
        return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        exchange_answer(connection->exchange);
        return 0;
    case LWS_CALLBACK_TIMER:
        exchange_check_client(connection->exchange);
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return write_response(wsi, connection);
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
        exchange_free(g_steal_pointer(&connection->exchange));
        return 0;
    default:
        return 0;
    }
}

static int on_socket(enum lws_callback_reasons reason, SiteConnection *connection, const char *in,
                     size_t length) {
    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
        return socket_receive(connection->socket, in, length) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return socket_write(connection->socket) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        socket_close(g_steal_pointer(&connection->socket));
        return 0;
    default:
        return 0;
    }
}

static int on_upgrade(struct lws *wsi, char *protocol) {
    // An offer of HTTP/2 may be ignored, but libwebsockets lets a callback only accept or refuse
    // it. It reads the header again afterwards, and serves HTTP/1.1 if that names no protocol.
    if (g_ascii_strcasecmp(protocol, "h2c") == 0) {
        protocol[0] = '\0';
        return 0;
    }
    if (http_allows_socket(&server_of(wsi)->site, wsi, protocol)) {
        return 0;
    }
    lws_return_http_status(wsi, HTTP_FORBIDDEN, "Only /socket upgrades, for this site's own pages");
    return -1;
}

static int on_connection(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                         size_t length) {
    SiteConnection *connection = user;
    switch (reason) {
    case LWS_CALLBACK_WSI_CREATE:
    case LWS_CALLBACK_WSI_DESTROY:
        server_of(wsi)->connections += reason == LWS_CALLBACK_WSI_CREATE ? 1 : -1;
        return 0;
    case LWS_CALLBACK_HTTP:
        exchange_free(connection->exchange);
        connection->exchange = exchange_begin(&server_of(wsi)->site, wsi, in);
        return 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return on_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED:
        connection->socket = socket_open(&server_of(wsi)->site, wsi);
        return 0;
    default:
        if (connection && connection->socket) {
            return on_socket(reason, connection, in, length);
        }
        return connection && connection->exchange ? on_exchange(wsi, reason, connection, in, length)
                                                  : 0;
    }
}

static int on_listener(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                       size_t length) {
    enum { ACCEPTS_AT_ONCE = 32 };
    (void)user;
    (void)in;
    (void)length;
    for (int i = 0; reason == LWS_CALLBACK_RAW_RX_FILE && i < ACCEPTS_AT_ONCE; i++) {
        int descriptor = accept4(lws_get_socket_fd(wsi), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0) {
            break;
        }
        if (server_of(wsi)->connections < server_of(wsi)->capacity) {
            lws_adopt_socket_vhost(lws_get_vhost(wsi), descriptor);
        } else {
            close(descriptor);
        }
    }
    return 0;
}

static const struct lws_protocols PROTOCOLS[] = {
    {"site", on_connection, sizeof(SiteConnection), 4096, .tx_packet_size = 1 << 16},
    {"listener", on_listener},
    {NULL},
};

// Pings keep proxies from closing a quiet game, and find clients that have vanished.
static const lws_retry_bo_t IDLE_POLICY = {.secs_since_valid_ping = 30,
                                           .secs_since_valid_hangup = 90};

// Takes over the listening socket.
static bool open_network(Server *server, int listener, Error *error) {
    server->capacity = listener_capacity();
    server->events = ev_loop_new(EVFLAG_AUTO);
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_LIBEV,
        .foreign_loops = (void **)&server->events,
        .user = server,
        .uid = -1,
        .gid = -1,
        .max_http_header_data = 16384,
        .retry_and_idle_policy = &IDLE_POLICY,
    };
    server->context = server->events ? lws_create_context(&settings) : NULL;
    struct lws_vhost *host = server->context ? lws_create_vhost(server->context, &settings) : NULL;
    return (host && lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC,
                                               (lws_sock_file_fd_type){.filefd = listener},
                                               "listener", NULL)) ||
           FAIL(error, "cannot start libwebsockets with its plug-in for libev");
}

static gboolean is_bucket_full(void *address, void *rate_limit, void *now) {
    (void)address;
    return *(RateLimit *)rate_limit < *(Microseconds *)now;
}

static void on_tick(struct ev_loop *events, ev_timer *timer, int kinds) {
    (void)events;
    (void)kinds;
    Server *server = timer->data;
    tick_games(&server->ticker);
    g_hash_table_foreach_remove(server->site.rate_limits, is_bucket_full,
                                &(Microseconds){clock_now()});
}

static void on_thread_signal(struct ev_loop *events, ev_async *signal, int kinds) {
    (void)kinds;
    Server *server = signal->data;
    pool_advance(server->pool, crowding_has_heavy_work(&server->crowding));
    int jobs = pool_job_count(server->pool);
    server->crowding.engines_are_full = jobs >= server->slots;
    if (jobs > 0) {
        ev_timer_again(events, &server->slice);
    } else {
        ev_timer_stop(events, &server->slice);
    }
    service_deliver(server->site.library);
}

static void on_slice_end(struct ev_loop *events, ev_timer *timer, int kinds) {
    on_thread_signal(events, &((Server *)timer->data)->thread_signal, kinds);
}

// Any thread may call this.
static void wake(void *context) {
    Server *server = context;
    ev_async_send(server->events, &server->thread_signal);
}

static void serve_until(Server *server, const Stop *stop) {
    server->ticker = (GameTicker){.registry = server->site.registry};
    ev_timer_init(&server->tick, on_tick, 0, TICK_SECONDS);
    server->tick.data = server;
    ev_timer_start(server->events, &server->tick);
    ev_timer_init(&server->slice, on_slice_end, 0, (double)TIME_SLICE / SECOND);
    server->slice.data = server;
    // Between any two requests that have stood in line, the loop looks for new ones.
    while (!stop->requested) {
        ev_run(server->events,
               turnstile_advance(server->site.turnstile) ? EVRUN_NOWAIT : EVRUN_ONCE);
    }
}

static bool open_library(Server *server, const ServerSettings *settings, Error *error) {
    Site *site = &server->site;
    int64_t quota = (int64_t)settings->key_quota_mb << 20;
    LibrarySettings library = {
        .path = settings->library_path,
        .shows_host = site->shared.is_loopback_only || settings->shares_library,
        .quota = {quota, quota * KEY_QUOTAS_IN_ALL},
        .database_path = settings->database_path,
        .site_url = site->access.share_url ? site->access.share_url : site->access.urls->pdata[0],
        .wake = wake,
        .context = server,
        .crowding = &server->crowding};
    site->library = service_start(&library, error);
    if (!site->library) {
        return false;
    }
    site->uploads = uploads_new(site->library);
    // Reviews share their proofs, so only one at a time is repeatable. A core is left for play.
    int threads = site->shared.is_loopback_only && !settings->nodes
                      ? max_int(threads_that_fit(MAX_REVIEW_THREADS + 1) - 1, 1)
                      : 1;
    ReviewMeans means = {NULL, settings->store, settings->nodes, settings->hash_mb};
    site->shared.reviews = review_queue_start(settings->library_path, means, site->shared.tables,
                                              threads, &server->crowding.pacer, error);
    return site->shared.reviews != NULL;
}

static bool open_parts(Server *server, const ServerSettings *settings, int listener, Error *error) {
    crowding_init(&server->crowding);
    server->site.shared.tables =
        site_tables_new(settings->tablebase, settings->tables_folder, &server->crowding.pacer);
    server->site.turnstile = turnstile_new(&server->crowding);
    if (!open_network(server, listener, error)) {
        return false;
    }
    ev_async_init(&server->thread_signal, on_thread_signal);
    server->thread_signal.data = server;
    ev_async_start(server->events, &server->thread_signal);
    server->database = database_open(settings->database_path, error);
    if (!server->database || !open_library(server, settings, error)) {
        return false;
    }
    JobResources resources = {settings->hash_mb, settings->nodes, server->site.shared.tables,
                              settings->store};
    server->slots = threads_that_fit(settings->engines);
    server->pool = pool_new(&(PoolSettings){server->slots, resources, wake, server});
    RegistrySettings registry = {
        server->database,           server->pool,        settings->seed, settings->engine_time,
        settings->has_manual_clock, server->site.library};
    server->site.registry = registry_open(&registry, error);
    return server->site.registry != NULL;
}

// The order matters: other threads wake the loop, closing connections leave their rooms, and
// closing rooms cancel jobs.
static void close_parts(Server *server) {
    server->crowding.engines_are_full = false;
    if (server->pool) {
        pool_halt(server->pool);
    }
    g_clear_pointer(&server->site.uploads, uploads_free);
    g_clear_pointer(&server->site.library, service_stop);
    g_clear_pointer(&server->site.shared.reviews, review_queue_stop);
    g_clear_pointer(&server->context, lws_context_destroy);
    g_clear_pointer(&server->events, ev_loop_destroy);
    if (server->site.registry) {
        waivers_cancel_all(server->site.registry);
    }
    g_clear_pointer(&server->site.registry, registry_close);
    g_clear_pointer(&server->pool, pool_free);
    site_tables_free(server->site.shared.tables);
    g_clear_pointer(&server->database, database_close);
    turnstile_free(server->site.turnstile);
    g_hash_table_destroy(server->site.rate_limits);
    access_free(&server->site.access);
}

static void announce(const Access *access, const char *database_path) {
    for (guint i = 0; i < access->urls->len; i++) {
        printf("%s %s/\n", i == 0 ? "Tremolo is at" : "      also at",
               (const char *)access->urls->pdata[i]);
    }
    printf("Games are kept in %s. Ctrl-C stops the server.\n", database_path);
    fflush(stdout);
}

bool server_run(const ServerSettings *settings, Error *error) {
    if (!lazy_library_load(&libwebsockets, error)) {
        return false;
    }
    int port = settings->port;
    int listener = listener_open(settings->host ? settings->host : "127.0.0.1", &port, error);
    if (listener < 0) {
        return false;
    }
    Server server = {
        .site = {.access = access_of(settings->host, port, settings->public_url),
                 .shared = {access_is_loopback_only(settings->host, settings->public_url),
                            .store = settings->store},
                 .rate_limits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)}};
    bool is_open = open_parts(&server, settings, listener, error);
    if (is_open) {
        Stop stop;
        stop_reset(&stop);
        interrupt_stops(&stop);
        termination_stops();
        announce(&server.site.access, settings->database_path);
        serve_until(&server, &stop);
        interrupt_stops(NULL);
    }
    close_parts(&server);
    return is_open;
}
