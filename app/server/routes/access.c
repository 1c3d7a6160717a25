#include "server/routes/access.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <string.h>

#include "base/numbers.h"
#include "core/limits.h"

static const char *const LOOPBACK[] = {"localhost", "127.0.0.1", "::1", NULL};

typedef struct WebOrigin {
    char *host; // in lower case, and without brackets
    char *text; // as a browser writes it
} WebOrigin;

static void origin_clear(WebOrigin *origin) {
    g_free(origin->host);
    g_free(origin->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebOrigin, origin_clear)

static WebOrigin origin_of(const char *scheme, const char *host, int port) {
    char *lower = g_ascii_strdown(host, -1);
    bool is_usual = port == (strcmp(scheme, "https") == 0 ? 443 : 80);
    return (WebOrigin){lower, g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, lower,
                                         is_usual ? -1 : port, "", NULL, NULL)};
}

// Both members are NULL unless the URL is http or https, with a host and nothing more.
static WebOrigin read_origin(const char *url) {
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    if (!uri ||
        !g_strv_contains((const char *const[]){"http", "https", NULL}, g_uri_get_scheme(uri)) ||
        !g_uri_get_host(uri) || !*g_uri_get_host(uri) || g_uri_get_userinfo(uri) ||
        strlen(g_uri_get_path(uri)) > 1 || g_uri_get_query(uri) || g_uri_get_fragment(uri)) {
        return (WebOrigin){NULL};
    }
    return origin_of(g_uri_get_scheme(uri), g_uri_get_host(uri), g_uri_get_port(uri));
}

bool access_check_url(const char *public_url, Error *error) {
    g_auto(WebOrigin) origin = public_url ? read_origin(public_url) : (WebOrigin){NULL};
    return !public_url || origin.text ||
           FAIL(error, "expected an address without a path, such as https://chess.example.org");
}

static void allow(Access *access, WebOrigin origin, bool is_printed) {
    if (is_printed) {
        g_ptr_array_add(access->urls, g_strdup(origin.text));
        if (!access->share_url && !g_strv_contains(LOOPBACK, origin.host)) {
            access->share_url = g_strdup(origin.text);
        }
    }
    g_ptr_array_add(access->hosts, origin.host);
    g_ptr_array_add(access->origins, origin.text);
}

static void allow_own_addresses(Access *access, int family, int port, bool are_printed) {
    struct ifaddrs *interfaces = NULL;
    getifaddrs(&interfaces);
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        char name[NI_MAXHOST];
        socklen_t size =
            family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
        // A link-local address carries a %, and no browser accepts it.
        if (each->ifa_addr && each->ifa_addr->sa_family == family && (each->ifa_flags & IFF_UP) &&
            !(each->ifa_flags & IFF_LOOPBACK) &&
            getnameinfo(each->ifa_addr, size, name, sizeof name, NULL, 0, NI_NUMERICHOST) == 0 &&
            !strchr(name, '%')) {
            allow(access, origin_of("http", name, port), are_printed);
        }
    }
    freeifaddrs(interfaces);
}

bool access_is_loopback_only(const char *host, const char *public_url) {
    return !public_url && (!host || g_strv_contains(LOOPBACK, host));
}

Access access_of(const char *host, int port, const char *public_url) {
    Access access = {.urls = g_ptr_array_new_with_free_func(g_free),
                     .hosts = g_ptr_array_new_with_free_func(g_free),
                     .origins = g_ptr_array_new_with_free_func(g_free)};
    bool is_any_ipv6 = g_strcmp0(host, "::") == 0;
    bool is_any = is_any_ipv6 || g_strcmp0(host, "0.0.0.0") == 0;
    const char *local = !host || is_any ? "127.0.0.1" : host;
    if (!public_url || g_strv_contains(LOOPBACK, local)) {
        allow(&access, origin_of("http", local, port), true);
    }
    if (public_url) {
        allow(&access, read_origin(public_url), true);
        g_free(access.share_url);
        access.share_url = g_strdup(access.urls->pdata[access.urls->len - 1]);
    } else if (host) {
        allow_own_addresses(&access, AF_INET, port, is_any);
        allow_own_addresses(&access, AF_INET6, port, is_any_ipv6);
    }
    return access;
}

void access_free(Access *access) {
    g_ptr_array_unref(access->urls);
    g_ptr_array_unref(access->hosts);
    g_ptr_array_unref(access->origins);
    g_free(access->share_url);
}

static bool is_listed(GPtrArray *list, const char *text) {
    return g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL);
}

// A tunnel may change the port, so that is not compared for loopback, nor in a Host.
bool access_allows(const Access *access, const char *host, const char *origin, Error *error) {
    g_autofree char *url = g_strconcat("http://", host, NULL);
    g_auto(WebOrigin) target = read_origin(url);
    if (!target.host ||
        !(g_strv_contains(LOOPBACK, target.host) || is_listed(access->hosts, target.host))) {
        return FAIL(error, "this site does not answer to that Host; see --host and --public-url");
    }
    g_auto(WebOrigin) source = origin ? read_origin(origin) : (WebOrigin){NULL};
    return !origin ||
           (source.host &&
            (g_strv_contains(LOOPBACK, source.host) || is_listed(access->origins, source.text))) ||
           FAIL(error, "this site takes no requests from pages of that Origin");
}

// Fails for loopback, and for what is no address.
static bool name_network(const char *text, char network[NETWORK_SIZE]) {
    enum { IPV4_OFFSET = 12, PREFIX_BYTES = 8 };
    struct in6_addr address;
    uint8_t *ipv4 = address.s6_addr + IPV4_OFFSET;
    bool is_ipv4 = inet_pton(AF_INET, text, ipv4) == 1;
    if (!is_ipv4 && (inet_pton(AF_INET6, text, &address) != 1 || IN6_IS_ADDR_LOOPBACK(&address))) {
        return false;
    }
    if (is_ipv4 || IN6_IS_ADDR_V4MAPPED(&address)) {
        return ipv4[0] != IN_LOOPBACKNET && inet_ntop(AF_INET, ipv4, network, NETWORK_SIZE);
    }
    memset(address.s6_addr + PREFIX_BYTES, 0, sizeof address - PREFIX_BYTES);
    return inet_ntop(AF_INET6, &address, network, NETWORK_SIZE) != NULL;
}

void access_network(const char *peer, const char *forwarded, char network[NETWORK_SIZE]) {
    network[0] = '\0';
    if (!name_network(peer, network) && forwarded) {
        const char *comma = strrchr(forwarded, ',');
        g_autofree char *last = g_strdup(comma ? comma + 1 : forwarded);
        name_network(g_strstrip(last), network);
    }
}

bool rate_limit_spend(RateLimit *rate_limit, size_t bytes, Error *error) {
    const Microseconds price = SECOND / REQUESTS_PER_SECOND;
    Microseconds now = clock_now();
    RateLimit full_at =
        max_int64(*rate_limit, now) + price * (Microseconds)(1 + bytes / REQUEST_UNIT);
    if (full_at - now > REQUEST_BURST * price) {
        return FAIL(error, "too many requests: the limit is %d a second", REQUESTS_PER_SECOND);
    }
    *rate_limit = full_at;
    return true;
}

void rate_limit_refund(RateLimit *rate_limit, size_t bytes) {
    *rate_limit -= SECOND / REQUESTS_PER_SECOND * (Microseconds)(bytes / REQUEST_UNIT);
}
