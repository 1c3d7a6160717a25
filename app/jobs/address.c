#include "jobs/address.h"

#include "jobs/link.h"

bool address_read(const char *text, Address *address, Error *error) {
    if (!LINK) {
        return FAIL(error, "--cluster: this program was built without Gearman; install "
                           "libgearman-dev, and build it again");
    }
    g_autofree char *authority = g_strconcat("//", text, NULL);
    g_autofree char *user = NULL;
    g_autofree char *host = NULL;
    *address = (Address){text};
    if (strpbrk(text, "/?#") ||
        !g_uri_split(authority, G_URI_FLAGS_NONE, NULL, &user, &host, &address->port, NULL, NULL,
                     NULL, NULL) ||
        user || !host || !host[0] || address->port < 1 ||
        g_strlcpy(address->host, host, HOST_ROOM) >= HOST_ROOM) {
        return FAIL(error, "--cluster: expected HOST:PORT, such as localhost:4730, not \"%.40s\"",
                    text);
    }
    return true;
}
