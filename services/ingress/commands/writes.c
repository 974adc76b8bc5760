/* A write of one operation, under its Idempotency-Key. */
#include "ingress/commands/writes.h"

#include "api/metrics.h"
#include "ingress/auth/rate.h"
#include "ingress/http/bounds.h"

/* Only a client that asked gets 202, because a simple one takes any 2xx as done. */
static struct verdict render_accepted(const struct upload *upload, GString *body)
{
    struct exchange *exchange = upload->waiter.exchange;
    const struct submission *submission = &upload->submissions[0];
    struct id key = id_of(submission->command.key);
    exchange_add_header(exchange, "Preference-Applied", "respond-async");
    g_string_printf(body, "{\"key\":\"%s\",\"state\":\"pending\",\"action\":\"query\"}",
                    id_text(key).text);
    metrics_outcome(exchange->caller.station_id, key, submission->operation,
                    &(struct outcome){.status = 202, .code = submission->outcome.code});
    return (struct verdict){.status = 202};
}

struct verdict render_write(const struct upload *upload, GString *body)
{
    struct exchange *exchange = upload->waiter.exchange;
    const struct submission *submission = &upload->submissions[0];
    bool pending = problem_named(submission->outcome.code) == OPERATION_IN_PROGRESS;
    if (pending) {
        g_autofree char *location =
            g_strconcat("/v1/operations/", id_text(id_of(submission->command.key)).text, NULL);
        exchange_add_header(exchange, "Location", location);
    }
    struct verdict verdict = pending && exchange->headers.respond_async
                                 ? render_accepted(upload, body)
                                 : upload_render(upload, 0, body);
    if (verdict.replayed)
        exchange_add_header(exchange, "Idempotent-Replayed", "true");
    return verdict;
}

static void answer_write(struct upload *upload)
{
    g_autoptr(GString) body = g_string_sized_new(511);
    exchange_respond(upload->waiter.exchange, render_write(upload, body), body);
}

void start_write(struct upload *upload, void (*answer)(struct upload *upload), const void *context)
{
    upload_start(upload, upload->waiter.exchange->headers.respond_async ? 0 : USUAL_WAIT_S, answer,
                 context);
}

static bool read_write(struct upload *upload, struct complaint *complaint)
{
    struct exchange *exchange = upload->waiter.exchange;
    const struct operation *operation = exchange->route;
    struct id key;
    enum problem problem = key_parse(exchange->headers.idempotency_key, &key);
    if (problem != PROBLEM_NONE)
        return complain(complaint, problem, NULL, NULL);
    if (exchange->body_size > LARGEST_BODY && !operation->large)
        return complain(complaint, BODY_TOO_LARGE, NULL, G_STRINGIFY(LARGEST_BODY));

    bool needs_none =
        exchange->body_size == 0 && operation_request(operation) == &sanad__target__descriptor;
    g_autoptr(json_t) body = needs_none ? json_object() : exchange_take_body(exchange, complaint);
    return body != NULL &&
           upload_read(upload, 0, key, operation, exchange->path_id, body, complaint);
}

void serve_write(struct exchange *exchange)
{
    if (!rate_admit(exchange))
        return;
    struct upload *upload = upload_new(exchange, 1);
    struct complaint complaint;
    if (read_write(upload, &complaint))
        start_write(upload, answer_write, NULL);
    else
        exchange_complain(exchange, &complaint);
}
