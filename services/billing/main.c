#include "billing/rules.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-billing", SERVICE_WORKER, argc, argv);
    worker_run(TOPIC_BILLING, billing_handlers);
    return service_finish();
}
