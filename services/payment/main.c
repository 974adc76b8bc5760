#include "payment/rules.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-payment", SERVICE_WORKER, argc, argv);
    struct worker *worker = worker_new(TOPIC_PAYMENT, payment_handlers);
    service_run();
    worker_free(worker);
    return service_finish();
}
