#include "load.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SILENCE_LIMIT_S = 60,
    READ_SIZE = 64 * 1024,
    EVENTS_PER_WAIT = 256,
    EXCERPT_LENGTH = 600,
};

struct connection {
    int socket;
    GString *answer; /* as much as has arrived */
    unsigned operations;
    gboolean is_upload;
    gint64 sent_at_us;
};

struct run {
    const struct load *load;
    struct request request;
    gint64 started_at_us;
    guint64 sent;
    GPtrArray *idle;      /* connections */
    GArray *latencies_us; /* one gint64 for each answer */
    struct tally tally;
};

static void check(gboolean succeeded, const char *what)
{
    if (!succeeded)
        fail("cannot %s: %s", what, g_strerror(errno));
}

static void allow_many_sockets(void)
{
    struct rlimit limit;
    check(getrlimit(RLIMIT_NOFILE, &limit) == 0, "read the limit on open files");
    limit.rlim_cur = limit.rlim_max;
    check(setrlimit(RLIMIT_NOFILE, &limit) == 0, "raise the limit on open files");
}

/* The socket blocks: a request fits in its buffer, and it is read only when epoll says so. */
static void open_connection(struct connection *connection, int poller)
{
    struct sockaddr_in ingress = {
        .sin_family = AF_INET,
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
        .sin_port = htons((guint16)g_ascii_strtoull(stack_variable("SANAD_LOCAL_PORT"), NULL, 10)),
    };
    struct timeval patience = {.tv_sec = SILENCE_LIMIT_S};
    struct epoll_event readable = {.events = EPOLLIN, .data.ptr = connection};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    check(fd >= 0 && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
              setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
              connect(fd, (struct sockaddr *)&ingress, sizeof ingress) == 0 &&
              epoll_ctl(poller, EPOLL_CTL_ADD, fd, &readable) == 0,
          "connect to the ingress");
    *connection = (struct connection){.socket = fd, .answer = g_string_new(NULL)};
}

static gint64 next_due_us(const struct run *run)
{
    if (run->load->per_second == 0)
        return g_get_monotonic_time();
    return run->started_at_us +
           (gint64)((double)run->sent * G_USEC_PER_SEC / run->load->per_second);
}

static gboolean has_more_to_send(const struct run *run)
{
    const struct load *load = run->load;
    return load->seconds > 0
               ? (double)(next_due_us(run) - run->started_at_us) < load->seconds * G_USEC_PER_SEC
               : run->sent < load->requests;
}

static void send_next(struct run *run, struct connection *connection)
{
    const struct load *load = run->load;
    connection->sent_at_us = next_due_us(run);
    struct request *request = &run->request;
    load->compose(request, run->sent++, load->context);
    request_finish(request);
    connection->operations = request->operations;
    connection->is_upload = request->is_upload;

    struct iovec parts[] = {{request->head->str, request->head->len},
                            {request->body->str, request->body->len}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)};
    ssize_t written = sendmsg(connection->socket, &message, MSG_NOSIGNAL);
    check(written == (ssize_t)(request->head->len + request->body->len), "send a request");
}

static void send_due(struct run *run)
{
    while (run->idle->len > 0 && has_more_to_send(run) &&
           (run->load->per_second == 0 || next_due_us(run) <= g_get_monotonic_time()))
        send_next(run, g_ptr_array_steal_index(run->idle, run->idle->len - 1));
}

/* Where the body starts, or NULL until all of it has arrived. */
static const char *complete_body(const GString *answer)
{
    static const char length_header[] = "\r\nContent-Length:";
    const char *gap = strstr(answer->str, "\r\n\r\n");
    if (gap == NULL)
        return NULL;
    const char *header = strstr(answer->str, length_header);
    if (header == NULL || header > gap)
        fail("an answer has no Content-Length:\n%.*s", EXCERPT_LENGTH, answer->str);
    const char *body = gap + strlen("\r\n\r\n");
    guint64 length = g_ascii_strtoull(header + strlen(length_header), NULL, 10);
    return answer->len - (gsize)(body - answer->str) >= length ? body : NULL;
}

