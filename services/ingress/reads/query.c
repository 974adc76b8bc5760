#include "ingress/reads/query.h"

#include "base/log.h"
#include "base/times.h"
#include "ingress/auth/admission.h"
#include "ingress/auth/rate.h"
#include "ingress/http/stream.h"
#include "service/service.h"
#include "service/shares.h"

/* Beyond the server's own statement_timeout for each pool. */
#define QUICK_TIMEOUT (12 * SECOND)
#define SLOW_TIMEOUT (125 * SECOND)

enum {
    MOST_QUICK_WAITING = 4096,
    MOST_SLOW_WAITING = 128,
    MOST_DOWNLOADS_A_STATION = 4 /* each holds a page in memory */
};

struct taker {
    struct query *query;
    bool (*take)(struct query *query, const char *name, char *text, struct complaint *complaint);
};

static bool take_for_query(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    const struct taker *taker = pointer;
    return taker->take(taker->query, name, text, complaint);
}

bool query_take_parameters(struct query *query,
                           bool (*take)(struct query *query, const char *name, char *text,
                                        struct complaint *complaint),
                           struct complaint *complaint)
{
    return exchange_take_parameters(query->exchange, take_for_query, &(struct taker){query, take},
                                    complaint);
}

bool query_note_time(struct query *query, const char *name, int64_t at, struct complaint *complaint)
{
    if (g_str_equal(name, "from"))
        query->from = (struct bound){true, at};
    else if (g_str_equal(name, "until"))
        query->until = (struct bound){true, at};
    bool backwards = query->from.given && query->until.given && query->until.at < query->from.at;
    return !backwards || complain(complaint, FIELD_OUT_OF_ORDER, "until", "from");
}

static void work(struct job *job, struct db *db)
{
    struct query *query = (struct query *)job;
    int64_t timeout = query->slow ? SLOW_TIMEOUT : QUICK_TIMEOUT;
    if (g_get_monotonic_time() - query->queued_at > timeout) {
        query->problem = OVERLOADED; /* its client has likely given up */
        return;
    }
    exchange_enter_station(query->exchange, db);
    query->queue_sql(query, db);
    query->failed = !db_exchange(db, timeout);
    if (query->failed)
        query->fault = *db_fault(db);
    else
        query->problem = query->render(query, db, query->body);
}

static struct pool *pool_of(const struct query *query)
{
    const struct ingress *ingress = query->exchange->ingress;
    return query->slow ? ingress->slow_reads : ingress->quick_reads;
}

static void submit(struct query *query)
{
    query->queued_at = g_get_monotonic_time();
    query->body = g_string_new(NULL);
    pool_submit_for(pool_of(query), query->exchange->caller.station, &query->job);
}

static bool take_slot(const struct exchange *exchange)
{
    struct shares *downloads = exchange->ingress->downloads_in_progress;
    int32_t station = exchange->caller.station;
    if (shares_held(downloads, station) >= MOST_DOWNLOADS_A_STATION ||
        !shares_have_room(downloads, station))
        return false;
    shares_take(downloads, station, 1);
    return true;
}

static void leave_slot(const struct exchange *exchange)
{
    shares_give_back(exchange->ingress->downloads_in_progress, exchange->caller.station, 1);
}

static void end_download(struct query *query, bool whole)
{
    leave_slot(query->exchange);
    (whole ? stream_finish : stream_abort)(query->download.stream);
}

/* The next page is read only when the last has been sent, so a slow client holds one page of
 * memory. */
static void next_page(void *pointer)
{
    struct query *query = pointer;
    bool heard = stream_has_reader(query->download.stream);
    if (heard && query->download.unfinished && !service_is_draining())
        submit(query);
    else
        end_download(query, heard && !query->download.unfinished);
}

static void send_page(struct query *query, const GString *page)
{
    struct download *download = &query->download;
    if (query->failed || query->problem != PROBLEM_NONE) {
        log_warning("an export was cut short", "cause",
                    query->failed ? query->fault.message : problem_info(query->problem)->code);
        end_download(query, false);
        return;
    }
    if (download->stream == NULL) {
        g_autofree char *disposition =
            g_strdup_printf("attachment; filename=\"%s\"", download->file_name);
        exchange_add_header(query->exchange, "Content-Disposition", disposition);
        download->stream = stream_open(query->exchange, download->media_type);
    }
    stream_write(download->stream, page, next_page, query);
}

static void respond(struct job *job)
{
    struct query *query = (struct query *)job;
    g_autoptr(GString) body = query->body;
    bool is_download = query->download.file_name != NULL;
    if (query->download.stream != NULL ||
        (is_download && !query->failed && query->problem == PROBLEM_NONE)) {
        send_page(query, body);
        return;
    }
    if (is_download)
        leave_slot(query->exchange);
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
    int32_t station = query->exchange->caller.station;
    bool is_download = query->download.file_name != NULL;
    size_t most = query->slow ? MOST_SLOW_WAITING : MOST_QUICK_WAITING;
    if (!pool_has_room(pool_of(query), station, most) ||
        (is_download && !take_slot(query->exchange))) {
        exchange_refuse(query->exchange, OVERLOADED);
        return;
    }
    admission_recount(query->exchange);
    query->job = (struct job){work, respond};
    submit(query);
}
