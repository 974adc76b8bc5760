#include "misbehaviour.h"

#include "../database.h"
#include "../errands.h"
#include "../fleet.h"
#include "../town.h"
#include "../waiting.h"
#include "acts.h"
#include "integration/test_providers/fake.h"
#include "schedule.h"
#include "support/harness.h"

static const struct station *station;

void misbehaviour_prepare(unsigned town_partitions)
{
    const struct bookmark *commands = bookmark(commands_topic("billing"));
    do {
        station = new_station_with("--currency KWD --timezone EET --country KW");
        given_tariff(station, PRICE_PER_KWH);
    } while (!(town_partitions & partition_bit(commands, station)));
    assert_applied(ask_until_settled(
        prepare(station->manager, "/v1/provider-accounts",
                "{'provider':'mtn_momo','timeout_seconds':2,'max_unknown_seconds':1%s}",
                fake_credentials[MOMO])));
    plant_payment_faults(station);
}

void misbehaviour_start(uint32_t seed)
{
    fleet_allow_a_hold(true);
    schedule_start(station, seed);
}

void misbehaviour_stop(void)
{
    schedule_stop();
}

/* The log has every hold, however short; the metrics only say how many there are now. */
static int holds_in_log(const struct process *worker)
{
    int holds = 0;
    if (!g_file_test(worker->log_path, G_FILE_TEST_EXISTS))
        return 0;
    for (char **line = lines_of(file_text(worker->log_path)); *line != NULL; line++)
        if (strstr(*line, "a station is held") != NULL) {
            assert_contains(*line, station->id);
            holds++;
        }
    return holds;
}

void assert_only_it_was_held(void)
{
    int holds = 0;
    for (enum service service = BILLING; service <= PAYMENT; service++)
        for (int copy = 0; copy <= COPIES; copy++)
            holds += holds_in_log(fleet_process(service, copy));
    assert_that(holds > 0, "no worker's log tells of a hold");
    AWAIT(database_number("SELECT count(*) FROM held_stations") == 0, "no station was held");
    fleet_allow_a_hold(false);
}
