#include "http/client.h"

#include "base/log.h"
#include "base/times.h"
#include "http/trust.h"
#include "service/service.h"
#include "service/timer.h"

#define LONGEST_RETRY_AFTER_S 604800

enum {
    LARGEST_RESPONSE = 256 * 1024
};

struct http_client {
    CURLM *multi;
    struct timer *timer;
};

struct call {
    CURL *easy;
    struct curl_slist *headers;
    GString *body;
    bool connected, cut_short, forbidden;
    bool (*allows_address)(const struct sockaddr *address);
    http_done_fn *done;
    void *context;
    char error[CURL_ERROR_SIZE];
};

static struct http_response response_to(const struct call *call, CURLcode code)
{
    long status = 0;
    curl_off_t retry_after_s = 0;
    curl_off_t duration = 0;
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(call->easy, CURLINFO_RETRY_AFTER, &retry_after_s);
    curl_easy_getinfo(call->easy, CURLINFO_TOTAL_TIME_T, &duration);
    bool answered = code == CURLE_OK || call->cut_short;
    return (struct http_response){
        .fate = answered          ? HTTP_ANSWERED
                : call->connected ? HTTP_NO_ANSWER
                                  : HTTP_NOT_SENT,
        .timed_out = code == CURLE_OPERATION_TIMEDOUT,
        .error = answered          ? NULL
                 : call->forbidden ? "the address is not allowed"
                                   : transfer_failure(code, call->error),
        .status = answered ? (int)status : 0,
        .body = call->body,
        .retry_after = CLAMP(retry_after_s, 0, LONGEST_RETRY_AFTER_S) * SECOND,
        .duration = duration,
        .transfer = call->easy,
    };
}

const char *http_header(const struct http_response *response, const char *name)
{
    struct curl_header *header = NULL;
    return curl_easy_header(response->transfer, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? header->value
               : NULL;
}

static void act(struct http_client *client, curl_socket_t socket, int what)
{
    int count = 0;
    curl_multi_socket_action(client->multi, socket, what, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count)) != NULL;) {
        struct call *call = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        struct http_response response = response_to(call, message->data.result);
        curl_multi_remove_handle(client->multi, call->easy);
        call->done(call->context, &response);
        curl_easy_cleanup(call->easy);
        curl_slist_free_all(call->headers);
        g_string_free(call->body, TRUE);
        g_free(call);
    }
}

static void on_socket(int socket, short what, void *client)
{
    act(client, socket,
        (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0));
}

static void on_time(void *client)
{
    act(client, CURL_SOCKET_TIMEOUT, 0);
}

static int watch_socket(G_GNUC_UNUSED CURL *easy, curl_socket_t socket, int what, void *pointer,
                        void *old_watch)
{
    struct http_client *client = pointer;
    if (old_watch != NULL)
        event_free(old_watch);
    if (what == CURL_POLL_REMOVE)
        return 0;
    short wanted =
        EV_PERSIST | (what & CURL_POLL_IN ? EV_READ : 0) | (what & CURL_POLL_OUT ? EV_WRITE : 0);
    struct event *watch = event_new(service_loop(), socket, wanted, on_socket, client);
    event_add(watch, NULL);
    curl_multi_assign(client->multi, socket, watch);
    return 0;
}

/* A timer that is no longer wanted is left to fire, which is harmless. */
static int set_timer(G_GNUC_UNUSED CURLM *multi, long timeout_ms, void *client)
{
    if (timeout_ms >= 0)
        timer_after(((struct http_client *)client)->timer, MAX(timeout_ms * MILLISECOND, 1));
    return 0;
}

struct http_client *http_client_new(void)
{
    struct http_client *client = g_new(struct http_client, 1);
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        log_fatal("cannot start libcurl");
    *client = (struct http_client){curl_multi_init(), timer_new(on_time, client)};
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    return client;
}

void http_client_free(struct http_client *client)
{
    curl_multi_cleanup(client->multi);
    timer_free(client->timer);
    g_free(client);
    curl_global_cleanup();
}

static size_t take_body(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *pointer)
{
    struct call *call = pointer;
    call->cut_short = call->body->len + size > LARGEST_RESPONSE;
    if (call->cut_short)
        return 0;
    g_string_append_len(call->body, bytes, (gssize)size);
    return size;
}

/* libcurl calls this once it has a connection, just before the request's first byte. */
static int note_connected(void *call, G_GNUC_UNUSED char *remote, G_GNUC_UNUSED char *local,
                          G_GNUC_UNUSED int remote_port, G_GNUC_UNUSED int local_port)
{
    ((struct call *)call)->connected = true;
    return CURL_PREREQFUNC_OK;
}

static curl_socket_t open_if_allowed(void *pointer, G_GNUC_UNUSED curlsocktype purpose,
                                     struct curl_sockaddr *address)
{
    struct call *call = pointer;
    call->forbidden = !call->allows_address(&address->addr);
    if (call->forbidden)
        return CURL_SOCKET_BAD;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static void describe(struct call *call, const struct http_request *request)
{
    CURL *easy = call->easy;
    call->headers = curl_slist_append(NULL, "Expect:");
    for (const char *const *header = request->headers; header != NULL && *header != NULL; header++)
        call->headers = curl_slist_append(call->headers, *header);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "sanad/" SANAD_VERSION);
    curl_easy_setopt(easy, CURLOPT_USERNAME, request->user);
    curl_easy_setopt(easy, CURLOPT_PASSWORD, request->password);
    if (request->body != NULL)
        curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->body);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)MAX(request->timeout / MILLISECOND, 1));
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)!request->repeatable);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)!request->repeatable);
    if (request->allows_address != NULL) {
        curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* one would hide the real address */
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_if_allowed);
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, call);
    }
}

void http_send(struct http_client *client, const struct http_request *request, http_done_fn *done,
               void *context)
{
    struct call *call = g_new(struct call, 1);
    *call = (struct call){.easy = curl_easy_init(),
                          .body = g_string_new(NULL),
                          .allows_address = request->allows_address,
                          .done = done,
                          .context = context};
    describe(call, request);
    trust_authorities(call->easy);
    curl_easy_setopt(call->easy, CURLOPT_ERRORBUFFER, call->error);
    curl_easy_setopt(call->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(call->easy, CURLOPT_QUICK_EXIT, 1L); /* or a slow resolver blocks the loop */
    curl_easy_setopt(call->easy, CURLOPT_PRIVATE, call);
    curl_easy_setopt(call->easy, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(call->easy, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(call->easy, CURLOPT_PREREQFUNCTION, note_connected);
    curl_easy_setopt(call->easy, CURLOPT_PREREQDATA, call);
    if (curl_multi_add_handle(client->multi, call->easy) != CURLM_OK)
        g_error("no memory for an HTTP call");
}
