#include "ingress/http/connections.h"

#include "base/settings.h"
#include "base/times.h"
#include "ingress/http/bounds.h"
#include "ingress/http/occupancy.h"
#include "ingress/http/raw_responses.h"
#include "service/service.h"
#include "service/shares.h"
#include "service/timer.h"

#include <event2/bufferevent_ssl.h>
#include <openssl/ssl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

/* Bodies are buffered before anyone is authenticated, so all of them together have limits. */
#define MOST_IN_TRANSIT ((size_t)64 * 1024 * 1024)
#define MOST_UNASSIGNED ((size_t)64 * 1024 * 1024) /* whole, and of no known station yet */
/* Closing at once would reset a client that is still sending, and it would not see why. */
#define LINGER (2 * SECOND)
#define DRAIN_GRACE (5 * SECOND)
/* A connection that was used a moment ago may have its next request on the way. */
#define JUST_USED (100 * MILLISECOND)

/* Descriptors kept for PostgreSQL and Kafka, and for connections that are being rejected. */
enum {
    OTHER_DESCRIPTORS = 128,
    MOST_REJECTED = 128
};

/* Estimates of memory outside the evbuffers. OpenSSL buffers a TLS record until it is whole. evhttp
 * allocates for each piece of a header that it reads, so many short headers take ten times their
 * size. */
enum {
    RECORD_BYTES = 40 * 1024,
    PIECE_BYTES = 48
};

/* A handshake takes about 45 KiB, so clients beyond this many wait in the kernel's queue. Meanwhile
 * stalled handshakes are dropped: sooner if no ClientHello has come, since that needs no round
 * trip. */
#define MOST_HANDSHAKES 1024
#define CROWDED_HELLO (500 * MILLISECOND)
#define CROWDED_HANDSHAKE (3 * SECOND)

struct connection {
    struct occupant occupant; /* first, so that an occupant casts to its connection */
    struct connections *all;
    struct bufferevent *stream;
    struct evbuffer *input, *output;
    SSL *session; /* NULL for clear text */
    struct evhttp_connection *http;
    struct evbuffer_cb_entry *input_watch, *output_watch;
    struct timer *check; /* for what must not be done from inside evhttp's own callbacks */

    /* Of the current request. */
    size_t received;
    size_t parsed; /* the memory of what evhttp has taken out of the input */
    size_t largest_body;
    bool sized;          /* whether its first line has set `largest_body` */
    int32_t station;     /* 0 until it is assigned */
    size_t answer_bytes; /* counted against that station */
};

struct connections {
    GHashTable *by_http;
    struct occupancy occupancy;
    struct shares *answers; /* the bytes of those that are being sent */
    size_t most;
    size_t unadopted; /* accepted, and not adopted yet */
    int64_t timeouts[PHASE_COUNT];
};

/* Takes all the descriptors that the system allows. */
size_t connections_most(void)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    const rlim_t reserved = OTHER_DESCRIPTORS + MOST_REJECTED;
    return MIN((rlim_t)setting_number(SETTING_MAX_CONNECTIONS),
               MAX(descriptors.rlim_cur, 2 * reserved) - reserved);
}

struct connections *connections_new(void)
{
    int64_t request_timeout = setting_number(SETTING_REQUEST_TIMEOUT_S) * SECOND;
    int64_t idle_timeout = setting_number(SETTING_IDLE_TIMEOUT_S) * SECOND;
    struct connections *all = g_new(struct connections, 1);
    *all = (struct connections){
        .by_http = g_hash_table_new(NULL, NULL),
        .answers = shares_new(MOST_IN_TRANSIT),
        .most = connections_most(),
        .timeouts = {[IDLE] = idle_timeout,
                     [HANDSHAKING] = MIN(idle_timeout, request_timeout),
                     [RECEIVING] = request_timeout,
                     [HANDLING] = INT64_MAX, /* each route has its own */
                     [RESPONDING] = request_timeout,
                     [LINGERING] = LINGER},
    };
    return all;
}

void connections_free(struct connections *connections)
{
    g_hash_table_unref(connections->by_http);
    shares_free(connections->answers);
    g_free(connections);
}

/* An unsent answer counts for at most a quarter of the budget, so that one alone cannot exhaust
 * it. */
static void count_memory(struct connection *connection)
{
    bool counted_by_station = connection->station != 0 && connection->occupant.phase == HANDLING;
    size_t parsed = counted_by_station ? 0 : connection->parsed;
    size_t unsent =
        counted_by_station ? 0 : MIN(evbuffer_get_length(connection->output), MOST_IN_TRANSIT / 4);
    bool in_record = connection->session != NULL && connection->occupant.phase == RECEIVING;
    occupancy_set_bytes(&connection->all->occupancy, &connection->occupant,
                        evbuffer_get_length(connection->input) + parsed + unsent +
                            (in_record ? RECORD_BYTES : 0));
}

