#include "api/metrics.h"
#include "base/log.h"
#include "base/secrets.h"
#include "base/settings.h"
#include "db/planning.h"
#include "ingress/auth/admission.h"
#include "ingress/auth/authenticator.h"
#include "ingress/auth/rate.h"
#include "ingress/commands/in_flight.h"
#include "ingress/commands/notices.h"
#include "ingress/http/router.h"
#include "ingress/http/server.h"
#include "ingress/reads/reads.h"
#include "service/pool.h"
#include "service/service.h"
#include "service/shares.h"

/* Taking the role keeps row-level security on even if the connection string names the owner. */
#define READER "role=sanad_ingress default_transaction_read_only=on jit=off "
#define PLANNED_AFRESH READER "plan_cache_mode=force_custom_plan "
/* Stops the planner, when it expects less than a page of rows, from fetching all that match and
 * sorting them. */
#define IN_INDEX_ORDER "enable_bitmapscan=off "

int main(int argc, char **argv)
{
    service_start("sanad-ingress", SERVICE_INGRESS, argc, argv);
    if (!secrets_available())
        log_info("SANAD_SECRET_KEYS is not set, so requests that carry a secret will be refused");
    struct ingress ingress = {
        .lookups = pool_new_read_only(2, READER PLAN_BY_KEY " statement_timeout=2s"),
        .quick_reads = pool_new_read_only(4, PLANNED_AFRESH IN_INDEX_ORDER "statement_timeout=10s"),
        .slow_reads = pool_new_read_only(3, PLANNED_AFRESH "statement_timeout=2min work_mem=32MB"),
        .sheets_in_progress = shares_new(4),
        .downloads_in_progress = shares_new(16),
        .reads = reads_new(),
        .rates = rates_new(setting_number(SETTING_RATE_LIMIT), setting_number(SETTING_RATE_BURST)),
        .read_rates =
            rates_new(setting_number(SETTING_READ_LIMIT), setting_number(SETTING_READ_BURST)),
        .admission = admission_new(),
        .notices_waiting = notice_shares_new(),
    };
    ingress.authenticator = authenticator_new(&ingress);
    ingress.in_flight = in_flight_new();
    ingress.server = server_new(route_request, &ingress);

    service_show_metrics(render_ingress_metrics, NULL);

    service_run();

    pool_free(ingress.lookups);
    pool_free(ingress.quick_reads);
    pool_free(ingress.slow_reads);
    server_free(ingress.server);
    in_flight_free(ingress.in_flight);
    authenticator_free(ingress.authenticator);
    reads_free(ingress.reads);
    rates_free(ingress.rates);
    rates_free(ingress.read_rates);
    admission_free(ingress.admission);
    shares_free(ingress.notices_waiting);
    shares_free(ingress.sheets_in_progress);
    shares_free(ingress.downloads_in_progress);
    return service_finish();
}
