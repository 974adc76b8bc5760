/* The feed as the server gives it, and the outbox library through `sanad-phone`. */
#include "survey.h"

enum {
    PAGE = 20
};

void survey_feed(const struct site *site)
{
    const struct member *collector = site->station.collector;
    const char *cursor_at = "SELECT number || '_' || time_cursor(recorded_at) FROM events"
                            " WHERE station = ";
    const char *earlier =
        sql("%s %d AND type = 'invoice.issued' ORDER BY number DESC OFFSET %d LIMIT 1", cursor_at,
            site->station.number, 10 * PAGE);
    const char *latest = sql("%s %d ORDER BY number DESC LIMIT 1", cursor_at, site->station.number);
    REPEATEDLY ()
        assert_int_equal(count_items(timed_get("Feed: 20 items of a snapshot", collector,
                                               "/v1/changes?limit=%d", PAGE)),
                         PAGE);
    REPEATEDLY ()
        assert_shows(
            timed_get("Feed: 100 events", collector, "/v1/changes?limit=100&cursor=%s", earlier),
            "phase=feed more=true items.0.type=account");
    REPEATEDLY ()
        assert_shows(timed_get("Feed: nothing new", collector, "/v1/changes?cursor=%s", latest),
                     "more=false items=[]");
}

void survey_phone(const struct site *site)
{
    const struct member *collector = site->station.collector;
    const char *file = scratch_file("phone.db", "");
    g_setenv("SANAD_PHONE_FILE", file, TRUE);
    const char *sync = "sanad-phone sync --json --deadline 3600";

    const char *items =
        field(timed_run("Phone: the first sync", collector, "%s", sync), "downloaded");
    assert_true(g_ascii_strtoll(items, NULL, 10) >= site->subscribers);
    REPEATEDLY () {
        struct customer who = any_customer(site);
        assert_contains(
            timed_run("Phone: `find` by name", collector, "sanad-phone find %s --json", who.name)
                ->body,
            who.id);
        assert_field(timed_run("Phone: `pay`, offline", collector,
                               "sanad-phone pay %s 100 --allow-credit --json", who.account_number),
                     "account.id", who.id);
        assert_shows(timed_run("Phone: the sync of that payment", collector, "%s", sync),
                     "outcome=done applied=1");
    }
}
