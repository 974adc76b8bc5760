#include "service/listener.h"

#include "base/log.h"
#include "service/service.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

struct evconnlistener *listener_open(enum setting setting)
{
    const char *text = setting_text(setting);
    struct sockaddr_storage address;
    int size = sizeof address;
    if (strchr(text, ':') == NULL ||
        evutil_parse_sockaddr_port(text, (struct sockaddr *)&address, &size) != 0)
        log_fatal("an address must be IP:PORT, such as 127.0.0.1:8080 or [::]:8080", "address",
                  text);

    const unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE;
    struct evconnlistener *listener = evconnlistener_new_bind(
        service_loop(), NULL, NULL, flags, SOMAXCONN, (struct sockaddr *)&address, size);
    if (listener == NULL)
        log_fatal("cannot listen", "address", text, "cause", g_strerror(errno));
    /* Accepted sockets inherit it. */
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return listener;
}
