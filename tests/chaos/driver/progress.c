#include "progress.h"

#include "brokers.h"
#include "database.h"
#include "town.h"
#include "waiting.h"

#define WORK_ARISES_S 0.5

/* Each finds what is still to be done of the work that arose before $1. */
#define BEHIND(cursors)                                                       \
    "SELECT FROM " cursors                                                    \
    " c JOIN events e ON (e.station, e.number) = (c.station, c.position + 1)" \
    " WHERE e.recorded_at < to_timestamp($1)"
static const char *const arrears[SERVICES] = {
    [SMS] = BEHIND("relay_cursors") " AND relay = 'sms'",
    [WEBHOOK] =
        BEHIND("relay_cursors") " AND relay = 'events' UNION ALL " BEHIND("webhook_cursors"),
};
static const char retries[] = "SELECT FROM webhook_retries WHERE $1::float8 > 0";

static bool finds_nothing(PGconn *session, const char *query, const char *time)
{
    if (PQstatus(session) != CONNECTION_OK)
        PQreset(session);
    g_autoptr(PGresult) rows = PQexecParams(session, query, 1, NULL, &time, NULL, NULL, 0);
    return PQresultStatus(rows) == PGRES_TUPLES_OK && PQntuples(rows) == 0;
}

static void await_nothing(const char *query, double before_s)
{
    g_autoptr(PGconn) session = database_connect();
    g_autofree char *time = g_strdup_printf("%.3f", before_s);
    AWAIT(finds_nothing(session, query, time), "there was no row in: %s\n%s", query,
          PQerrorMessage(session));
}

/* What these services have to do now, whatever more comes. */
static void await_backlogs(enum service first, enum service last)
{
    double began_s = now_s();
    Offsets *ends[SERVICES] = {NULL};
    for (enum service service = first; service <= last; service++)
        ends[service] = topic_ends_now(service);
    for (enum service service = first; service <= last; service++) {
        if (arrears[service] != NULL)
            await_nothing(arrears[service], began_s);
        AWAIT(group_has_reached(service, ends[service]), "%s had read its topic",
              service_names[service]);
        rd_kafka_topic_partition_list_destroy(ends[service]);
    }
}

void await_progress(enum service service)
{
    if (service < SMS) {
        double began_s = now_s();
        AWAIT(town_is_served(service, began_s), "every station had been served again");
    } else if (service == WEBHOOK) { /* which reads no topic */
        pause_s(WORK_ARISES_S);
        await_nothing(arrears[service], now_s());
    } else {
        pause_s(WORK_ARISES_S);
        await_backlogs(service, service);
    }
}

void await_all_progress(void)
{
    await_backlogs(BILLING, GATEWAY);
}

/* The second time, for the work that they have passed to each other. */
void await_quiet(void)
{
    await_all_progress();
    await_all_progress();
    await_nothing(retries, now_s());
}
