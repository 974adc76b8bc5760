/* Each device has its own allowance, and one that is over it is told when to come back. */
#include "support/harness.h"

enum {
    BURST = 500
};

static const char *strict_ingress(int per_second)
{
    return start_extra("ingress",
                       text("SANAD_RATE_LIMIT=%d SANAD_RATE_BURST=%d", per_second, BURST))
        ->url;
}

/* The same payment many times over, which costs the books nothing. */
static struct request upload_to(const char *server, struct request payment, size_t count)
{
    return sent_to(upload_of(payment.as, copies_of(payment, count), count), server);
}

static void a_device_over_its_rate_is_told_to_wait(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000), *server = strict_ingress(1);
    struct request first = cash_from(station, ali, 1), second = cash_from(station, ali, 1);

    assert_status(ask(upload_to(server, first, BURST - 1)), 200);
    assert_status(ask(upload_to(server, first, BURST)), 200); /* into debt */

    const struct answer *refusal =
        assert_problem(ask(sent_to(second, server)), 429, "RATE_LIMITED");
    assert_in_range(g_ascii_strtoll(header(refusal, "Retry-After"), NULL, 10), BURST / 2, BURST);
    assert_problem(ask(upload_to(server, second, 1)), 429, "RATE_LIMITED");
    struct request changes = {.as = station->collector, .path = "/v1/changes", .server = server};
    assert_problem(ask(changes), 429, "RATE_LIMITED");
    assert_false(has_receipt(station, second.key));

    changes.as = station->manager;
    assert_status(ask(changes), 200);
}

static void the_allowance_returns_and_the_same_key_goes_through(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000), *server = strict_ingress(400);
    struct request flood = upload_to(server, cash_from(station, ali, 1), BURST);
    eventually(ask(flood)->status == 429);

    assert_applied(ask_until_settled(sent_to(cash_from(station, ali, 9), server)));
    assert_balance(station, ali, "990.00");
}

static void reads_are_limited_by_default_and_writes_go_on(void **state G_GNUC_UNUSED)
{
    const size_t burst = 5000, round = 1000;
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    /* The default burst, which returns too slowly here for the machine's speed to matter. */
    const char *server = start_extra("ingress", "SANAD_READ_LIMIT=1")->url;
    struct request poll = {station->collector, text("/v1/operations/%s", new_key()),
                           .server = server};
    const struct request *polls = copies_of(poll, round);
    for (size_t sent = 0; sent < burst; sent += round)
        assert_int_equal(count_status(ask_all(polls, round, 8), round, 200), round);

    const struct answer *refusal = NULL;
    eventually((refusal = ask(poll))->status != 200);
    assert_header(assert_problem(refusal, 429, "RATE_LIMITED"), "Retry-After", "1");
    assert_applied(ask(sent_to(cash_from(station, ali, 1), server)));
    assert_status(ask_until_settled(poll), 200);
    poll.as = station->manager;
    assert_status(ask(poll), 200);
}

STORIES(STORY(reads_are_limited_by_default_and_writes_go_on),
        STORY(a_device_over_its_rate_is_told_to_wait),
        STORY(the_allowance_returns_and_the_same_key_goes_through))
