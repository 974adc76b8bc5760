#include "api/metrics.h"

#include "base/log.h"
#include "base/times.h"

#include <stdatomic.h>

static const int64_t bucket_ms[] = {1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10000};

enum {
    BUCKETS = G_N_ELEMENTS(bucket_ms) + 1,
    STATUSES = 500 /* the others always name a problem */
};

static atomic_long outcomes[OPERATION_KINDS][PROBLEM_COUNT][2];
static atomic_long successes[STATUSES];
static atomic_long problems[PROBLEM_COUNT];
static atomic_long durations[BUCKETS];
static atomic_long duration_sum;

void metrics_outcome(struct id station_id, struct id key, const struct operation *operation,
                     const struct outcome *outcome)
{
    enum problem problem = problem_named(outcome->code);
    if (outcome->code != NULL && problem == PROBLEM_NONE)
        problem = REFUSED;
    outcomes[operation->kind][problem][outcome->replayed]++;
    log_operation(station_id, key, operation->name, outcome->status, problem_info(problem)->code,
                  outcome->replayed);
}

void metrics_response(int status, enum problem problem, int64_t duration)
{
    if (problem != PROBLEM_NONE)
        problems[problem]++;
    else if (status < STATUSES)
        successes[status]++;
    size_t bucket = 0;
    while (bucket < G_N_ELEMENTS(bucket_ms) && duration > bucket_ms[bucket] * MILLISECOND)
        bucket++;
    durations[bucket]++;
    duration_sum += duration;
}

static void render_outcomes(GString *out)
{
    metrics_introduce(out, "operations_total", "counter", "Outcomes, by operation and code");
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++)
        for (enum problem problem = 0; problem < PROBLEM_COUNT; problem++)
            for (int replayed = 0; replayed < 2; replayed++)
                if (outcomes[kind][problem][replayed] > 0)
                    g_string_append_printf(
                        out,
                        "sanad_operations_total{operation=\"%s\",code=\"%s\",replayed=\"%s\"} "
                        "%ld\n",
                        kind == 0 ? "unknown" : operation_of_kind(kind)->name,
                        problem == PROBLEM_NONE ? "OK" : problem_info(problem)->code,
                        replayed ? "true" : "false", outcomes[kind][problem][replayed]);
}

/* Prometheus sees no increase in a series' first sample, so the errors that alert start at 0. */
static void render_response(GString *out, int status, const char *code, long count)
{
    if (count > 0 || status >= 500)
        g_string_append_printf(out, "sanad_http_responses_total{status=\"%d\",code=\"%s\"} %ld\n",
                               status, code, count);
}

static void render_responses(GString *out)
{
    metrics_introduce(out, "http_responses_total", "counter", "Responses, by status and code");
    for (int status = 0; status < STATUSES; status++)
        render_response(out, status, "OK", successes[status]);
    for (enum problem problem = 1; problem < PROBLEM_COUNT; problem++)
        render_response(out, problem_info(problem)->status, problem_info(problem)->code,
                        problems[problem]);
}

static void render_durations(GString *out)
{
    metrics_introduce(out, "http_duration_seconds", "histogram",
                      "From a whole request to its response");
    long count = 0;
    for (size_t bucket = 0; bucket < G_N_ELEMENTS(bucket_ms); bucket++) {
        count += durations[bucket];
        g_string_append_printf(out, "sanad_http_duration_seconds_bucket{le=\"%g\"} %ld\n",
                               (double)bucket_ms[bucket] / 1000, count);
    }
    count += durations[BUCKETS - 1];
    g_string_append_printf(out,
                           "sanad_http_duration_seconds_bucket{le=\"+Inf\"} %ld\n"
                           "sanad_http_duration_seconds_sum %f\n"
                           "sanad_http_duration_seconds_count %ld\n",
                           count, (double)duration_sum / (double)SECOND, count);
}

void render_worker_metrics(G_GNUC_UNUSED void *unused, GString *out)
{
    render_outcomes(out);
}

void render_ingress_metrics(G_GNUC_UNUSED void *unused, GString *out)
{
    render_outcomes(out);
    render_responses(out);
    render_durations(out);
}
