#include "service/service.h"
#include "webhook/deliverer.h"
#include "webhook/events.h"
#include "webhook/pruner.h"

int main(int argc, char **argv)
{
    service_start("sanad-webhook", SERVICE_RELAY | SERVICE_WEBHOOKS, argc, argv);
    struct publisher *publisher = publisher_new(&event_relay, NULL);
    struct deliverer *deliverer = deliverer_new();
    struct pruner *pruner = pruner_new();
    service_run();
    pruner_free(pruner);
    deliverer_free(deliverer);
    publisher_free(publisher);
    return service_finish();
}
