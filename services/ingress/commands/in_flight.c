#include "ingress/commands/in_flight.h"

#include "base/settings.h"
#include "base/times.h"
#include "ingress/commands/cache.h"
#include "ingress/commands/command_producer.h"
#include "ingress/commands/linger.h"
#include "ingress/commands/resend.h"
#include "service/service.h"
#include "service/shares.h"
#include "worker/reply.h"

/* What a command takes in a record even if its request had no body. */
#define LEAST_COMMAND_BYTES 128

/* A command that is out, with every parcel that waits for it. Once Kafka has it, it is remembered
 * even with none, so that a resend need not produce it again. */
struct flight {
    struct identity identity;
    GQueue parcels;
    struct resend resend;
    bool queued;
    GList link; /* among the unattended */
};

struct courier {
    struct part *part;
    struct wakeup *wakeup;
    struct timer *housekeeping;
    struct replies *replies;
    struct shipping *shipping;
    struct cache *cache;
    struct pace pace;
    GHashTable *flights;
    struct shares *pending; /* one for each flight that has a parcel */
    GQueue unattended;      /* the flights that have none, oldest first */
    size_t most_unattended;
    size_t parcels_out, senders_out;
};

static void note_queued(struct parcel *parcel)
{
    if (parcel->queued)
        return;
    parcel->queued = true;
    if (--parcel->sender->unqueued == 0 && parcel->sender->impatient)
        timer_after(parcel->sender->wake, 0);
}

static bool is_attended(const struct flight *flight)
{
    return flight != NULL && flight->parcels.length > 0;
}

static struct flight *flight_new(struct courier *courier, const struct identity *identity)
{
    struct flight *flight = g_new(struct flight, 1);
    *flight = (struct flight){.identity = *identity, .link.data = flight};
    g_hash_table_add(courier->flights, flight);
    g_queue_push_tail_link(&courier->unattended, &flight->link);
    return flight;
}

static void flight_forget(struct courier *courier, struct flight *unattended)
{
    g_queue_unlink(&courier->unattended, &unattended->link);
    g_hash_table_remove(courier->flights, unattended);
}

static void keep_latest_unattended(struct courier *courier, size_t count)
{
    while (courier->unattended.length > count)
        flight_forget(courier, g_queue_peek_head(&courier->unattended));
}

static void board(struct courier *courier, struct flight *flight, struct parcel *parcel)
{
    if (!is_attended(flight)) {
        g_queue_unlink(&courier->unattended, &flight->link);
        shares_take(courier->pending, flight->identity.station, 1);
        metric_set(METRIC_operations_pending, (int64_t)shares_used(courier->pending));
    }
    parcel->flight = flight;
    parcel->link.data = parcel;
    g_queue_push_tail_link(&flight->parcels, &parcel->link);
    parcel->queued = flight->queued;
    parcel->sender->unqueued += !parcel->queued;
    courier->senders_out += parcel->sender->unsettled++ == 0;
    courier->parcels_out++;
}

static void unboard(struct courier *courier, struct parcel *parcel)
{
    struct flight *flight = g_steal_pointer(&parcel->flight);
    note_queued(parcel);
    courier->senders_out -= --parcel->sender->unsettled == 0;
    courier->parcels_out--;
    g_queue_unlink(&flight->parcels, &parcel->link);
    if (!is_attended(flight)) {
        g_queue_push_tail_link(&courier->unattended, &flight->link);
        shares_give_back(courier->pending, flight->identity.station, 1);
        metric_set(METRIC_operations_pending, (int64_t)shares_used(courier->pending));
    }
}

void courier_recall(struct courier *courier, struct parcel *parcel)
{
    if (parcel->flight == NULL)
        return;
    unboard(courier, parcel);
    keep_latest_unattended(courier, courier->most_unattended);
}

static void give_outcome(struct parcel *parcel, const struct outcome *outcome)
{
    struct arena *arena = parcel->sender->exchange->arena;
    parcel->outcome = *outcome;
    parcel->outcome.code = arena_text(arena, outcome->code);
    parcel->outcome.answer.data = arena_copy(arena, outcome->answer.data, outcome->answer.len);
}

/* Ends the flight. To all but its first parcel, the outcome is a replay. */
static void land(struct courier *courier, struct flight *flight, struct outcome outcome)
{
    for (GList *link = flight->parcels.head; link != NULL; outcome.replayed = outcome.stored) {
        struct parcel *parcel = link->data;
        link = link->next;
        give_outcome(parcel, &outcome);
        unboard(courier, parcel);
        if (parcel->sender->unsettled == 0)
            timer_after(parcel->sender->wake, 0);
    }
    flight_forget(courier, flight);
}

static void take_report(void *pointer, const struct identity *identity, bool acknowledged)
{
    struct courier *courier = pointer;
    struct flight *flight = g_hash_table_lookup(courier->flights, identity);
    if (flight == NULL || flight->queued)
        return;
    if (!acknowledged) {
        land(courier, flight, outcome_unstored(QUEUE_UNAVAILABLE));
        return;
    }
    flight->queued = true;
    for (GList *link = flight->parcels.head; link != NULL; link = link->next)
        note_queued(link->data);
}

static void take_reply(struct courier *courier, const Sanad__Reply *reply)
{
    struct identity identity =
        identity_of(reply->station, reply->key, reply->member_id, reply->fingerprint);
    struct outcome outcome = reply_outcome(reply);
    if (outcome.stored)
        cache_keep(courier->cache, &identity, &outcome);
    struct flight *flight = g_hash_table_lookup(courier->flights, &identity);
    if (flight != NULL)
        land(courier, flight, outcome);
}

