/* Reads, search and traces, each time of another subscriber. */
#include "survey.h"

enum {
    PAGE = 50
};

static void time_account(const struct member *as, struct customer who)
{
    assert_field(timed_get("A subscriber", as, "/v1/subscribers/%s", who.id), "balance",
                 who.balance);
    assert_field(timed_get("An invoice", as, "/v1/invoices/%s", who.invoice), "balance",
                 who.balance);
    assert_field(timed_get("A subscriber's statement, two years", as,
                           "/v1/subscribers/%s/statement", who.id),
                 "closing", who.balance);
    assert_field(timed_get("A subscriber's invoices", as, "/v1/invoices?subscriber_id=%s", who.id),
                 "items.0.id", who.invoice);
    assert_contains(timed_get("A subscriber's SMS", as, "/v1/sms?subscriber_id=%s", who.id)->body,
                    who.invoice);
}

static void assert_page(const struct answer *page, const char *path, const char *value)
{
    assert_that(count_items(page) > 0, "%s found nothing", page->request);
    for (size_t i = 0; i < count_items(page); i++)
        assert_field(page, text("items.%zu.%s", i, path), value);
}

void survey_reads(const struct site *site)
{
    const struct member *manager = site->station.manager;
    REPEATEDLY ()
        time_account(manager, any_customer(site));

    const char *collector = sql("SELECT member_id FROM payments WHERE station = %d AND id = '%s'",
                                site->station.number, any_customer(site).payment);
    REPEATEDLY ()
        assert_int_equal(count_items(timed_get("A page of invoices, a year back", manager,
                                               "/v1/invoices?until=%s", site->middle)),
                         PAGE);
    REPEATEDLY ()
        assert_page(timed_get("A page of one collector's payments", manager,
                              "/v1/payments?member_id=%s", collector),
                    "member_id", collector);
    REPEATEDLY ()
        assert_page(timed_get("A page of the review queue", manager, "/v1/review?status=resolved"),
                    "status", "resolved");
    REPEATEDLY ()
        assert_int_equal(count_items(timed_get("A page of SMS", manager, "/v1/sms")), PAGE);
    REPEATEDLY ()
        assert_page(timed_get("A page of failed SMS", manager, "/v1/sms?state=failed"), "state",
                    "failed");
    REPEATEDLY ()
        assert_field(timed_get("SMS in a state that none has", manager, "/v1/sms?state=unknown"),
                     "items", "[]");
}

static const struct answer *search(const struct site *site, const char *feature, const char *words)
{
    return timed_get(feature, site->station.collector, "/v1/subscribers?q=%s",
                     (const char *)keep(g_uri_escape_string(words, NULL, FALSE), g_free));
}

/* A word of the names that about this share of the subscribers have. */
static void search_by_word(const struct site *site, const char *feature, double share)
{
    const char *word =
        sql("SELECT word FROM subscribers, unnest(search_words(name)) word WHERE station = %d"
            " GROUP BY word ORDER BY abs(count(DISTINCT id) - %f), word LIMIT 1",
            site->station.number, share * site->subscribers);
    int64_t bearers = sql_number("SELECT count(*) FROM subscribers WHERE station = %d AND "
                                 "strpos(search_key(name), '%s') > 0",
                                 site->station.number, word);
    REPEATEDLY ()
        assert_int_equal(count_items(search(site, feature, word)), MIN(bearers, PAGE));
}

void survey_search(const struct site *site)
{
    search_by_word(site, "Search: a name that a third have", 0.33);
    search_by_word(site, "Search: a name that one in twenty has", 0.05);
    REPEATEDLY () {
        struct customer who = any_customer(site);
        const char *phone = text("+967 %s", who.phone + strlen(who.phone) - strlen("771234567"));
        assert_contains(search(site, "Search: a whole name", who.name)->body, who.id);
        assert_contains(search(site, "Search: a phone, with its country code", phone)->body,
                        who.id);
        assert_contains(search(site, "Search: a meter's serial", who.serial)->body, who.id);
    }
}

void survey_traces(const struct site *site)
{
    const struct member *manager = site->station.manager;
    REPEATEDLY () {
        struct customer who = any_customer(site);
        assert_shows(timed_get("Trace of a payment", manager, "/v1/trace/%s", who.payment),
                     text("subscriber.id=%s sms.0.id=payment:%s:received:v1", who.id, who.payment));
        assert_contains(field(timed_run("`sanad trace` of a subscriber", manager,
                                        "sanad trace %s --json", who.id),
                              "sms"),
                        who.invoice);
    }
}
