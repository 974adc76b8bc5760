#include "proxy.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    DELAY_US = 150 * 1000
};

struct proxy {
    int listener, api_port;
    const char *url;
    const enum fault *script;
    size_t length;
    GThread *acceptor;
    GThreadPool *carriers;

    GMutex lock; /* over the rest */
    size_t connections, requests, offences;
    GHashTable *forbidden; /* each key's last connection that may carry it */
};

struct connection {
    int socket;
    size_t number;
};

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

/* One HTTP message with its Content-Length, or NULL if the other side hangs up first. */
static GString *receive(int socket)
{
    g_autoptr(GString) message = g_string_new(NULL);
    for (size_t size = SIZE_MAX; message->len < size;) {
        char bytes[16384];
        ssize_t count = read(socket, bytes, sizeof bytes);
        if (count <= 0)
            return NULL;
        g_string_append_len(message, bytes, count);
        const char *end = strstr(message->str, "\r\n\r\n");
        const char *length = strstr(message->str, "Content-Length:");
        if (end != NULL)
            size = (size_t)(end + 4 - message->str) +
                   (length == NULL ? 0 : strtoul(strchr(length, ' '), NULL, 10));
    }
    return g_steal_pointer(&message);
}

static bool transmit(int socket, const GString *message)
{
    return message != NULL &&
           send(socket, message->str, message->len, MSG_NOSIGNAL) == (ssize_t)message->len;
}

static GString *forward(const struct proxy *proxy, const GString *request)
{
    struct sockaddr_in api = loopback(proxy->api_port);
    int upstream = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool sent =
        connect(upstream, (struct sockaddr *)&api, sizeof api) == 0 && transmit(upstream, request);
    GString *reply = sent ? receive(upstream) : NULL;
    close(upstream);
    return reply;
}

static enum fault judge(struct proxy *proxy, const GString *request, size_t connection)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&proxy->lock);
    const char *body = strstr(request->str, "\r\n\r\n");
    GHashTableIter each;
    void *key = NULL, *last = NULL;
    g_hash_table_iter_init(&each, proxy->forbidden);
    while (g_hash_table_iter_next(&each, &key, &last))
        proxy->offences += connection > GPOINTER_TO_SIZE(last) && strstr(body, key) != NULL;
    (void)locked;
    return proxy->script[proxy->requests++ % proxy->length];
}

/* NULL to hang up. */
static GString *reply_to(const struct proxy *proxy, const GString *request, enum fault fault)
{
    if (fault == FAULT_ANSWER_500)
        return g_string_new("HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\n\r\n");
    if (fault == FAULT_PORTAL)
        return g_string_new("HTTP/1.1 200 OK\r\nContent-Length: 13\r\n\r\n<html></html>");
    if (fault == FAULT_DELAY)
        g_usleep(DELAY_US);
    g_autoptr(GString) unheard =
        fault == FAULT_DROP_REPLY || fault == FAULT_REPEAT ? forward(proxy, request) : NULL;
    (void)unheard;
    return fault == FAULT_DROP_REPLY || fault == FAULT_DROP_REQUEST ? NULL
                                                                    : forward(proxy, request);
}

static void carry(void *pointer, void *proxy)
{
    g_autofree struct connection *connection = pointer;
    for (bool open = true; open;) {
        g_autoptr(GString) request = receive(connection->socket);
        g_autoptr(GString) reply =
            request == NULL ? NULL
                            : reply_to(proxy, request, judge(proxy, request, connection->number));
        open = transmit(connection->socket, reply);
    }
    close(connection->socket);
}

static void *accept_all(void *pointer)
{
    struct proxy *proxy = pointer;
    for (int socket; (socket = accept4(proxy->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        g_mutex_lock(&proxy->lock);
        struct connection connection = {socket, ++proxy->connections};
        g_mutex_unlock(&proxy->lock);
        g_thread_pool_push(proxy->carriers, g_memdup2(&connection, sizeof connection), NULL);
    }
    return NULL;
}

static void stop_proxy(void *pointer)
{
    struct proxy *proxy = pointer;
    shutdown(proxy->listener, SHUT_RDWR);
    g_thread_join(proxy->acceptor);
    g_thread_pool_free(proxy->carriers, FALSE, TRUE);
    close(proxy->listener);
    g_hash_table_unref(proxy->forbidden);
}

struct proxy *start_proxy(const enum fault *script, size_t length)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(bind(listener, (struct sockaddr *)&address, size) == 0 &&
                listen(listener, SOMAXCONN) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &size) == 0);

    struct proxy *proxy = keep_new(struct proxy, 1);
    *proxy =
        (struct proxy){.listener = listener,
                       .api_port = api_port(),
                       .url = text("http://127.0.0.1:%d", ntohs(address.sin_port)),
                       .script = script,
                       .length = length,
                       .carriers = g_thread_pool_new(carry, proxy, -1, FALSE, NULL),
                       .forbidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    proxy->acceptor = g_thread_new("proxy", accept_all, proxy);
    return keep(proxy, stop_proxy);
}

const char *proxy_url(const struct proxy *proxy)
{
    return proxy->url;
}

static size_t read_count(struct proxy *proxy, const size_t *count)
{
    g_mutex_lock(&proxy->lock);
    size_t value = *count;
    g_mutex_unlock(&proxy->lock);
    return value;
}

size_t proxy_requests(struct proxy *proxy)
{
    return read_count(proxy, &proxy->requests);
}

size_t proxy_offences(struct proxy *proxy)
{
    return read_count(proxy, &proxy->offences);
}

void proxy_forbid(struct proxy *proxy, const char *key)
{
    g_mutex_lock(&proxy->lock);
    if (!g_hash_table_contains(proxy->forbidden, key))
        g_hash_table_insert(proxy->forbidden, g_strdup(key), GSIZE_TO_POINTER(proxy->connections));
    g_mutex_unlock(&proxy->lock);
}