static void enter(struct connection *connection, enum phase phase)
{
    occupancy_enter(&connection->all->occupancy, &connection->occupant, phase,
                    g_get_monotonic_time());
    count_memory(connection);
}

static void disconnect(struct occupant *occupant)
{
    evhttp_connection_free(((struct connection *)occupant)->http);
}

/* libevent frees a session only after the loop's other pending events, and thousands of those may
 * each allocate a TLS record's buffer first. */
static void release_session(SSL *session)
{
    SSL_set_app_data(session, NULL);
    SSL_clear(session);
    SSL_free_buffers(session);
}

static void unassign(struct connection *connection)
{
    shares_give_back(connection->all->answers, connection->station, connection->answer_bytes);
    connection->station = 0;
    connection->answer_bytes = 0;
}

static void forget(G_GNUC_UNUSED struct evhttp_connection *http, void *pointer)
{
    struct connection *connection = pointer;
    struct connections *all = connection->all;
    unassign(connection);
    occupancy_leave(&all->occupancy, &connection->occupant);
    g_hash_table_remove(all->by_http, connection->http);
    metric_set(METRIC_connections, g_hash_table_size(all->by_http));
    evbuffer_remove_cb_entry(connection->input, connection->input_watch);
    evbuffer_remove_cb_entry(connection->output, connection->output_watch);
    if (connection->session != NULL)
        release_session(connection->session);
    bufferevent_decref(connection->stream);
    timer_free(connection->check);
    g_free(connection);
}

static bool is_over_budget(const struct connections *all)
{
    return occupancy_bytes(&all->occupancy, IN_TRANSIT) > MOST_IN_TRANSIT;
}

/* The oldest unread answer of a station whose answers take over a quarter of the budget. */
static struct occupant *oldest_over_share(const struct connections *all,
                                          const struct occupant *spared)
{
    for (const GList *link = all->occupancy.occupants[RESPONDING].head; link != NULL;
         link = link->next) {
        struct connection *connection = link->data;
        if (&connection->occupant != spared &&
            shares_held(all->answers, connection->station) > MOST_IN_TRANSIT / 4)
            return &connection->occupant;
    }
    return NULL;
}

static struct occupant *first_to_drop(const struct connections *all, const struct occupant *spared)
{
    struct occupant *occupant = oldest_over_share(all, spared);
    return occupant != NULL
               ? occupant
               : occupancy_oldest_large(&all->occupancy, IN_TRANSIT, MOST_IN_TRANSIT, spared);
}

/* This frees other connections, which is safe only directly from the loop, or while reading this
 * one. */
static void free_memory_for(const struct connection *connection)
{
    const struct connections *all = connection->all;
    for (struct occupant *occupant;
         is_over_budget(all) && (occupant = first_to_drop(all, &connection->occupant)) != NULL;)
        disconnect(occupant);
}

static bool free_place_in(unsigned phases, int64_t grace, const struct connection *newcomer)
{
    struct occupant *oldest =
        occupancy_oldest(&newcomer->all->occupancy, phases, &newcomer->occupant);
    if (oldest == NULL || newcomer->occupant.since - oldest->since < grace)
        return false;
    disconnect(oldest);
    return true;
}

/* Closing an idle connection costs its client least. */
static bool free_place_for(const struct connection *newcomer)
{
    return free_place_in(1 << IDLE, SECOND, newcomer) ||
           free_place_in(UP_TO_THE_CLIENT, JUST_USED, newcomer);
}

static void discard_input(struct bufferevent *stream, G_GNUC_UNUSED void *connection)
{
    struct evbuffer *input = bufferevent_get_input(stream);
    evbuffer_drain(input, evbuffer_get_length(input));
}

static void end_output(struct bufferevent *stream, G_GNUC_UNUSED void *connection)
{
    shutdown(bufferevent_getfd(stream), SHUT_WR);
}

static void close_on_end(G_GNUC_UNUSED struct bufferevent *stream, short what, void *connection)
{
    if (what != BEV_EVENT_CONNECTED) /* which only says that a TLS handshake is done */
        disconnect(connection);
}

/* Takes the stream over from evhttp, answers, and lingers. */
static void reject(struct connection *connection, enum problem problem)
{
    enter(connection, LINGERING);
    bufferevent_setcb(connection->stream, discard_input, end_output, close_on_end, connection);
    discard_input(connection->stream, connection);
    write_raw_problem(connection->output, problem, connection->largest_body);
    bufferevent_enable(connection->stream, EV_READ | EV_WRITE);
}

static void replace_library_error(struct connection *connection)
{
    enum problem problem = take_library_error(connection->output);
    if (problem != PROBLEM_NONE)
        reject(connection, problem);
}

