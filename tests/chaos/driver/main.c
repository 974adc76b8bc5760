/* The fault suite's driver, which tests/chaos/run starts. docs/reliability.md describes it. */
#include "campaign.h"
#include "client.h"
#include "evidence.h"
#include "fleet.h"
#include "forgeries.h"
#include "integration/test_providers/fake.h"
#include "misbehaviour/misbehaviour.h"
#include "network.h"
#include "progress.h"
#include "town.h"
#include "waiting.h"

#include <stdio.h>

enum {
    ENOUGH_SURPRISES = 30, /* so that some of them are new payments */
};

static int first_port, seed = 1;
static gboolean timed;
static struct campaign campaign = {.operations = 20000, .minutes = 10};

static void nothing_is_lost_or_doubled(void **state G_GNUC_UNUSED)
{
    double began_s = now_s();
    town_wake(campaign.seed, true);
    misbehaviour_start(campaign.seed + 1);
    int faults = campaign_wage(campaign);
    misbehaviour_stop();
    town_rest();
    await_quiet();
    assert_only_it_was_held();
    for (enum service service = 0; service < SERVICES; service++)
        fleet_await_ready(service);
    if (campaign.timed)
        campaign_report();
    printf("Seed %d: %d faults and %" PRId64 " operations in %.0f s; %" PRId64
           " final answers, and %" PRId64 " others or none\n",
           seed, faults, (int64_t)tally.operations, now_s() - began_s, (int64_t)tally.settled,
           (int64_t)tally.unanswered);
    fleet_check_memory();

    town_testify();
    const struct output *verdict = evidence_check();
    printf("%s%s", verdict->out, verdict->err);
    assert_int_equal(verdict->status, 0);
    assert_int_equal(tally.surprises, 0);
    assert_int_equal(tally.turned_away, 0);
    assert_that(strstr(verdict->out, ": 0\n") == NULL, "some rule had nothing to judge");
    assert_that(faults >= campaign.faults && tally.operations >= campaign.operations,
                "time ran out before there were as many faults and operations as asked for");
}

static void a_worker_that_calls_an_unknown_a_failure_is_caught(void **state G_GNUC_UNUSED)
{
    fleet_replace_program(PAYMENT, "broken-payment");
    town_wake(~campaign.seed, false);
    AWAIT((network_drop_commits(5), tally.surprises >= ENOUGH_SURPRISES), "the worker had lied");
    town_rest();

    const struct output *verdict = evidence_check();
    assert_int_equal(verdict->status, 1);
    assert_contains(verdict->out, "BROKEN no_refusal_moved_money: ");
}

static void every_rule_can_fail(void **state G_GNUC_UNUSED)
{
    assert_every_rule_can_fail();
}

static void read_options(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "For the operations and the faults (1)", "N"},
        {"faults", 0, 0, G_OPTION_ARG_INT, &campaign.faults, "At least (each kind once)", "N"},
        {"operations", 0, 0, G_OPTION_ARG_INT, &campaign.operations, "At least (20000)", "N"},
        {"minutes", 0, 0, G_OPTION_ARG_INT, &campaign.minutes, "Begin no fault after (10)", "N"},
        {"timed", 0, 0, G_OPTION_ARG_NONE, &timed, "Keep faults apart, and time them", NULL},
        {"port", 0, 0, G_OPTION_ARG_INT, &first_port, "Use N to N+39 (any that are free)", "N"},
        {0}};
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(options, entries, NULL);
    if (!g_option_context_parse(options, &argc, &argv, &error))
        give_up("%s", error->message);
    if (argc > 1)
        give_up("unexpected argument %s", argv[1]);
    if (campaign.minutes < 1)
        give_up("--minutes takes 1 or more");
    if (first_port < 1024 || first_port + 39 > G_MAXUINT16)
        give_up("--port takes 1024 to %d", G_MAXUINT16 - 39);
    campaign.seed = (uint32_t)seed;
    campaign.timed = timed;
}

static int set_up(void **state G_GNUC_UNUSED)
{
    g_setenv("SANAD_LOCAL_PORT", text("%d", first_port), TRUE);
    evidence_open();
    fleet_start();
    misbehaviour_prepare(town_found());
    return 0;
}

int main(int argc, char **argv)
{
    /* They share the fleet, and each leaves the books worse than it found them. */
    const struct CMUnitTest stories[] = {
        cmocka_unit_test(nothing_is_lost_or_doubled),
        cmocka_unit_test(a_worker_that_calls_an_unknown_a_failure_is_caught),
        cmocka_unit_test(every_rule_can_fail),
    };
    read_options(argc, argv);
    stories_begin(campaign.timed ? stories[0].name : NULL);
    if (cmocka_run_group_tests(stories, set_up, NULL) != 0)
        give_up("failed with --seed %d", seed);
    fleet_stop();
    fakes_stop();
    return story_end(NULL);
}
