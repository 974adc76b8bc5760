#include "service/service.h"
#include "webhook/events.h"

int main(int argc, char **argv)
{
    service_start("sanad-webhook", SERVICE_RELAY, argc, argv);
    relay_run(&event_relay);
    return service_finish();
}
