#include "network.h"

#include "waiting.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

struct proxy {
    enum service service;
    int listener, server_port;
};

/* Each direction has a thread, and each thread a reference. */
struct link {
    enum service service;
    int client, server;
};

static GMutex lock;
static GList *links;
static atomic_int commits_to_drop;

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static void sever(const struct link *link)
{
    shutdown(link->client, SHUT_RDWR);
    shutdown(link->server, SHUT_RDWR);
}

static void close_link(void *pointer)
{
    struct link *link = pointer;
    g_mutex_lock(&lock);
    links = g_list_remove(links, link);
    g_mutex_unlock(&lock);
    close(link->client);
    close(link->server);
}

static bool is_commit_to_drop(const char *bytes, size_t size)
{
    static const char command_complete[] = "C\0\0\0\13COMMIT";
    return commits_to_drop > 0 && memmem(bytes, size, command_complete, sizeof command_complete) &&
           commits_to_drop-- > 0;
}

static void pump(struct link *link, int from, int to)
{
    bool from_postgres = link->service == POSTGRES && from == link->server;
    char bytes[32 * 1024];
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (ssize_t size; (size = recv(from, bytes, sizeof bytes, 0)) > 0;)
        if ((from_postgres && is_commit_to_drop(bytes, (size_t)size)) ||
            send(to, bytes, (size_t)size, MSG_NOSIGNAL) != size)
            break;
    sever(link);
    g_atomic_rc_box_release_full(link, close_link);
}

static void *pump_requests(void *pointer)
{
    struct link *link = pointer;
    pump(link, link->client, link->server);
    return NULL;
}

static void *pump_replies(void *pointer)
{
    struct link *link = pointer;
    pump(link, link->server, link->client);
    return NULL;
}

static void open_link(const struct proxy *proxy, int client)
{
    struct link *link = g_atomic_rc_box_new(struct link);
    *link = (struct link){proxy->service, client, socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct sockaddr_in address = loopback(proxy->server_port);
    if (connect(link->server, (struct sockaddr *)&address, sizeof address) != 0) {
        g_atomic_rc_box_release_full(link, close_link);
        return;
    }
    g_mutex_lock(&lock);
    links = g_list_prepend(links, link);
    g_mutex_unlock(&lock);
    g_thread_unref(g_thread_new("requests", pump_requests, g_atomic_rc_box_acquire(link)));
    g_thread_unref(g_thread_new("replies", pump_replies, link));
}

static void *accept_clients(void *pointer)
{
    const struct proxy *proxy = pointer;
    for (int client; (client = accept4(proxy->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;)
        open_link(proxy, client);
    give_up("a proxy cannot accept: %s", g_strerror(errno));
}

static void start_proxies(enum service service, int count, enum port port, enum port server_port)
{
    static struct proxy proxies[SERVICES][BROKERS];
    for (int copy = 0; copy < count; copy++) {
        struct proxy *proxy = &proxies[service][copy];
        *proxy = (struct proxy){service, socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
                                port_at(server_port, copy)};
        struct sockaddr_in address = loopback(port_at(port, copy));
        setsockopt(proxy->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
        if (bind(proxy->listener, (struct sockaddr *)&address, sizeof address) != 0 ||
            listen(proxy->listener, SOMAXCONN) != 0)
            give_up("cannot listen on port %d: %s", port_at(port, copy), g_strerror(errno));
        g_thread_unref(g_thread_new("proxy", accept_clients, proxy));
    }
}

void network_start(void)
{
    start_proxies(POSTGRES, 1, PORT_POSTGRES_PROXY, PORT_POSTGRES);
    start_proxies(KAFKA, BROKERS, PORT_BROKER_PROXY, PORT_BROKER);
    start_proxies(INGRESS, COPIES, PORT_API_PROXY, PORT_API);
}

void network_cut(enum service service)
{
    g_mutex_lock(&lock);
    for (const GList *each = links; each != NULL; each = each->next)
        if (((struct link *)each->data)->service == service)
            sever(each->data);
    g_mutex_unlock(&lock);
}

void network_drop_commits(int count)
{
    commits_to_drop = count;
    AWAIT(commits_to_drop <= 0, "%d COMMITs had been answered", count);
}
