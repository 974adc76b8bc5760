#include "payment/rules.h"
#include "service/service.h"
#include "worker/worker.h"

int main(int argc, char **argv)
{
    service_start("sanad-payment", SERVICE_WORKER, argc, argv);
    worker_run(TOPIC_PAYMENT, payment_handlers);
    return service_finish();
}
