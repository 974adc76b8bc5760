#include "service/service.h"
#include "sms-gateway/arrivals.h"
#include "sms-gateway/reports.h"
#include "sms-gateway/sender.h"
#include "sms-gateway/statuses.h"

int main(int argc, char **argv)
{
    service_start("sanad-sms-gateway", SERVICE_RELAY | SERVICE_GATEWAY, argc, argv);
    struct kannel kannel = kannel_from_settings();
    struct inbox *arrivals = inbox_new(&arrival_inbox);
    struct sender *sender = sender_new(&kannel);
    struct reports *reports = reports_new(&kannel, sender_outcomes(sender));
    struct statuses *statuses = statuses_new();
    service_run();
    statuses_free(statuses);
    sender_free(sender);
    reports_free(reports);
    inbox_free(arrivals);
    kannel_clear(&kannel);
    return service_finish();
}
