#include "commands/rules.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-billing", SERVICE_WORKER, argc, argv);
    struct worker *worker = worker_new(rules_for(TOPIC_BILLING));
    service_run();
    worker_free(worker);
    return service_finish();
}
