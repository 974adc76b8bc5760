#include "ingress/callers.h"
#include "ingress/courier.h"
#include "ingress/reads.h"
#include "ingress/router.h"
#include "ingress/server.h"
#include "service/lane.h"
#include "service/service.h"

/* Taking the role keeps row-level security on even if the connection string names the owner. */
#define READER "role=sanad_ingress default_transaction_read_only=on jit=off "
#define PLANNED_AFRESH READER "plan_cache_mode=force_custom_plan "

/* Once ready it stays so: without PostgreSQL it still queues writes, and without Kafka it reads. */
static void reached_database(struct ingress *ingress)
{
    ingress->knows_database = true;
    service_set_ready(ingress->knows_kafka);
}

static void reached_kafka(struct ingress *ingress)
{
    ingress->knows_kafka = true;
    service_set_ready(ingress->knows_database);
}

static void drain(void *ingress)
{
    server_drain(((struct ingress *)ingress)->server);
}

int main(int argc, char **argv)
{
    service_start("sanad-ingress", SERVICE_INGRESS, argc, argv);
    struct ingress ingress = {
        .lookups = lane_new(2, PLANNED_AFRESH "statement_timeout=2s"),
        .quick_reads = lane_new(4, PLANNED_AFRESH "statement_timeout=10s"),
        .slow_reads = lane_new(2, PLANNED_AFRESH "statement_timeout=2min work_mem=32MB"),
        .reads = reads_new(),
    };
    ingress.callers = callers_new(&ingress, reached_database);
    ingress.courier = courier_new(&ingress, reached_kafka);
    ingress.server = server_new(route_request, &ingress);

    service_run(drain, &ingress);

    lane_free(ingress.lookups);
    lane_free(ingress.quick_reads);
    lane_free(ingress.slow_reads);
    server_free(ingress.server);
    courier_free(ingress.courier);
    callers_free(ingress.callers);
    reads_free(ingress.reads);
    return service_finish();
}
