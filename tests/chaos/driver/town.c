#include "town.h"

#include "errands.h"
#include "evidence.h"
#include "fleet.h"
#include "sales.h"
#include "support/harness.h"
#include "support/receiver.h"
#include "waiting.h"

enum {
    STATIONS = 6,
    FEW_ACCOUNTS = 8, /* so that operations often depend on each other */
    SMALL_ROUND = 4,
    USUAL_UPLOAD = 24,
};

enum habit {
    /* These two send one plain request at a time, and so show when a worker is back. */
    ONLY_READS,
    ONLY_COLLECTS,
    SENDS_SINGLY,
    HANDS_IN, /* with Prefer: respond-async */
    UPLOADS,
    UPLOADS_IN_BULK, /* while there is demand */
    SELLS,
};

/* Between rounds. */
static const double rest_s[] = {
    [ONLY_READS] = 0.2, [ONLY_COLLECTS] = 0.2, [SENDS_SINGLY] = 0.5,
    [HANDS_IN] = 0.5,   [UPLOADS] = 0.5,       [UPLOADS_IN_BULK] = 0.05};

static const enum habit habits[] = {ONLY_READS, ONLY_COLLECTS,   SENDS_SINGLY,    HANDS_IN,
                                    UPLOADS,    UPLOADS_IN_BULK, UPLOADS_IN_BULK, SELLS};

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
} phones[STATIONS * G_N_ELEMENTS(habits)];

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH(name) for (struct phone *name = phones; name < phones + G_N_ELEMENTS(phones); name++)

static struct receiver *receiver;
static bool everyone_works;
static _Atomic int64_t demand;
static atomic_int bulk_ordered, bulk_in_flight;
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

unsigned partition_bit(const struct bookmark *commands, const struct station *station)
{
    return 1U << await_records(commands, station->id, 1).at[0].partition;
}

unsigned town_found(void)
{
    const struct bookmark *commands = bookmark(commands_topic("billing"));
    unsigned partitions = 0;
    receiver = new_receiver();
    for (enum fake fake = 0; fake < FAKES; fake++)
        fake_start(fake, port_at(PORT_PROVIDERS, (int)fake));
    for (int i = 0; i < STATIONS; i++) {
        branches[i] = new_branch();
        partitions |= partition_bit(commands, branches[i].station);
    }
    return partitions;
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

static void plan_by_habit(struct phone *phone, GArray *round)
{
    struct collector *collector = &phone->collector;
    int most = phone->habit == UPLOADS ? USUAL_UPLOAD : SMALL_ROUND;
    if (phone->habit == ONLY_READS)
        read_a_meter(collector, round);
    else if (phone->habit == ONLY_COLLECTS)
        take_cash(collector, round);
    else if (phone->habit != UPLOADS_IN_BULK)
        plan_round(collector, g_rand_int_range(phone->client.luck, 1, most + 1), round);
    else if (tally.operations < demand || (bulk_ordered > 0 && bulk_ordered-- > 0))
        plan_bulk(collector, round);
}

static void work_a_round(struct phone *phone)
{
    g_autoptr(GArray) round = g_array_new(FALSE, FALSE, sizeof(struct operation));
    plan_by_habit(phone, round);
    if (round->len == 0)
        return;
    struct operation *operations = (struct operation *)round->data;
    bulk_in_flight += phone->habit == UPLOADS_IN_BULK;
    if (phone->habit == UPLOADS || phone->habit == UPLOADS_IN_BULK)
        client_upload(&phone->client, operations, round->len);
    else if (phone->habit == HANDS_IN)
        hand_in_round(phone, operations, round->len);
    else
        for (unsigned i = 0; i < round->len; i++)
            client_send(&phone->client, &operations[i]);
    bulk_in_flight -= phone->habit == UPLOADS_IN_BULK;
    remember_round(&phone->collector, round);
}

static void collect(struct phone *phone)
{
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(struct operation));
    plan_accounts(&phone->collector, phone->habit == UPLOADS_IN_BULK ? MOST_ACCOUNTS : FEW_ACCOUNTS,
                  accounts);
    client_upload(&phone->client, (struct operation *)accounts->data, accounts->len);
    while (!evening) {
        double began_s = now_s();
        work_a_round(phone);
        phone->served_since_s = began_s;
        pause_s(rest_s[phone->habit]);
    }
}

static void *work(void *pointer)
{
    struct phone *phone = pointer;
    if (phone->habit < UPLOADS_IN_BULK || (everyone_works && phone->habit == UPLOADS_IN_BULK))
        collect(phone);
    while (everyone_works && !evening)
        make_a_sale(&phone->client, phone->branch->notice_paths);
    phone->resting = true;
    return NULL;
}

void town_wake(uint32_t seed, bool everyone)
{
    everyone_works = everyone;
    evening = false;
    g_autoptr(GRand) seeds = g_rand_new_with_seed(seed);
    EACH (phone) {
        int number = (int)(phone - phones);
        const struct branch *branch = &branches[number % STATIONS];
        *phone = (struct phone){
            .branch = branch,
            .habit = habits[number / STATIONS],
            .client = client_new(branch->station->id, branch->station->manager->token,
                                 g_rand_int(seeds), (number + number / STATIONS) % COPIES),
            .collector.client = &phone->client};
        phone->thread = g_thread_new("phone", work, phone);
    }
    AWAIT((fleet_check(), town_is_served(INGRESS, 0)), "every station had been served");
}

void town_demand(int64_t operations)
{
    demand = operations;
}

void town_stir(void)
{
    if (bulk_in_flight == 0)
        bulk_ordered = STATIONS;
    AWAIT(bulk_in_flight > 0 || bulk_ordered <= 0, "an upload was on its way");
}

bool town_is_served(enum service service, double since_s)
{
    EACH (phone) {
        bool tells = (phone->habit == ONLY_READS && service != PAYMENT) ||
                     (phone->habit == ONLY_COLLECTS && service != BILLING);
        if (tells && phone->served_since_s <= since_s)
            return false;
    }
    return true;
}

void town_await_reads(int port)
{
    static const char *const paths[] = {"/v1/subscribers?limit=5", "/v1/reports/collections"};
    g_autoptr(Web) web = web_new();
    for (const struct branch *branch = branches; branch < branches + STATIONS; branch++) {
        g_autofree char *authorization =
            g_strconcat("Authorization: Bearer ", branch->station->manager->token, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
            AWAIT(web_ask(web, port, paths[i], (const char *[]){authorization, NULL}, NULL) == 200,
                  "another station could read %s: %.300s", paths[i], web->body->str);
    }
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