static void take_replies(void *pointer, const Sanad__Replies *record)
{
    struct courier *courier = pointer;
    if (record->forget) {
        cache_clear(courier->cache);
        keep_latest_unattended(courier, 0);
        return;
    }
    for (size_t i = 0; i < record->n_replies; i++)
        take_reply(courier, record->replies[i]);
}

static void poll_kafka(void *pointer)
{
    struct courier *courier = pointer;
    shipping_poll(courier->shipping);
    replies_poll(courier->replies, take_replies, courier);
    shipping_hurry(courier->shipping, courier->parcels_out);
    part_set_ready(courier->part,
                   replies_address(courier->replies, &(Sanad__Commands)SANAD__COMMANDS__INIT));
}

struct courier *courier_new(void)
{
    struct courier *courier = g_new(struct courier, 1);
    *courier = (struct courier){
        .part = service_add_part(NULL, NULL),
        .wakeup = wakeup_new(poll_kafka, courier),
        .housekeeping = timer_every(SECOND, poll_kafka, courier),
        .cache = cache_new((size_t)setting_number(SETTING_RECEIPT_CACHE)),
        .flights = g_hash_table_new_full(identity_hash, identity_matches, g_free, NULL),
        .pending = shares_new((size_t)setting_number(SETTING_MAX_PENDING)),
        .most_unattended = (size_t)setting_number(SETTING_MAX_PENDING),
    };
    courier->replies = replies_new(courier->wakeup);
    courier->shipping = shipping_new(courier->wakeup, courier->replies, take_report, courier);
    return courier;
}

void courier_free(struct courier *courier)
{
    shipping_free(courier->shipping);
    replies_free(courier->replies);
    wakeup_free(courier->wakeup);
    timer_free(courier->housekeeping);
    cache_free(courier->cache);
    g_hash_table_unref(courier->flights);
    shares_free(courier->pending);
    g_free(courier);
}

static struct identity identity_in(const struct parcel *parcel)
{
    const Sanad__Command *command = &parcel->command;
    return identity_of(parcel->sender->exchange->caller.station, command->key, command->member_id,
                       command->fingerprint);
}

/* What holds for all of the parcels that are sent together, or for none. A command must not leave
 * without an earlier one that it depends on, as it would if that one were turned away, or relied on
 * another request's record that then failed. */
struct needs {
    bool room;   /* one of them is no copy of a command that is being waited for */
    bool record; /* one of them has to be produced */
};

/* Gives the parcel its outcome if that is known, and otherwise notes what it needs. */
static void look_up(struct courier *courier, struct parcel *parcel, struct needs *needs,
                    int64_t now)
{
    struct identity identity = identity_in(parcel);
    const struct outcome *known = cache_find(courier->cache, &identity);
    if (known != NULL) {
        metric_add(METRIC_receipt_cache_hits_total, 1);
        give_outcome(parcel, known);
        return;
    }
    const struct flight *flight = g_hash_table_lookup(courier->flights, &identity);
    needs->room |= !is_attended(flight);
    needs->record |= flight == NULL || resend_is_due(&flight->resend, now);
}

/* Whether the parcel's command has to go in a record. */
static bool dispatch(struct courier *courier, struct parcel *parcel, struct needs needs,
                     int64_t now)
{
    struct identity identity = identity_in(parcel);
    struct flight *flight = g_hash_table_lookup(courier->flights, &identity);
    if (flight == NULL)
        flight = flight_new(courier, &identity);
    bool due = resend_is_due(&flight->resend, now);
    if (due)
        resend_note(&flight->resend, now);
    board(courier, flight, parcel);
    return due || (needs.record && !flight->queued);
}

/* For each parcel, whether its command has to go in a record. In the exchange's arena. */
static bool *dispatch_all(struct courier *courier, struct sender *sender,
                          struct parcel *const *parcels, size_t count, int64_t now)
{
    struct needs needs = {0};
    for (size_t i = 0; i < count; i++) {
        parcels[i]->sender = sender;
        look_up(courier, parcels[i], &needs, now);
    }
    bool admitted =
        !needs.room || shares_have_room(courier->pending, sender->exchange->caller.station);
    bool *leaves = ARENA_ARRAY(sender->exchange->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        if (parcels[i]->outcome.status != 0)
            continue;
        if (admitted)
            leaves[i] = dispatch(courier, parcels[i], needs, now);
        else
            parcels[i]->outcome = outcome_unstored(OVERLOADED);
    }
    return leaves;
}

void courier_send(struct courier *courier, struct sender *sender, struct parcel *const *parcels,
                  size_t count)
{
    const struct exchange *exchange = sender->exchange;
    int64_t now = g_get_monotonic_time();
    struct outstanding others = {courier->senders_out, courier->parcels_out};
    const bool *leaves = dispatch_all(courier, sender, parcels, count, now);
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        struct consignment consignment = {
            .topic = topic,
            .station = exchange->caller.station,
            .station_id = exchange->caller.station_id,
            .commands = ARENA_ARRAY(exchange->arena, Sanad__Command *, count),
            .arena = exchange->arena,
            .request_bytes = exchange->body_size + LEAST_COMMAND_BYTES * count};
        for (size_t i = 0; i < count; i++)
            if (leaves[i] && operation_travels_on(parcels[i]->operation, topic))
                consignment.commands[consignment.count++] = &parcels[i]->command;
        if (consignment.count > 0)
            shipping_add(courier->shipping, &consignment,
                         pace_gathering(&courier->pace, consignment.count, others, now));
    }
}