static unsigned occurrences(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

/* Parsing an upload's answer would cost as much CPU as a service spends on it, so its results are
 * found by their text. The count is checked against the database afterwards. */
static void count_answer(struct tally *tally, const struct connection *connection, const char *body)
{
    const char *answer = connection->answer->str;
    unsigned applied = 0;
    unsigned replayed = 0;
    if (connection->is_upload) {
        applied = occurrences(body, "\"status\":201,");
        replayed = MIN(applied, occurrences(body, "\"replayed\":true"));
    } else if (g_str_has_prefix(answer, "HTTP/1.1 201 ")) {
        applied = 1;
        replayed = strstr(answer, "\r\nIdempotent-Replayed: true") != NULL;
    } else if (g_str_has_prefix(answer, "HTTP/1.1 202 ")) {
        tally->queued++;
        return;
    }
    if (applied < connection->operations && tally->failed == 0) {
        const char *problem = strstr(body, "\"code\"");
        note("Not applied: %.*s", EXCERPT_LENGTH, problem != NULL ? problem : answer);
    }
    tally->fresh += applied - replayed;
    tally->replayed += replayed;
    tally->failed += connection->operations - applied;
}

static void receive(struct run *run, struct connection *connection)
{
    static char buffer[READ_SIZE];
    ssize_t length = recv(connection->socket, buffer, sizeof buffer, 0);
    check(length >= 0, "read an answer");
    if (length == 0)
        fail("the ingress closed a connection");
    g_string_append_len(connection->answer, buffer, length);

    const char *body = complete_body(connection->answer);
    if (body == NULL)
        return;
    gint64 latency_us = g_get_monotonic_time() - connection->sent_at_us;
    g_array_append_val(run->latencies_us, latency_us);
    count_answer(&run->tally, connection, body);
    g_string_truncate(connection->answer, 0);
    g_ptr_array_add(run->idle, connection);
    send_due(run);
}

static void receive_all(struct run *run, int poller)
{
    for (send_due(run); run->latencies_us->len < run->sent || has_more_to_send(run);
         send_due(run)) {
        gboolean pacing = run->idle->len > 0 && has_more_to_send(run);
        struct epoll_event events[EVENTS_PER_WAIT];
        int ready =
            epoll_wait(poller, events, EVENTS_PER_WAIT, pacing ? 1 : SILENCE_LIMIT_S * 1000);
        check(ready >= 0 || errno == EINTR, "wait for answers");
        if (ready == 0 && !pacing)
            fail("no answer came for %d seconds", SILENCE_LIMIT_S);
        for (int i = 0; i < ready; i++)
            receive(run, events[i].data.ptr);
    }
}

static int compare_latencies(const void *left, const void *right)
{
    gint64 difference = *(const gint64 *)left - *(const gint64 *)right;
    return (difference > 0) - (difference < 0);
}

static double percentile_ms(const GArray *sorted_us, gsize percent)
{
    if (sorted_us->len == 0)
        return 0;
    gsize rank = sorted_us->len * percent / 100;
    return (double)g_array_index(sorted_us, gint64, rank) / 1000;
}

struct tally load_run(const struct load *load)
{
    allow_many_sockets();
    int poller = epoll_create1(EPOLL_CLOEXEC);
    check(poller >= 0, "create an epoll instance");
    struct connection *connections = g_new0(struct connection, load->connections);
    for (unsigned i = 0; i < load->connections; i++)
        open_connection(&connections[i], poller);

    struct run run = {.load = load,
                      .request = request_new(),
                      .idle = g_ptr_array_new(),
                      .latencies_us = g_array_new(FALSE, FALSE, sizeof(gint64)),
                      .started_at_us = g_get_monotonic_time()};
    for (unsigned i = 0; i < load->connections; i++)
        g_ptr_array_add(run.idle, &connections[i]);
    receive_all(&run, poller);
    run.tally.seconds = seconds_since(run.started_at_us);

    g_array_sort(run.latencies_us, compare_latencies);
    run.tally.median_ms = percentile_ms(run.latencies_us, 50);
    run.tally.p99_ms = percentile_ms(run.latencies_us, 99);

    for (unsigned i = 0; i < load->connections; i++) {
        close(connections[i].socket);
        g_string_free(connections[i].answer, TRUE);
    }
    g_free(connections);
    g_array_unref(run.latencies_us);
    g_ptr_array_unref(run.idle);
    request_free(&run.request);
    close(poller);
    return run.tally;
}
