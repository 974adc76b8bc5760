#include "routes.h"

#include "support/actions.h"
#include "support/database.h"

static const char *make_unique(const struct station *station G_GNUC_UNUSED)
{
    return new_key();
}

static const char *make_later(const struct station *station G_GNUC_UNUSED)
{
    static int minutes;
    minutes++;
    return text("2025-01-01T%02d:%02d:00Z", minutes / 60, minutes % 60);
}

static const char *make_collector(const struct station *station)
{
    return station->collector->id;
}

static const char *make_device(const struct station *station)
{
    return new_device(station->manager, station->collector->id)->device_id;
}

static const char *make_tariff(const struct station *station)
{
    return given_tariff(station, 10);
}

static const char *make_subscriber(const struct station *station)
{
    return given_subscriber(station, 7700);
}

static const char *make_meter(const struct station *station)
{
    return given_meter(station, make_subscriber(station));
}

static const char *make_invoice(const struct station *station)
{
    return given_invoice(station, make_meter(station), 1);
}

static const char *make_payment(const struct station *station)
{
    return id_made_by(take_cash(station, make_subscriber(station), 1, NULL));
}

static const char *make_refusal(const struct station *station)
{
    return assert_status(take_cash(station, make_subscriber(station), 9999, NULL), 409)->key;
}

static const char *make_adjustment(const struct station *station)
{
    return id_made_by(adjust_account(station, make_subscriber(station), "discount", 1));
}

static const char *make_handover(const struct station *station)
{
    return id_made_by(post(station->manager, "/v1/handovers", "{'member_id':'%s','amount':1}",
                           station->collector->id));
}

static const char *make_period(const struct station *station)
{
    return id_made_by(close_until(station, make_later(station)));
}

static const char *make_statement(const struct station *station)
{
    return id_made_by(post(station->manager, "/v1/statements",
                           "{'provider':'%s','from':'2025-03-01','until':'2025-04-01'}",
                           new_key()));
}

static const char *make_reminders(const struct station *station)
{
    return id_made_by(post(station->manager, "/v1/sms/reminders", "{}"));
}

static const char *make_webhook(const struct station *station)
{
    return id_made_by(post(station->manager, "/v1/webhooks", IDLE_WEBHOOK));
}

/* One that failed before it was sent, written as SQL so that no provider is called. */
static const char *make_provider_payment(const struct station *station)
{
    const char *id = new_key();
    sql("WITH p AS (INSERT INTO provider_payments (station, id, attempt_id, event, subscriber_id, "
        "member_id, amount, state, created_at, deadline)"
        " VALUES (%d, '%s', gen_random_uuid(), 1, '%s', '%s', 1, 'failed', now(), now()) RETURNING "
        "*)"
        " INSERT INTO provider_attempts (station, id, payment_id, member_id, state, provider, "
        "step, calls, sends, queries, evidence_count, maybe_sent, escalated, started_at, deadline, "
        "escalate_at)"
        " SELECT station, attempt_id, id, member_id, state, 'stripe', 'prepare', 0, 0, 0, 0, "
        "false, false, now(), now(), now() FROM p",
        station->number, id, make_subscriber(station), station->collector->id);
    return id;
}

/* What can be a member's own is the collector's. */
const struct maker makers[] = {
    {"unique", make_unique, false},
    {"later", make_later, false},
    {"collector", make_collector, true},
    {"device", make_device, true},
    {"tariff", make_tariff, true},
    {"subscriber", make_subscriber, true},
    {"meter", make_meter, true},
    {"invoice", make_invoice, true},
    {"payment", make_payment, true},
    {"refusal", make_refusal, true},
    {"adjustment", make_adjustment, true},
    {"handover", make_handover, true},
    {"period", make_period, true},
    {"statement", make_statement, true},
    {"reminders", make_reminders, true},
    {"webhook", make_webhook, true},
    {"provider_payment", make_provider_payment, true},
    {0},
};
