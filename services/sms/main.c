#include "service/service.h"
#include "sms/messages.h"
#include "sms/statuses.h"

int main(int argc, char **argv)
{
    service_start("sanad-sms", SERVICE_RELAY | SERVICE_SMS, argc, argv);
    struct composer *composer = composer_new();
    struct publisher *publisher = publisher_new(&sms_relay, composer);
    struct inbox *statuses = inbox_new(&status_inbox);
    service_run();
    inbox_free(statuses);
    publisher_free(publisher);
    composer_free(composer);
    return service_finish();
}
