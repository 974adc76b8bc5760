#include "messaging/addresses.h"

#include "base/log.h"
#include "base/settings.h"

#include <arpa/inet.h>

/* An IPv4 address is held in its mapped form, ::ffff:a.b.c.d, so both spellings meet one rule. */
struct network {
    struct in6_addr address;
    unsigned bits;
};

enum {
    IPV4_AT = 12
};

/* IPv4, and the only part of IPv6 that is routed on the Internet. That leaves out loopback,
 * link-local, unique-local and multicast addresses, and NAT64's and the like that embed IPv4. */
#define UNICAST "0.0.0.0/0 2000::/3"
/* From IANA's registries of special-purpose addresses. Teredo and 6to4 embed IPv4 too. */
#define SPECIAL                                                                                 \
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 " \
    "192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 "  \
    "224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20"

static struct in6_addr mapped(struct in_addr ipv4)
{
    struct in6_addr address = {.s6_addr = {[IPV4_AT - 2] = 0xff, 0xff}};
    memcpy(address.s6_addr + IPV4_AT, &ipv4, sizeof ipv4);
    return address;
}

static bool parse_network(const char *text, struct network *network)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    struct in_addr ipv4;
    bool is_ipv4 = inet_pton(AF_INET, parts[0], &ipv4) == 1;
    unsigned skipped = is_ipv4 ? 8 * IPV4_AT : 0;
    guint64 bits = 128 - skipped;
    if (is_ipv4)
        network->address = mapped(ipv4);
    else if (inet_pton(AF_INET6, parts[0], &network->address) != 1)
        return false;
    if (parts[1] != NULL && !g_ascii_string_to_unsigned(parts[1], 10, 0, bits, &bits, NULL))
        return false;
    network->bits = skipped + (unsigned)bits;
    return true;
}

GArray *networks_parse(const char *list)
{
    g_autoptr(GArray) networks = g_array_new(FALSE, FALSE, sizeof(struct network));
    g_auto(GStrv) texts = g_strsplit_set(list, ", \n", 0);
    for (char **text = texts; *text != NULL; text++) {
        struct network network;
        if (**text == '\0')
            continue;
        if (!parse_network(*text, &network))
            return NULL;
        g_array_append_val(networks, network);
    }
    return g_steal_pointer(&networks);
}

static void *parse_once(void *list)
{
    return networks_parse(list == NULL ? "" : list);
}

const GArray *trusted_networks(void)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *trusted =
        g_once(&once, parse_once, (void *)setting_text(SETTING_WEBHOOK_TRUSTED_NETWORKS));
    if (trusted == NULL)
        log_fatal("SANAD_WEBHOOK_TRUSTED_NETWORKS must list networks like 10.1.0.0/16 or fd00::/8");
    return trusted;
}

static bool lies_in(const GArray *networks, const struct in6_addr *address)
{
    for (unsigned i = 0; i < networks->len; i++) {
        const struct network *network = &g_array_index(networks, struct network, i);
        const uint8_t *ours = network->address.s6_addr;
        unsigned whole = network->bits / 8;
        unsigned rest = network->bits % 8;
        if (memcmp(ours, address->s6_addr, whole) == 0 &&
            (rest == 0 || (ours[whole] ^ address->s6_addr[whole]) >> (8 - rest) == 0))
            return true;
    }
    return false;
}

static bool allowed(const struct in6_addr *address, bool by_https, const GArray *trusted)
{
    static GOnce unicast = G_ONCE_INIT;
    static GOnce special = G_ONCE_INIT;
    return lies_in(trusted, address) ||
           (by_https && lies_in(g_once(&unicast, parse_once, UNICAST), address) &&
            !lies_in(g_once(&special, parse_once, SPECIAL), address));
}

bool address_is_allowed(const struct sockaddr *address, bool by_https, const GArray *trusted)
{
    if (address->sa_family == AF_INET6)
        return allowed(&((const struct sockaddr_in6 *)address)->sin6_addr, by_https, trusted);
    if (address->sa_family != AF_INET)
        return false;
    struct in6_addr as_ipv6 = mapped(((const struct sockaddr_in *)address)->sin_addr);
    return allowed(&as_ipv6, by_https, trusted);
}

bool url_is_https(const char *url)
{
    return g_strcmp0(g_uri_peek_scheme(url), "https") == 0;
}

bool url_is_well_formed(const char *url)
{
    for (const char *at = url; *at != '\0'; at++)
        if (!g_ascii_isgraph(*at))
            return false;
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    return uri != NULL && (url_is_https(url) || g_str_equal(g_uri_get_scheme(uri), "http")) &&
           g_uri_get_host(uri) != NULL && *g_uri_get_host(uri) != '\0' &&
           g_uri_get_userinfo(uri) == NULL && g_uri_get_fragment(uri) == NULL;
}

bool url_may_be_allowed(const char *url, const GArray *trusted)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    struct network literal;
    if (parse_network(g_uri_get_host(uri), &literal))
        return allowed(&literal.address, url_is_https(url), trusted);
    return url_is_https(url) || trusted->len > 0;
}
