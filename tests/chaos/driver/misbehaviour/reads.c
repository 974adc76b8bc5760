/* More reads and reports at once than the ingress has threads for. */
#include "../progress.h"
#include "../town.h"
#include "acts.h"
#include "flood.h"

enum {
    READING_PHONES = 36,
    ANSWERS = 100
};

void flood_with_reads(struct offender *offender)
{
    static const char *const paths[] = {
        "/v1/me",
        "/v1/subscribers?q=salem",
        "/v1/payments?limit=1000",
        "/v1/review",
        "/v1/reports/summary",
        "/v1/reports/collections",
        "/v1/reports/cash",
        "/v1/reports/ageing",
        "/v1/reports/debtors",
        "/v1/reports/trial-balance",
        "/v1/reports/journal?format=hledger&from=2021-01-01&until=2021-01-02",
        "/v1/subscribers?format=csv",
        NULL};
    struct flood *flood =
        flood_start(&offender->client, (struct flood_plan){READING_PHONES, paths, .rest_s = 0.05});
    flood_await_answers(flood, ANSWERS);
    town_await_reads(flood_port(flood));
    await_progress(INGRESS);
    flood_await_successes(flood);
    flood_stop(flood);
}
