#include "cases.h"

#include <string.h>

enum {
    REPLAYED_VOUCHERS = 1000
};

/* Begins a request from one of the collectors of the station whose turn it is. */
static struct station *begin_at_next_station(struct request *request, struct world *world,
                                             guint64 sequence, gboolean is_upload)
{
    struct station *station = &world->stations[sequence % STATIONS];
    request_begin(request, station->collector_tokens[sequence / STATIONS % COLLECTORS], is_upload);
    return station;
}

static void add_payment_by(struct request *request, const struct subscriber *subscriber,
                           const struct uuid *key)
{
    request_add(request, "/v1/payments", key, "{\"subscriber_id\":\"", subscriber->id.text,
                "\",\"amount\":\"1500.00\",\"method\":\"cash\"}", NULL);
}

static void add_payments(struct request *request, const struct world *world,
                         const struct station *station, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct uuid key = random_uuid();
        unsigned payer = random_below(world->subscribers_per_station);
        add_payment_by(request, &station->subscribers[payer], &key);
    }
}

/* Meters are read in turn, so that two readings of one meter are not in flight together. */
static const struct subscriber *add_reading(struct request *request, const struct world *world,
                                            struct station *station, const struct uuid *key)
{
    struct subscriber *subscriber = &station->subscribers[station->next_to_read];
    station->next_to_read = (station->next_to_read + 1) % world->subscribers_per_station;
    subscriber->reading += 10 + random_below(90);
    request_add(request, "/v1/invoices", key, "{\"meter_id\":\"", subscriber->meter_id.text,
                "\",\"reading\":\"", DECIMAL(subscriber->reading), "\"}", NULL);
    return subscriber;
}

static void compose_payment(struct request *request, guint64 sequence, void *world)
{
    add_payments(request, world, begin_at_next_station(request, world, sequence, FALSE), 1);
}

static void compose_payments(struct request *request, guint64 sequence, void *world)
{
    struct station *station = begin_at_next_station(request, world, sequence, TRUE);
    add_payments(request, world, station, UPLOAD_SIZE);
}

static void compose_hot_payments(struct request *request, guint64 sequence G_GNUC_UNUSED,
                                 void *world)
{
    compose_payments(request, 0, world);
}

void compose_queued_payment(struct request *request, guint64 sequence, void *world)
{
    compose_payment(request, sequence * STATIONS, world);
    g_string_append(request->head, "Prefer: respond-async\r\n");
}

static void compose_quiet_payment(struct request *request, guint64 sequence, void *world)
{
    compose_payment(request, sequence * STATIONS + ((struct world *)world)->quiet_station, world);
}

static void compose_invoices(struct request *request, guint64 sequence, void *world)
{
    struct station *station = begin_at_next_station(request, world, sequence, TRUE);
    for (unsigned i = 0; i < UPLOAD_SIZE; i++) {
        struct uuid key = random_uuid();
        add_reading(request, world, station, &key);
    }
}

static void compose_round(struct request *request, guint64 sequence, void *world)
{
    struct station *station = begin_at_next_station(request, world, sequence, TRUE);
    for (unsigned i = 0; i < UPLOAD_SIZE / 2; i++) {
        struct uuid invoice = random_uuid();
        struct uuid payment = random_uuid();
        const struct subscriber *subscriber = add_reading(request, world, station, &invoice);
        request_add(request, "/v1/payments", &payment, "{\"subscriber_id\":\"", subscriber->id.text,
                    "\",\"invoice_id\":\"", invoice.text,
                    "\",\"amount\":\"1500.00\",\"method\":\"cash\"}", NULL);
    }
}

static void compose_replay(struct request *request, guint64 sequence, void *world)
{
    static struct uuid keys[REPLAYED_VOUCHERS];
    guint64 voucher = sequence % REPLAYED_VOUCHERS;
    if (keys[voucher].text[0] == '\0')
        keys[voucher] = random_uuid();
    struct station *station = begin_at_next_station(request, world, voucher, FALSE);
    add_payment_by(request, &station->subscribers[voucher / STATIONS], &keys[voucher]);
}

const struct bench_case bench_cases[] = {
    {"single", "payments, one a request", compose_payment, .senders = SENDERS_PHONES},
    {"sync", "payments through /v1/sync", compose_payments, .senders = SENDERS_UPLOADERS},
    {"invoices", "invoices through /v1/sync", compose_invoices, .senders = SENDERS_UPLOADERS},
    {"mixed", "invoices, each with its payment, through /v1/sync", compose_round,
     .senders = SENDERS_UPLOADERS},
    {"hot", "payments of one station and one collector through /v1/sync", compose_hot_payments,
     .senders = SENDERS_UPLOADERS},
    {"replays", "applied payments sent again and again, one a request", compose_replay,
     .senders = SENDERS_PHONES, .originals = REPLAYED_VOUCHERS},
    {"lone", "one payment at a time", compose_payment, .senders = SENDERS_ONE},
    {"open", "payments falling due at 1 Y, timed from then", compose_payment,
     .senders = SENDERS_PACED},
    {"crowd", "payments, one a request, over 10,000 connections", compose_payment,
     .senders = SENDERS_CROWD},
    {"quiet", "100 payments a second, while another station's --queued are applied",
     compose_quiet_payment, .senders = SENDERS_QUIET},
    {"single-5m", "as single, with --stored payments in the books", compose_payment,
     .senders = SENDERS_PHONES, .needs_history = TRUE},
    {"sync-5m", "as sync, with --stored payments in the books", compose_payments,
     .senders = SENDERS_UPLOADERS, .needs_history = TRUE},
    {0},
};

const struct bench_case *bench_case_named(const char *name)
{
    for (const struct bench_case *each = bench_cases; each->name != NULL; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    return NULL;
}