static void note_handshake(const SSL *session, int where, G_GNUC_UNUSED int result)
{
    struct connection *connection = SSL_get_app_data(session);
    if (connection != NULL && where == SSL_CB_HANDSHAKE_DONE &&
        connection->occupant.phase == HANDSHAKING)
        enter(connection, IDLE);
}

/* A request begins with its first record's header, long before any of it can be decrypted. */
static void note_record(int writing, G_GNUC_UNUSED int version, int type,
                        G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t size, SSL *session,
                        G_GNUC_UNUSED void *unused)
{
    struct connection *connection = SSL_get_app_data(session);
    if (connection == NULL || writing || type != SSL3_RT_HEADER ||
        connection->occupant.phase != IDLE)
        return;
    enter(connection, RECEIVING);
    free_memory_for(connection);
}

static void await_client(struct connection *connection)
{
    if (connection->session != NULL) {
        SSL_set_app_data(connection->session, connection);
        SSL_set_info_callback(connection->session, note_handshake);
        SSL_set_msg_callback(connection->session, note_record);
    }
    enter(connection, connection->session != NULL ? HANDSHAKING : IDLE);
}

/* By now evhttp has made its connection, and passes it to the stream's callbacks. */
static void adopt(struct connection *connection)
{
    struct connections *all = connection->all;
    void *http = NULL;
    all->unadopted--;
    bufferevent_getcb(connection->stream, NULL, NULL, NULL, &http);
    connection->http = http;
    if (http == NULL) {
        forget(NULL, connection);
        return;
    }
    g_hash_table_insert(all->by_http, http, connection);
    evhttp_connection_set_closecb(http, forget, connection);
    evhttp_connection_set_max_body_size(http, (ev_ssize_t)connection->largest_body);
    await_client(connection);

    size_t count = g_hash_table_size(all->by_http);
    metric_set(METRIC_connections, (int64_t)count);
    if (count <= all->most || free_place_for(connection))
        return;
    if (count > all->most + MOST_REJECTED)
        disconnect(&connection->occupant);
    else
        reject(connection, OVERLOADED);
}

/* Requests that await authentication cannot be dropped, so while they hold too much memory, new
 * large ones are refused. */
static bool must_retry_later(const struct connection *connection)
{
    return connection->received > LARGEST_HEADERS &&
           occupancy_bytes(&connection->all->occupancy, 1 << HANDLING) > MOST_UNASSIGNED;
}

/* Chunks' sizes and extensions count against none of evhttp's limits. */
static bool is_endless(const struct connection *connection)
{
    return connection->received > connection->largest_body + LARGEST_UPLOAD;
}

static void check(void *pointer)
{
    struct connection *connection = pointer;
    if (connection->http == NULL)
        adopt(connection);
    else if (connection->occupant.phase > RECEIVING)
        free_memory_for(connection);
    else if (evbuffer_get_length(connection->output) > 0)
        replace_library_error(connection);
    else if (is_endless(connection) || must_retry_later(connection))
        reject(connection, is_endless(connection) ? BODY_TOO_LARGE : OVERLOADED);
}

static void allow_body(struct connection *connection, size_t largest)
{
    connection->largest_body = largest;
    bufferevent_setwatermark(connection->stream, EV_READ, 0, largest + 2 * (size_t)LARGEST_UPLOAD);
    if (connection->http != NULL)
        evhttp_connection_set_max_body_size(connection->http, (ev_ssize_t)largest);
}

/* Sets the body's limit from the request line, since evhttp has no hook between the headers and the
 * body but leaves that line in the buffer until it is whole. A bank statement has a query string
 * only when it is a sheet. The router checks again. */
static void size_request(struct connection *connection)
{
    char start[sizeof "POST /v1/statements?"] = "";
    connection->sized =
        evbuffer_copyout(connection->input, start, sizeof start - 1) == sizeof start - 1;
    bool is_sheet =
        g_str_has_prefix(start, "POST /v1/imports/") || g_str_equal(start, "POST /v1/statements?");
    size_t largest = is_sheet ? LARGEST_SHEET : LARGEST_UPLOAD;
    if (largest != connection->largest_body)
        allow_body(connection, largest);
}

static void receive(struct connection *connection, size_t bytes)
{
    if (connection->occupant.phase == IDLE)
        enter(connection, RECEIVING);
    if (connection->occupant.phase == RECEIVING && !connection->sized)
        size_request(connection);
    connection->received += bytes;
    if (is_endless(connection) || must_retry_later(connection))
        timer_after(connection->check, 0);
}

