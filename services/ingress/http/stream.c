#include "ingress/http/stream.h"

#include "base/settings.h"
#include "base/times.h"
#include "http/status.h"
#include "ingress/http/server.h"
#include "service/service.h"
#include "service/timer.h"

#include <event2/buffer.h>

/* evhttp does not report a disconnection, so we check this often while a piece is unsent. */
#define POLL_INTERVAL (250 * MILLISECOND)

struct stream {
    struct exchange *exchange;
    struct timer *watch;
    void (*then)(void *context);
    void *context;
    bool waiting, stalled;
    int64_t written_at;
};

bool stream_has_reader(const struct stream *stream)
{
    return !stream->stalled && evhttp_request_get_connection(stream->exchange->request) != NULL;
}

static void watch(void *pointer)
{
    struct stream *stream = pointer;
    int64_t timeout =
        service_is_draining() ? SECOND : setting_number(SETTING_REQUEST_TIMEOUT_S) * SECOND;
    stream->stalled = stream->waiting && g_get_monotonic_time() - stream->written_at > timeout;
    if (stream->waiting && stream_has_reader(stream))
        timer_after(stream->watch, POLL_INTERVAL);
    else
        stream->then(stream->context);
}

static void note_sent(G_GNUC_UNUSED struct evhttp_connection *connection, void *pointer)
{
    struct stream *stream = pointer;
    if (stream->waiting)
        timer_after(stream->watch, 0);
    stream->waiting = false;
}

struct stream *stream_open(struct exchange *exchange, const char *media_type)
{
    struct stream *stream = ARENA_ARRAY(exchange->arena, struct stream, 1);
    *stream = (struct stream){.exchange = exchange, .watch = timer_new(watch, stream)};
    exchange_add_header(exchange, "Content-Type", media_type);
    exchange_add_header(exchange, "Cache-Control", "no-store");
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    evhttp_send_reply_start(exchange->request, 200, status_phrase(200));
    return stream;
}

void stream_write(struct stream *stream, const GString *piece, void (*then)(void *context),
                  void *context)
{
    struct evhttp_request *request = stream->exchange->request;
    struct evbuffer *bytes = evhttp_request_get_output_buffer(request);
    evbuffer_add(bytes, piece->str, piece->len);
    evhttp_send_reply_chunk_with_cb(request, bytes, then == NULL ? NULL : note_sent, stream);
    if (then == NULL)
        return;
    stream->then = then;
    stream->context = context;
    stream->waiting = piece->len > 0;
    stream->written_at = g_get_monotonic_time();
    timer_after(stream->watch, 0);
}

static void end(struct stream *stream, bool whole)
{
    struct exchange *exchange = stream->exchange;
    timer_free(stream->watch);
    server_end_stream(exchange->ingress->server, exchange->request, whole);
    exchange_end(exchange, VERDICT_OK);
}

void stream_finish(struct stream *stream)
{
    end(stream, true);
}

void stream_abort(struct stream *stream)
{
    end(stream, false);
}
