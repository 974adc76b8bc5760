#include "ingress/courier.h"

#include "base/settings.h"
#include "base/times.h"
#include "ingress/cache.h"
#include "ingress/pace.h"
#include "ingress/shipping.h"
#include "service/service.h"
#include "worker/reply.h"

/* Past this, the reply may be lost, and a new copy of the request gets a record of its own. */
#define SHARE_FOR (2 * SECOND)

/* What a command takes in a record even if its request had no body. */
#define LEAST_COMMAND_BYTES 128

/* A command that is out, with every parcel that waits for it. */
struct flight {
    struct identity identity;
    GQueue parcels;
    int64_t sent_at;
    bool queued;
};

struct courier {
    struct part *part;
    struct bell *bell;
    struct timer *housekeeping;
    struct replies *replies;
    struct shipping *shipping;
    struct cache *cache;
    struct pace pace;
    GHashTable *flights;
    size_t parcels_out, senders_out, most_parcels;
};

static void note_queued(struct parcel *parcel)
{
    if (parcel->queued)
        return;
    parcel->queued = true;
    if (--parcel->sender->unqueued == 0 && parcel->sender->impatient)
        timer_after(parcel->sender->wake, 0);
}

static void board(struct courier *courier, struct flight *flight, struct parcel *parcel)
{
    parcel->flight = flight;
    parcel->link.data = parcel;
    g_queue_push_tail_link(&flight->parcels, &parcel->link);
    parcel->queued = flight->queued;
    parcel->sender->unqueued += !parcel->queued;
    courier->senders_out += parcel->sender->unsettled++ == 0;
    metric_set(METRIC_operations_pending, (int64_t)++courier->parcels_out);
}

void courier_recall(struct courier *courier, struct parcel *parcel)
{
    struct flight *flight = g_steal_pointer(&parcel->flight);
    if (flight == NULL)
        return;
    note_queued(parcel);
    courier->senders_out -= --parcel->sender->unsettled == 0;
    metric_set(METRIC_operations_pending, (int64_t)--courier->parcels_out);
    g_queue_unlink(&flight->parcels, &parcel->link);
    if (flight->parcels.length == 0)
        g_hash_table_remove(courier->flights, flight);
}

static void give_outcome(struct parcel *parcel, const struct outcome *outcome)
{
    struct arena *arena = parcel->sender->exchange->arena;
    parcel->outcome = *outcome;
    parcel->outcome.code = arena_text(arena, outcome->code);
    parcel->outcome.answer.data = arena_copy(arena, outcome->answer.data, outcome->answer.len);
}

/* The flight ends with its last parcel. To all but the first, the outcome is a replay. */
static void land(struct courier *courier, struct flight *flight, struct outcome outcome)
{
    for (GList *link = flight->parcels.head; link != NULL; outcome.replayed = outcome.stored) {
        struct parcel *parcel = link->data;
        link = link->next;
        give_outcome(parcel, &outcome);
        courier_recall(courier, parcel);
        if (parcel->sender->unsettled == 0)
            timer_after(parcel->sender->wake, 0);
    }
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
    if (record->forget)
        cache_clear(courier->cache);
    else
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
        .bell = bell_new(poll_kafka, courier),
        .housekeeping = timer_every(SECOND, poll_kafka, courier),
        .cache = cache_new((size_t)setting_number(SETTING_RECEIPT_CACHE)),
        .flights = g_hash_table_new_full(identity_hash, identity_matches, g_free, NULL),
        .most_parcels = (size_t)setting_number(SETTING_MAX_PENDING),
    };
    courier->replies = replies_new(courier->bell);
    courier->shipping = shipping_new(courier->bell, courier->replies, take_report, courier);
    return courier;
}

void courier_free(struct courier *courier)
{
    shipping_free(courier->shipping);
    replies_free(courier->replies);
    bell_free(courier->bell);
    timer_free(courier->housekeeping);
    cache_free(courier->cache);
    g_hash_table_unref(courier->flights);
    g_free(courier);
}

/* Whether the parcel's command has to go in a record. */
static bool dispatch(struct courier *courier, struct parcel *parcel, bool may_share, bool has_room)
{
    const struct exchange *exchange = parcel->sender->exchange;
    const Sanad__Command *command = &parcel->command;
    struct identity identity = identity_of(exchange->caller.station, command->key,
                                           command->member_id, command->fingerprint);
    const struct outcome *known = cache_find(courier->cache, &identity);
    if (known != NULL) {
        metric_add(METRIC_receipt_cache_hits_total, 1);
        give_outcome(parcel, known);
        return false;
    }
    if (!has_room) {
        parcel->outcome = outcome_unstored(OVERLOADED);
        return false;
    }

    struct flight *flight = g_hash_table_lookup(courier->flights, &identity);
    bool shares = flight != NULL && may_share && exchange->started - flight->sent_at < SHARE_FOR;
    if (flight == NULL) {
        flight = g_new0(struct flight, 1);
        flight->identity = identity;
        g_hash_table_add(courier->flights, flight);
    }
    if (!shares)
        flight->sent_at = exchange->started;
    board(courier, flight, parcel);
    return !shares;
}

void courier_send(struct courier *courier, struct sender *sender, struct parcel *const *parcels,
                  size_t count)
{
    const struct exchange *exchange = sender->exchange;
    /* Both hold for all or none. A command must not leave without an earlier one that it depends
     * on, as it would if that one were turned away, or relied on another request's record that
     * failed. */
    bool has_room = courier->parcels_out < courier->most_parcels;
    bool may_share = count == 1;
    struct outstanding others = {courier->senders_out, courier->parcels_out};
    bool *leaves = ARENA_ARRAY(exchange->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        parcels[i]->sender = sender;
        leaves[i] = dispatch(courier, parcels[i], may_share, has_room);
    }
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
            shipping_add(
                courier->shipping, &consignment,
                pace_gathering(&courier->pace, consignment.count, others, g_get_monotonic_time()));
    }
}
