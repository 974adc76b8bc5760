#include "town.h"

#include "errands.h"
#include "evidence.h"
#include "fleet.h"
#include "sales.h"
#include "support/harness.h"
#include "support/receiver.h"
#include "waiting.h"

#define BETWEEN_ROUNDS_S 0.2

enum {
    STATIONS = 6,
    SINGLES_A_ROUND = 4
};

enum habit {
    UPLOADS,
    SENDS_SINGLY,
    HANDS_IN, /* with Prefer: respond-async */
    SELLS,
    HABITS
};

static struct branch {
    const struct station *station;
    const char *notice_paths[FAKES];
} branches[STATIONS];

static struct phone {
    const struct branch *branch;
    enum habit habit;
    struct client client;
    struct collector collector;
    GThread *thread;
    _Atomic double served_since_s;
    atomic_bool resting;
} phones[STATIONS * HABITS];

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH(name) for (struct phone *name = phones; name < phones + G_N_ELEMENTS(phones); name++)

static struct receiver *receiver;
static struct day today;
static atomic_bool evening;

static const struct answer *set_up(const struct station *station, const char *path,
                                   const char *body)
{
    return assert_applied(ask_until_settled(prepare(station->manager, path, "%s", body)));
}

static struct branch new_branch(void)
{
    struct branch branch = {.station = new_station()};
    given_tariff(branch.station, PRICE_PER_KWH);
    for (enum fake fake = 0; fake < FAKES; fake++)
        branch.notice_paths[fake] =
            field(set_up(branch.station, "/v1/provider-accounts",
                         text("{'provider':'%s','timeout_seconds':2%s}", provider_names[fake],
                              fake_credentials[fake])),
                  "notice_path");
    set_up(branch.station, "/v1/webhooks",
           text("{'url':'%s','event_types':'payment.reversed','signing_secret':'whsec_%s'}",
                receiver_url("/webhook"), repeated("c2Fu", 8)));
    return branch;
}

void town_found(void)
{
    receiver = new_receiver();
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_start(fake, port_at(PORT_PROVIDERS, (int)fake));
    for (int i = 0; i < STATIONS; i++)
        branches[i] = new_branch();
}

/* Nobody asks after the stray payment, so only the checker can miss it. */
static void hand_in_round(struct phone *phone, struct operation *operations, size_t count)
{
    struct operation stray = stray_payment(&phone->collector);
    tally.operations++;
    client_hand_in(&phone->client, &stray);
    for (struct operation *operation = operations; operation < operations + count; operation++)
        if (g_str_equal(operation->meant, "IDEMPOTENCY_KEY_REUSED")) {
            client_send(&phone->client, operation); /* following would find the key's first use */
        } else {
            client_hand_in(&phone->client, operation);
            client_follow(&phone->client, operation);
        }
}

static void work_a_round(struct phone *phone)
{
    g_autoptr(GArray) round = g_array_new(FALSE, FALSE, sizeof(struct operation));
    int most = phone->habit == UPLOADS ? today.largest_upload : SINGLES_A_ROUND;
    plan_round(&phone->collector, 1 + g_rand_int_range(phone->client.luck, 0, most), round);
    struct operation *operations = (struct operation *)round->data;
    if (phone->habit == UPLOADS)
        client_upload(&phone->client, operations, round->len);
    else if (phone->habit == HANDS_IN)
        hand_in_round(phone, operations, round->len);
    else
        for (unsigned i = 0; i < round->len; i++)
            client_send(&phone->client, &operations[i]);
    remember_round(&phone->collector, round);
}

static void collect(struct phone *phone)
{
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(struct operation));
    plan_accounts(&phone->collector, accounts);
    client_upload(&phone->client, (struct operation *)accounts->data, accounts->len);
    while (!evening) {
        double began_s = now_s();
        work_a_round(phone);
        phone->served_since_s = began_s;
        pause_s(BETWEEN_ROUNDS_S);
    }
}

static void *work(void *pointer)
{
    struct phone *phone = pointer;
    if (phone->habit != SELLS)
        collect(phone);
    while (today.with_sales && !evening)
        make_a_sale(&phone->client, phone->branch->notice_paths);
    phone->resting = true;
    return NULL;
}

void town_wake(struct day day)
{
    today = day;
    evening = false;
    g_autoptr(GRand) seeds = g_rand_new_with_seed(day.seed);
    EACH (phone) {
        int number = (int)(phone - phones);
        const struct branch *branch = &branches[number % STATIONS];
        *phone = (struct phone){
            .branch = branch,
            .habit = (enum habit)(number / STATIONS),
            .client = client_new(branch->station->id, branch->station->manager->token,
                                 g_rand_int(seeds), (number + number / STATIONS) % COPIES),
            .collector.client = &phone->client};
        phone->thread = g_thread_new("phone", work, phone);
    }
    AWAIT((fleet_check(), town_is_served(0)), "every phone had been served");
}

bool town_is_served(double since_s)
{
    EACH (phone)
        if (phone->habit != SELLS && phone->served_since_s <= since_s)
            return false;
    return true;
}

void town_rest(void)
{
    evening = true;
    EACH (phone) {
        AWAIT((fleet_check(), phone->resting), "phone %td had its answers", phone - phones);
        g_thread_join(phone->thread);
        client_clear(&phone->client);
    }
}

static void note_money(const struct movement *movement)
{
    evidence_add(CHARGES, "%s\t%s\t%s\t%" PRId64, provider_names[movement->fake],
                 movement->is_refund ? "reversal" : "payment", movement->charge_reference,
                 movement->minor_units);
}

void town_testify(void)
{
    const char *complaints = keep(fakes_reset(), g_free);
    assert_string_equal(complaints, "");
    each_movement(note_money);
    for (const struct received *const *sms = received_at(receiver, "/kannel"); *sms != NULL; sms++)
        evidence_add(TEXTS, "%s", strstr((*sms)->uri, "dlr-url="));
    for (const struct received *const *event = received_at(receiver, "/webhook"); *event != NULL;
         event++)
        evidence_add(WEBHOOKS, "%s", (*event)->id);
}
