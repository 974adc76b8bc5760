#include "payment/dialler.h"
#include "payment/rules.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-payment", SERVICE_WORKER | SERVICE_PROVIDERS, argc, argv);
    struct worker *worker = worker_new(TOPIC_PAYMENT, payment_handlers);
    struct dialler *dialler = dialler_new();
    service_run();
    dialler_free(dialler);
    worker_free(worker);
    return service_finish();
}
