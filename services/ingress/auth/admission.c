#include "ingress/auth/admission.h"

#include "base/settings.h"
#include "ingress/http/server.h"
#include "service/metrics.h"
#include "service/shares.h"

#include <event2/buffer.h>

#define LEAST_MEMORY ((size_t)96 * 1024 * 1024)
/* More than a single write takes, so that memory never runs out before connections do. */
#define MEMORY_PER_CONNECTION ((size_t)6 * 1024)

struct admission {
    struct shares *requests, *memory;
};

struct admission *admission_new(void)
{
    size_t connections = connections_most();
    struct admission *admission = g_new(struct admission, 1);
    *admission =
        (struct admission){shares_new(connections),
                           shares_new(MAX(LEAST_MEMORY, connections * MEMORY_PER_CONNECTION))};
    return admission;
}

void admission_free(struct admission *admission)
{
    shares_free(admission->requests);
    shares_free(admission->memory);
    g_free(admission);
}

/* Reads have a reserve, so that a station whose writes are stuck can still see its books. */
static bool has_room(const struct shares *shares, const struct exchange *exchange)
{
    return (exchange->writes ? shares_have_room : shares_have_reserve)(shares,
                                                                       exchange->caller.station);
}

static void count_memory(struct exchange *exchange)
{
    struct shares *memory = exchange->ingress->admission->memory;
    size_t body_bytes = evbuffer_get_length(evhttp_request_get_input_buffer(exchange->request));
    size_t bytes = exchange->header_bytes + MAX(body_bytes, exchange->reserved_bytes) +
                   arena_bytes(exchange->arena);
    shares_take(memory, exchange->caller.station, bytes);
    shares_give_back(memory, exchange->caller.station, exchange->counted_bytes);
    exchange->counted_bytes = bytes;
}

bool admission_enter(struct exchange *exchange)
{
    const struct admission *admission = exchange->ingress->admission;
    if (!has_room(admission->requests, exchange) || !has_room(admission->memory, exchange)) {
        exchange_refuse(exchange, OVERLOADED);
        return false;
    }
    size_t received =
        server_assign(exchange->ingress->server, exchange->request, exchange->caller.station);
    exchange->header_bytes = received - MIN(received, exchange->body_size);
    shares_take(admission->requests, exchange->caller.station, 1);
    metric_add(METRIC_requests_in_flight, 1);
    count_memory(exchange);
    return true;
}

void admission_recount(struct exchange *exchange)
{
    if (exchange->counted_bytes > 0)
        count_memory(exchange);
}

bool admission_reserve(struct exchange *exchange, size_t bytes)
{
    exchange->reserved_bytes = bytes;
    count_memory(exchange);
    return has_room(exchange->ingress->admission->memory, exchange);
}

void admission_leave(struct exchange *exchange)
{
    const struct admission *admission = exchange->ingress->admission;
    if (exchange->counted_bytes == 0)
        return;
    shares_give_back(admission->requests, exchange->caller.station, 1);
    metric_add(METRIC_requests_in_flight, -1);
    shares_give_back(admission->memory, exchange->caller.station, exchange->counted_bytes);
}
