#include "service/service.h"
#include "webhook/events.h"

int main(int argc, char **argv)
{
    service_start("sanad-webhook", SERVICE_RELAY, argc, argv);
    struct publisher *publisher = publisher_new(&event_relay);
    service_run();
    publisher_free(publisher);
    return service_finish();
}
