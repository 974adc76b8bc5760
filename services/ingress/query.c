#include "ingress/query.h"

#include "base/times.h"
#include "ingress/rate.h"

#include <event2/http.h>

/* Beyond the server's own statement_timeout for each lane. */
#define QUICK_TIMEOUT (12 * SECOND)
#define SLOW_TIMEOUT (125 * SECOND)

enum {
    MOST_QUICK_WAITING = 4096,
    MOST_SLOW_WAITING = 64
};

bool query_take_parameters(struct query *query,
                           bool (*take)(struct query *query, const char *name, char *text,
                                        struct complaint *complaint),
                           struct complaint *complaint)
{
    const char *text =
        evhttp_uri_get_query(evhttp_request_get_evhttp_uri(query->exchange->request));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GUriParamsIter each;
    g_uri_params_iter_init(&each, text == NULL ? "" : text, -1, "&", G_URI_PARAMS_WWW_FORM);
    for (;;) {
        g_autofree char *name = NULL;
        g_autofree char *value = NULL;
        g_autoptr(GError) error = NULL;
        if (!g_uri_params_iter_next(&each, &name, &value, &error))
            return error == NULL || complain(complaint, QUERY_MALFORMED, NULL, NULL);
        if (!g_hash_table_add(seen, g_strdup(name)))
            return complain(complaint, FIELD_REPEATED, name, NULL);
        if (!take(query, name, value, complaint))
            return false;
    }
}

static void work(struct errand *errand, struct db *db)
{
    struct query *query = (struct query *)errand;
    int64_t timeout = query->slow ? SLOW_TIMEOUT : QUICK_TIMEOUT;
    if (g_get_monotonic_time() - query->exchange->started > timeout) {
        query->problem = OVERLOADED; /* its client has likely given up */
        return;
    }
    exchange_enter_station(query->exchange, db);
    query->ask(query, db);
    query->failed = !db_exchange(db, timeout);
    if (query->failed)
        query->fault = *db_fault(db);
    else
        query->problem = query->tell(query, db, query->body);
}

static void respond(struct errand *errand)
{
    struct query *query = (struct query *)errand;
    g_autoptr(GString) body = query->body;
    if (query->encoding != NULL && !query->failed && query->problem == PROBLEM_NONE)
        exchange_add_header(query->exchange, "Content-Encoding", query->encoding);
    if (query->failed)
        exchange_fail(query->exchange, &query->fault);
    else if (query->problem != PROBLEM_NONE)
        exchange_refuse(query->exchange, query->problem);
    else
        exchange_respond(query->exchange, VERDICT_OK, body);
}

void query_run(struct query *query)
{
    if (!rate_admit(query->exchange))
        return;
    const struct ingress *ingress = query->exchange->ingress;
    struct lane *lane = query->slow ? ingress->slow_reads : ingress->quick_reads;
    if (lane_load(lane) >= (query->slow ? MOST_SLOW_WAITING : MOST_QUICK_WAITING)) {
        exchange_refuse(query->exchange, OVERLOADED);
        return;
    }
    query->errand = (struct errand){work, respond};
    query->body = g_string_new(NULL);
    lane_submit(lane, &query->errand);
}
