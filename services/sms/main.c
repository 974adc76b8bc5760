#include "service/service.h"
#include "sms/messages.h"

int main(int argc, char **argv)
{
    service_start("sanad-sms", SERVICE_RELAY, argc, argv);
    relay_run(&sms_relay);
    return service_finish();
}
