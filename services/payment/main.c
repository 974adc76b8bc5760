#include "commands/rules.h"
#include "payment/dispatcher.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-payment", SERVICE_WORKER | SERVICE_PROVIDERS, argc, argv);
    struct worker *worker = worker_new(rules_for(TOPIC_PAYMENT));
    struct worker *notices = worker_new_small(rules_for(TOPIC_NOTICES));
    struct dispatcher *dispatcher = dispatcher_new();
    service_run();
    dispatcher_free(dispatcher);
    worker_free(notices);
    worker_free(worker);
    return service_finish();
}
