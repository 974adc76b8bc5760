/* The feed as the server gives it, and the outbox library through `sanad-phone`. */
#include "survey.h"

enum {
    PAGE = 20
};

/* That of a phone which has yet to hear of `count` such events. */
static const char *cursor_before_end(const struct site *site, const char *such, int count)
{
    return sql_in(session_as("ingress"),
                  "SET sanad.station = %d; SELECT number || '_' || event_stamp(number) FROM"
                  " (SELECT number FROM events WHERE %s ORDER BY number DESC OFFSET %d LIMIT 1) e",
                  site->station.number, such, count);
}

void survey_feed(const struct site *site)
{
    const struct member *collector = site->station.collector;
    const char *earlier = cursor_before_end(site, "type = 'invoice.issued'", 10 * PAGE);
    const char *latest = cursor_before_end(site, "true", 0);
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
