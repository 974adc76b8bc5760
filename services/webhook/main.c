#include "service/service.h"
#include "webhook/deliverer.h"
#include "webhook/events.h"
#include "webhook/sweeper.h"

int main(int argc, char **argv)
{
    service_start("sanad-webhook", SERVICE_RELAY | SERVICE_WEBHOOKS, argc, argv);
    struct publisher *publisher = publisher_new(&event_relay, NULL);
    struct deliverer *deliverer = deliverer_new();
    struct sweeper *sweeper = sweeper_new();
    service_run();
    sweeper_free(sweeper);
    deliverer_free(deliverer);
    publisher_free(publisher);
    return service_finish();
}
