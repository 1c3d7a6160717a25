#include "server/routes/server.h"

#include "io/interrupt.h"
#include "server/engines/archive.h"
#include "server/routes/listener.h"
#include "server/routes/loop.h"

typedef struct Server {
    Site site;
    Loop *loop;
    Database *database;
    Archive *archive;
    Pool *pool;
} Server;

static bool open_parts(Server *server, const ServerSettings *settings, int listener, Error *error) {
    server->loop = loop_open(&server->site, listener, error);
    server->database = server->loop ? database_open(settings->database_path, error) : NULL;
    server->archive = archive_new();
    PoolSettings pool = {settings->engines, settings->hash_mb,   settings->nodes, loop_wake,
                         server->loop,      settings->tablebase, server->archive};
    server->pool = server->database ? pool_start(&pool, error) : NULL;
    HallSettings hall = {server->database, server->pool, settings->seed, settings->engine_time,
                         settings->has_manual_clock};
    server->site.hall = server->pool ? hall_open(&hall, error) : NULL;
    return server->site.hall != NULL;
}

// The engines wake the network, whose connections watch rooms, which cancel the engines' jobs.
static void close_parts(Server *server) {
    if (server->pool) {
        pool_halt(server->pool);
    }
    g_clear_pointer(&server->loop, loop_close);
    g_clear_pointer(&server->site.hall, hall_close);
    g_clear_pointer(&server->pool, pool_free);
    archive_free(server->archive);
    g_clear_pointer(&server->database, database_close);
    g_hash_table_destroy(server->site.allowances);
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
    int port = settings->port;
    int listener = listener_open(settings->host ? settings->host : "127.0.0.1", &port, error);
    if (listener < 0) {
        return false;
    }
    Server server = {
        .site = {.access = access_of(settings->host, port, settings->public_url),
                 .allowances = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)}};
    bool is_open = open_parts(&server, settings, listener, error);
    if (is_open) {
        Stop stop;
        stop_reset(&stop);
        interrupt_stops(&stop);
        termination_stops();
        announce(&server.site.access, settings->database_path);
        loop_run(server.loop, &stop);
        interrupt_stops(NULL);
    }
    close_parts(&server);
    return is_open;
}
