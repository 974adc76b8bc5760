/* What the services that read a topic into PostgreSQL have in common, shown on sanad-sms. */
#include "support/harness.h"

#include "notifications.pb-c.h"

#include <signal.h>

#define STATUS_TOPIC "sanad.notifications.sms.status"

static void report_on_nothing(void)
{
    Sanad__SmsStatus status = SANAD__SMS_STATUS__INIT;
    status.id = "nothing";
    status.station_id = (char *)new_key();
    status.state = "sent";
    uint8_t bytes[256];
    produce(STATUS_TOPIC, (struct record){.key = status.id,
                                          .value = bytes,
                                          .size = sanad__sms_status__pack(&status, bytes)});
}

static void a_service_stops_cleanly_with_records_fetched_ahead(void **state G_GNUC_UNUSED)
{
    stop("sms");
    const struct extra *service = start_extra("sms", "");
    PGconn *writes = hold("LOCK sms_states IN EXCLUSIVE MODE");
    const struct bookmark *mark = bookmark(STATUS_TOPIC);
    report_on_nothing();
    await_blocked("sanad-sms", writes);
    report_on_nothing();
    await_records(mark, "nothing", 2); /* by when the service has fetched it too */

    send_signal(service->name, SIGTERM);
    eventually(!is_ready(service->name));
    let_go(writes);

    assert_int_equal(exit_status_of(service), 0);
}

STORIES(STORY(a_service_stops_cleanly_with_records_fetched_ahead))