static void on_input(G_GNUC_UNUSED struct evbuffer *input, const struct evbuffer_cb_info *change,
                     void *pointer)
{
    struct connection *connection = pointer;
    if (change->n_deleted > 0 && connection->occupant.phase != LINGERING)
        connection->parsed += change->n_deleted + PIECE_BYTES;
    count_memory(connection);
    if (change->n_added > 0) {
        receive(connection, change->n_added);
        free_memory_for(connection);
    }
}

static void on_output(G_GNUC_UNUSED struct evbuffer *output, const struct evbuffer_cb_info *change,
                      void *pointer)
{
    struct connection *connection = pointer;
    count_memory(connection);
    if (change->n_added > 0 &&
        (connection->occupant.phase <= RECEIVING || is_over_budget(connection->all)))
        timer_after(connection->check, 0);
}

void connections_watch(struct connections *connections, struct bufferevent *stream)
{
    struct connection *connection = g_new(struct connection, 1);
    struct evbuffer *input = bufferevent_get_input(stream);
    struct evbuffer *output = bufferevent_get_output(stream);
    *connection = (struct connection){
        .all = connections,
        .stream = stream,
        .session = bufferevent_openssl_get_ssl(stream),
        .input = input,
        .output = output,
        .input_watch = evbuffer_add_cb(input, on_input, connection),
        .output_watch = evbuffer_add_cb(output, on_output, connection),
        .check = timer_new(check, connection),
    };
    connections->unadopted++;
    bufferevent_incref(stream);
    allow_body(connection, LARGEST_UPLOAD);
    timer_after(connection->check, 0);
}

/* NULL once the client has gone. */
static struct connection *connection_of(struct connections *connections,
                                        struct evhttp_request *request)
{
    struct evhttp_connection *http = evhttp_request_get_connection(request);
    return http == NULL ? NULL : g_hash_table_lookup(connections->by_http, http);
}

void connections_begin_request(struct connections *connections, struct evhttp_request *request)
{
    enter(connection_of(connections, request), HANDLING);
}

size_t connections_assign(struct connections *connections, struct evhttp_request *request,
                          int32_t station)
{
    struct connection *connection = connection_of(connections, request);
    if (connection == NULL)
        return 0;
    connection->station = station;
    count_memory(connection);
    return connection->parsed;
}

static void end_response(G_GNUC_UNUSED struct evhttp_request *request, void *pointer)
{
    struct connection *connection = pointer;
    connection->received = connection->parsed = 0;
    connection->sized = false;
    unassign(connection);
    enter(connection, IDLE);
    size_t pipelined = evbuffer_get_length(connection->input);
    if (pipelined > 0 || (connection->session != NULL && SSL_has_pending(connection->session)))
        receive(connection, pipelined);
}

void connections_begin_response(struct connections *connections, struct evhttp_request *request)
{
    struct connection *connection = connection_of(connections, request);
    if (connection == NULL)
        return;
    enter(connection, RESPONDING);
    connection->answer_bytes =
        connection->parsed + evbuffer_get_length(evhttp_request_get_output_buffer(request));
    shares_take(connections->answers, connection->station, connection->answer_bytes);
    evhttp_request_set_on_complete_cb(request, end_response, connection);
}

static int64_t timeout_of(const struct connections *connections, enum phase phase)
{
    int64_t timeout = connections->timeouts[phase];
    if (!service_is_draining() || phase == HANDLING)
        return timeout;
    return MIN(timeout, phase == IDLE ? JUST_USED : DRAIN_GRACE);
}

bool connections_are_crowded(const struct connections *connections)
{
    return connections->unadopted + connections->occupancy.occupants[HANDSHAKING].length >=
           MOST_HANDSHAKES;
}

static void end_stalled_handshakes(const struct connections *connections, int64_t now)
{
    for (const GList *link = connections->occupancy.occupants[HANDSHAKING].head; link != NULL;) {
        struct connection *connection = link->data;
        link = link->next;
        int unread = 0; /* a hello that we have yet to read is our own delay */
        ioctl(bufferevent_getfd(connection->stream), FIONREAD, &unread);
        bool greeted = SSL_get_state(connection->session) != TLS_ST_BEFORE;
        if (unread == 0 &&
            now - connection->occupant.since > (greeted ? CROWDED_HANDSHAKE : CROWDED_HELLO))
            disconnect(&connection->occupant);
    }
}

size_t connections_sweep(struct connections *connections)
{
    int64_t now = g_get_monotonic_time();
    if (connections_are_crowded(connections))
        end_stalled_handshakes(connections, now);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        struct occupant *oldest = NULL;
        while ((oldest = occupancy_oldest(&connections->occupancy, 1U << phase, NULL)) != NULL &&
               now - oldest->since > timeout_of(connections, phase))
            if (phase == RECEIVING)
                reject((struct connection *)oldest, REQUEST_TIMEOUT);
            else
                disconnect(oldest);
    }
    return g_hash_table_size(connections->by_http);
}
