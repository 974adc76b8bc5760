#include "support/receiver.h"

#include "support/certificates.h"
#include "support/stack.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <stdatomic.h>

enum {
    PORT_OFFSET = 19
};

struct rule {
    const char *part;
    int status;
    const char *header;
};

struct receiver {
    struct event_base *loop;
    struct evhttp *server;
    GThread *thread;
    atomic_bool stopping;
    GPtrArray *unanswered;

    GMutex lock; /* for the rest */
    GArray *rules;
    GPtrArray *received;
    GStringChunk *texts;
};

int receiver_port(void)
{
    return api_port() + PORT_OFFSET;
}

const char *receiver_url(const char *path)
{
    return text("http://127.0.0.1:%d%s", receiver_port(), path);
}

static const char *kept(struct receiver *receiver, const char *words)
{
    return words == NULL ? NULL : g_string_chunk_insert(receiver->texts, words);
}

static struct rule remember(struct receiver *receiver, struct evhttp_request *request)
{
    const char *uri = evhttp_request_get_uri(request);
    const struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    evbuffer_add(body, "", 1);
    g_mutex_lock(&receiver->lock);
    struct received received = {kept(receiver, uri),
                                kept(receiver, (const char *)evbuffer_pullup(body, -1)),
                                kept(receiver, evhttp_find_header(headers, "webhook-id")),
                                kept(receiver, evhttp_find_header(headers, "webhook-timestamp")),
                                kept(receiver, evhttp_find_header(headers, "webhook-signature"))};
    g_ptr_array_add(receiver->received, g_memdup2(&received, sizeof received));
    struct rule rule = {.status = 200};
    for (unsigned i = 0; i < receiver->rules->len; i++)
        if (strstr(uri, g_array_index(receiver->rules, struct rule, i).part) != NULL)
            rule = g_array_index(receiver->rules, struct rule, i);
    g_mutex_unlock(&receiver->lock);
    return rule;
}

static void serve(struct evhttp_request *request, void *pointer)
{
    struct receiver *receiver = pointer;
    struct rule rule = remember(receiver, request);
    if (rule.status == NEVER_ANSWER) {
        g_ptr_array_add(receiver->unanswered, request);
        return;
    }
    if (rule.header != NULL) {
        g_auto(GStrv) parts = g_strsplit(rule.header, ": ", 2);
        evhttp_add_header(evhttp_request_get_output_headers(request), parts[0], parts[1]);
    }
    evhttp_send_reply(request, rule.status, "As told", NULL);
}

static void *run_loop(void *pointer)
{
    struct receiver *receiver = pointer;
    while (!receiver->stopping) {
        event_base_loopexit(receiver->loop, &(struct timeval){.tv_usec = 20000});
        event_base_dispatch(receiver->loop);
    }
    return NULL;
}

/* Only an answer frees a request whose client has hung up. */
static void answer_at_last(void *request)
{
    evhttp_send_error(request, 500, NULL);
}

static void free_receiver(void *pointer)
{
    struct receiver *receiver = pointer;
    receiver->stopping = true;
    g_clear_pointer(&receiver->thread, g_thread_join);
    g_ptr_array_unref(receiver->unanswered);
    evhttp_free(receiver->server);
    event_base_free(receiver->loop);
    g_array_unref(receiver->rules);
    g_ptr_array_unref(receiver->received);
    g_string_chunk_free(receiver->texts);
    g_free(receiver);
}

static struct bufferevent *open_tls_stream(struct event_base *loop, void *context)
{
    return bufferevent_openssl_socket_new(loop, -1, SSL_new(context), BUFFEREVENT_SSL_ACCEPTING,
                                          BEV_OPT_CLOSE_ON_FREE);
}

/* `tls` is NULL for clear text. */
static struct receiver *start_receiver(SSL_CTX *tls)
{
    (void)signal(SIGPIPE, SIG_IGN);
    struct receiver *receiver = keep(g_new0(struct receiver, 1), free_receiver);
    receiver->loop = event_base_new();
    receiver->server = evhttp_new(receiver->loop);
    receiver->unanswered = g_ptr_array_new_with_free_func(answer_at_last);
    receiver->rules = g_array_new(FALSE, FALSE, sizeof(struct rule));
    receiver->received = g_ptr_array_new_with_free_func(g_free);
    receiver->texts = g_string_chunk_new(4096);
    evhttp_set_gencb(receiver->server, serve, receiver);
    if (tls != NULL)
        evhttp_set_bevcb(receiver->server, open_tls_stream, tls);
    if (evhttp_bind_socket(receiver->server, "127.0.0.1", (uint16_t)receiver_port()) != 0)
        story_fail("cannot listen on port %d", receiver_port());
    receiver->thread = g_thread_new("receiver", run_loop, receiver);
    return receiver;
}

struct receiver *new_receiver(void)
{
    return start_receiver(NULL);
}

struct receiver *new_tls_receiver(const char *certificate_name)
{
    SSL_CTX *tls = keep(SSL_CTX_new(TLS_server_method()), (GDestroyNotify)SSL_CTX_free);
    assert_true(SSL_CTX_use_certificate_chain_file(tls, certificate(certificate_name)));
    assert_true(SSL_CTX_use_PrivateKey_file(tls, private_key(certificate_name), SSL_FILETYPE_PEM));
    return start_receiver(tls);
}

void answer_with(struct receiver *receiver, const char *part, int status, const char *header)
{
    g_mutex_lock(&receiver->lock);
    struct rule rule = {kept(receiver, part), status, kept(receiver, header)};
    g_array_append_val(receiver->rules, rule);
    g_mutex_unlock(&receiver->lock);
}

const struct received *const *received_at(struct receiver *receiver, const char *part)
{
    g_mutex_lock(&receiver->lock);
    const struct received **found = keep_new(const struct received *, receiver->received->len + 1);
    for (unsigned i = 0, count = 0; i < receiver->received->len; i++) {
        const struct received *received = receiver->received->pdata[i];
        if (strstr(received->uri, part) != NULL)
            found[count++] = received;
    }
    g_mutex_unlock(&receiver->lock);
    return found;
}

size_t count_received(struct receiver *receiver, const char *part)
{
    size_t count = 0;
    for (const struct received *const *each = received_at(receiver, part); *each != NULL; each++)
        count++;
    return count;
}
