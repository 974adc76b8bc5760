#include "support/raw.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct raw {
    int socket;
    const char *sent;
    const char *unread;
};

const char *raw_head(struct request request)
{
    return text(
        "POST %s HTTP/1.1\r\nHost: sanad\r\nAuthorization: Bearer %s\r\nIdempotency-Key: %s\r\n",
        request.path, request.as->token, request.key);
}

struct raw *raw_connect(int port)
{
    struct raw *raw = keep_new(struct raw, 1);
    *raw = (struct raw){socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "", ""};
    keep(raw, (GDestroyNotify)raw_close);

    struct timeval patience = {.tv_sec = PATIENCE_S};
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (setsockopt(raw->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        connect(raw->socket, (struct sockaddr *)&address, sizeof address) != 0)
        story_fail("cannot connect to port %d: %s", port, g_strerror(errno));
    return raw;
}

void raw_close(struct raw *raw)
{
    if (raw->socket >= 0)
        close(raw->socket);
    raw->socket = -1;
}

void raw_send(struct raw *raw, const char *format, ...)
{
    FORMATTED(bytes, format);
    raw->sent = text("%s%.1000s", raw->sent, bytes);
    (void)send(raw->socket, bytes, strlen(bytes), MSG_NOSIGNAL);
}

bool raw_stirs(struct raw *raw, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = raw->socket, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* False once the server has hung up. */
static bool read_more(struct raw *raw)
{
    if (!raw_stirs(raw, PATIENCE_S * 1000))
        story_fail("neither an answer nor a hang-up after:\n%s", raw->sent);
    char bytes[4096];
    ssize_t size = recv(raw->socket, bytes, sizeof bytes, 0);
    if (size > 0)
        raw->unread = text("%s%.*s", raw->unread, (int)size, bytes);
    return size > 0;
}

static const char *take(struct raw *raw, size_t size)
{
    while (strlen(raw->unread) < size)
        if (!read_more(raw))
            size = strlen(raw->unread);
    raw->unread += size;
    return text("%.*s", (int)size, raw->unread - size);
}

const struct answer *raw_answer(struct raw *raw)
{
    struct answer *answer = keep_new(struct answer, 1);
    *answer = (struct answer){.request = raw->sent, .headers = "", .body = "the server hung up"};
    const char *blank_line = NULL;
    while ((blank_line = strstr(raw->unread, "\r\n\r\n")) == NULL)
        if (!read_more(raw))
            return answer;

    answer->headers = take(raw, (size_t)(blank_line - raw->unread) + strlen("\r\n\r\n"));
    if (g_str_has_prefix(answer->headers, "HTTP/1."))
        answer->status = (int)strtol(answer->headers + strlen("HTTP/1.1"), NULL, 10);
    const char *length = header(answer, "Content-Length");
    answer_set_body(answer, take(raw, length != NULL ? strtoul(length, NULL, 10) : 0));
    return answer;
}
