/* What calls out: provider payments, SMS and webhooks. The other side is on loopback, and answers
 * at once. */
#include "integration/test_providers/fake.h"
#include "support/receiver.h"
#include "survey.h"

#define WEBHOOK_SECRET "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="

enum {
    FIRST_FAKE_PORT = 10, /* as an offset from the API's */
    UPLOAD = 500,
    SUBSCRIBERS_A_PAYER = 100
};

/* They last as long as the program. */
static void use_fakes(void)
{
    static const char *const settings[FAKES] = {"SANAD_STRIPE_URL", "SANAD_MOMO_URL"};
    static bool started;
    if (started)
        return;
    started = true;
    for (enum fake fake = 0; fake < FAKES; fake++) {
        int port = api_port() + FIRST_FAKE_PORT + (int)fake;
        fake_start(fake, port);
        g_setenv(settings[fake], text("http://127.0.0.1:%d", port), TRUE);
    }
    g_setenv("SANAD_PUBLIC_URL", PUBLIC_URL, TRUE);
    restart("payment");
}

static void open_accounts(const struct station *station)
{
    use_fakes();
    assert_applied(
        ask_until_settled(prepare(station->manager, "/v1/provider-accounts",
                                  "{'provider':'stripe','secret_key':'" STRIPE_KEY "'}")));
    assert_applied(post(station->manager, "/v1/provider-accounts",
                        "{'provider':'mtn_momo','environment':'mtnuganda','api_user':'" MOMO_USER
                        "','api_key':'" MOMO_KEY "','subscription_key':'" MOMO_COLLECTION_KEY
                        "'}"));
}

static struct request charge(const struct station *station, const char *subscriber, enum fake fake)
{
    const struct payer *payer = new_payer();
    return prepare(station->collector, "/v1/provider-payments",
                   "{'subscriber_id':'%s','amount':10,'provider':'%s','payment_method':'%s',"
                   "'payer_phone':'+%s'}",
                   subscriber, fake == STRIPE ? "stripe" : "mtn_momo", payer->method, payer->phone);
}

static void await_success(const struct station *station, const char *id)
{
    for (;; g_usleep(2 * G_TIME_SPAN_MILLISECOND)) {
        const struct answer *status = get(station->collector, "/v1/provider-payments/%s", id);
        if (g_strcmp0(field(status, "action"), "query") != 0) {
            assert_field(status, "state", "succeeded");
            return;
        }
    }
}

void survey_providers(const struct site *site)
{
    const struct station *station = &site->station;
    open_accounts(station);
    char **debtors =
        lines_of(sql("SELECT id FROM subscribers WHERE station = %d ORDER BY balance DESC LIMIT %d",
                     station->number, CLAMP(site->subscribers / SUBSCRIBERS_A_PAYER, 1, UPLOAD)));
    REPEATEDLY () {
        int64_t start = g_get_monotonic_time();
        await_success(station, assert_applied(ask(charge(station, debtors[0], STRIPE)))->key);
        figure_since("A card payment, until it has succeeded", start);
    }

    size_t count = g_strv_length(debtors);
    struct request *charges = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        charges[i] = charge(station, debtors[i], i % 2 == 0 ? STRIPE : MOMO);
    int64_t start = g_get_monotonic_time();
    assert_status(ask(upload_of(station->collector, charges, count)), 200);
    for (size_t i = 0; i < count; i++)
        await_success(station, charges[i].key);
    figure_since("Provider payments from one subscriber in a hundred, all at once", start);
    assert_string_equal(keep(fakes_reset(), g_free), "");
}

static void command_webhook(const struct station *station, const char *id, const char *verb)
{
    assert_applied(post(station->manager, text("/v1/webhooks/%s/%s", id, verb), "{}"));
}

/* The endpoint is disabled during the run, so that it has each of the run's events to come. */
void survey_messages(const struct site *site)
{
    const struct station *station = &site->station;
    struct receiver *receiver = new_receiver();
    const char *webhook = id_made_by(post(station->manager, "/v1/webhooks",
                                          "{'url':'%s','event_types':'reminder.queued',"
                                          "'signing_secret':'" WEBHOOK_SECRET "'}",
                                          receiver_url("/survey")));
    command_webhook(station, webhook, "disable");
    int64_t debtors = sql_number(
        "SELECT count(*) FROM subscribers WHERE station = %d AND balance > 0 AND phone IS NOT NULL",
        station->number);

    int64_t start = g_get_monotonic_time();
    const char *run = timed_post("A reminder to each debtor: queued",
                                 prepare(station->manager, "/v1/sms/reminders", "{}"))
                          ->key;
    await_relays();
    figure_since("The same, until every SMS is in Kafka", start);
    assert_field(get(station->manager, "/v1/sms/reminders/%s", run), "states.published",
                 text("%" G_GINT64_FORMAT, debtors));

    start = g_get_monotonic_time();
    command_webhook(station, webhook, "enable");
    eventually(sql_finds("SELECT FROM webhook_cursors, reminder_runs r WHERE webhook_id = '%s'"
                         " AND r.id = '%s' AND position >= event + debtors",
                         webhook, run));
    figure_since("A webhook for each of those", start);
    assert_int_equal(count_received(receiver, "/survey"), debtors);
    command_webhook(station, webhook, "remove");
}
