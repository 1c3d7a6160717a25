#include "server/routes/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/limits.h"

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

int listener_open(const char *host, int *port, Error *error) {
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

int listener_accept(int listener) {
    return accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

int listener_capacity(void) {
    enum { OTHER_FILES = 64 };
    const rlim_t wanted = MAX_CONNECTIONS + OTHER_FILES;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &limit);
    return (int)limit.rlim_cur - OTHER_FILES;
}
