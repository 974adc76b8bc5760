#include "ingress/http/raw_responses.h"

#include "api/metrics.h"
#include "core/decimal.h"
#include "http/status.h"
#include "ingress/http/answers.h"
#include "ingress/http/bounds.h"

void write_raw_problem(struct evbuffer *output, enum problem problem, size_t largest_body)
{
    struct complaint complaint;
    complain(&complaint, problem, NULL, decimal_fixed((int64_t)largest_body, 0).text);
    g_autoptr(GString) body = g_string_new(NULL);
    struct verdict verdict = answer_complaint(body, &complaint, LANGUAGE_ENGLISH);
    metrics_response(verdict.status, problem, 0);
    evbuffer_add_printf(output,
                        "HTTP/1.1 %d %s\r\nContent-Type: application/problem+json\r\n"
                        "Content-Length: %zu\r\nConnection: close\r\n%s\r\n%s",
                        verdict.status, status_phrase(verdict.status), body->len,
                        verdict_says_retry(verdict) ? "Retry-After: " RETRY_AFTER_S "\r\n" : "",
                        body->str);
}

enum problem take_library_error(struct evbuffer *output)
{
    char start[sizeof "HTTP/1.1 200"] = "";
    const char *status = start + strlen("HTTP/1.1 ");
    evbuffer_unfreeze(output, true);
    evbuffer_copyout(output, start, sizeof start - 1);
    if (*status < '4')
        return PROBLEM_NONE;
    evbuffer_drain(output, evbuffer_get_length(output));
    return g_str_equal(status, "413")   ? BODY_TOO_LARGE
           : g_str_equal(status, "501") ? METHOD_NOT_IMPLEMENTED
                                        : HTTP_MALFORMED;
}
