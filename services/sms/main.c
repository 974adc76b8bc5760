#include "service/service.h"
#include "sms/messages.h"

int main(int argc, char **argv)
{
    service_start("sanad-sms", SERVICE_RELAY, argc, argv);
    struct publisher *publisher = publisher_new(&sms_relay);
    service_run();
    publisher_free(publisher);
    return service_finish();
}
