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

/* A command in flight, with every submission that waits for it. Once Kafka has it, it is remembered
 * even with none, so that a client's retry need not produce it again. */
struct pending_command {
    struct identity identity;
    GQueue submissions;
    struct resend resend;
    bool queued;
    GList link; /* in `unawaited` */
};

struct in_flight {
    struct part *part;
    struct wakeup *wakeup;
    struct timer *housekeeping;
    struct replies *replies;
    struct command_producer *producer;
    struct cache *cache;
    struct linger_load linger;
    GHashTable *by_identity;
    struct shares *shares; /* one for each command that a submission waits for */
    GQueue unawaited;      /* the commands that none waits for, oldest first */
    size_t most_unawaited;
    size_t submissions_waiting, requests_waiting;
};

static void note_queued(struct submission *submission)
{
    if (submission->queued)
        return;
    submission->queued = true;
    if (--submission->waiter->unqueued == 0 && submission->waiter->past_deadline)
        timer_after(submission->waiter->wake, 0);
}

static bool is_awaited(const struct pending_command *pending)
{
    return pending != NULL && pending->submissions.length > 0;
}

static struct pending_command *pending_new(struct in_flight *in_flight,
                                           const struct identity *identity)
{
    struct pending_command *pending = g_new(struct pending_command, 1);
    *pending = (struct pending_command){.identity = *identity, .link.data = pending};
    g_hash_table_add(in_flight->by_identity, pending);
    g_queue_push_tail_link(&in_flight->unawaited, &pending->link);
    return pending;
}

static void pending_forget(struct in_flight *in_flight, struct pending_command *unawaited)
{
    g_queue_unlink(&in_flight->unawaited, &unawaited->link);
    g_hash_table_remove(in_flight->by_identity, unawaited);
}

static void trim_unawaited(struct in_flight *in_flight, size_t count)
{
    while (in_flight->unawaited.length > count)
        pending_forget(in_flight, g_queue_peek_head(&in_flight->unawaited));
}

static void attach(struct in_flight *in_flight, struct pending_command *pending,
                   struct submission *submission)
{
    if (!is_awaited(pending)) {
        g_queue_unlink(&in_flight->unawaited, &pending->link);
        shares_take(in_flight->shares, pending->identity.station, 1);
        metric_set(METRIC_operations_pending, (int64_t)shares_used(in_flight->shares));
    }
    submission->pending = pending;
    submission->link.data = submission;
    g_queue_push_tail_link(&pending->submissions, &submission->link);
    submission->queued = pending->queued;
    submission->waiter->unqueued += !submission->queued;
    in_flight->requests_waiting += submission->waiter->unsettled++ == 0;
    in_flight->submissions_waiting++;
}

static void detach(struct in_flight *in_flight, struct submission *submission)
{
    struct pending_command *pending = g_steal_pointer(&submission->pending);
    note_queued(submission);
    in_flight->requests_waiting -= --submission->waiter->unsettled == 0;
    in_flight->submissions_waiting--;
    g_queue_unlink(&pending->submissions, &submission->link);
    if (!is_awaited(pending)) {
        g_queue_push_tail_link(&in_flight->unawaited, &pending->link);
        shares_give_back(in_flight->shares, pending->identity.station, 1);
        metric_set(METRIC_operations_pending, (int64_t)shares_used(in_flight->shares));
    }
}

void in_flight_stop_waiting(struct in_flight *in_flight, struct submission *submission)
{
    if (submission->pending == NULL)
        return;
    detach(in_flight, submission);
    trim_unawaited(in_flight, in_flight->most_unawaited);
}

static void give_outcome(struct submission *submission, const struct outcome *outcome)
{
    struct arena *arena = submission->waiter->exchange->arena;
    submission->outcome = *outcome;
    submission->outcome.code = arena_text(arena, outcome->code);
    submission->outcome.answer.data = arena_copy(arena, outcome->answer.data, outcome->answer.len);
}

/* Gives every submission the outcome, which to all but the first is a replay. */
static void complete(struct in_flight *in_flight, struct pending_command *pending,
                     struct outcome outcome)
{
    for (GList *link = pending->submissions.head; link != NULL; outcome.replayed = outcome.stored) {
        struct submission *submission = link->data;
        link = link->next;
        give_outcome(submission, &outcome);
        detach(in_flight, submission);
        if (submission->waiter->unsettled == 0)
            timer_after(submission->waiter->wake, 0);
    }
    pending_forget(in_flight, pending);
}

static void take_report(void *pointer, const struct identity *identity, bool acknowledged)
{
    struct in_flight *in_flight = pointer;
    struct pending_command *pending = g_hash_table_lookup(in_flight->by_identity, identity);
    if (pending == NULL || pending->queued)
        return;
    if (!acknowledged) {
        complete(in_flight, pending, outcome_unstored(QUEUE_UNAVAILABLE));
        return;
    }
    pending->queued = true;
    for (GList *link = pending->submissions.head; link != NULL; link = link->next)
        note_queued(link->data);
}

static void take_reply(struct in_flight *in_flight, const Sanad__Reply *reply)
{
    struct identity identity =
        identity_of(reply->station, reply->key, reply->member_id, reply->fingerprint);
    struct outcome outcome = reply_outcome(reply);
    if (outcome.stored)
        cache_keep(in_flight->cache, &identity, &outcome);
    struct pending_command *pending = g_hash_table_lookup(in_flight->by_identity, &identity);
    if (pending != NULL)
        complete(in_flight, pending, outcome);
}

static void take_replies(void *pointer, const Sanad__Replies *record)
{
    struct in_flight *in_flight = pointer;
    if (record->forget) {
        cache_clear(in_flight->cache);
        trim_unawaited(in_flight, 0);
        return;
    }
    for (size_t i = 0; i < record->n_replies; i++)
        take_reply(in_flight, record->replies[i]);
}

static void poll_kafka(void *pointer)
{
    struct in_flight *in_flight = pointer;
    command_producer_poll(in_flight->producer);
    replies_poll(in_flight->replies, take_replies, in_flight);
    command_producer_end_linger(in_flight->producer, in_flight->submissions_waiting);
    part_set_ready(in_flight->part,
                   replies_address(in_flight->replies, &(Sanad__Commands)SANAD__COMMANDS__INIT));
}

struct in_flight *in_flight_new(void)
{
    struct in_flight *in_flight = g_new(struct in_flight, 1);
    *in_flight = (struct in_flight){
        .part = service_add_part(NULL, NULL),
        .wakeup = wakeup_new(poll_kafka, in_flight),
        .housekeeping = timer_every(SECOND, poll_kafka, in_flight),
        .cache = cache_new((size_t)setting_number(SETTING_RECEIPT_CACHE)),
        .by_identity = g_hash_table_new_full(identity_hash, identity_matches, g_free, NULL),
        .shares = shares_new((size_t)setting_number(SETTING_MAX_PENDING)),
        .most_unawaited = (size_t)setting_number(SETTING_MAX_PENDING),
    };
    in_flight->replies = replies_new(in_flight->wakeup);
    in_flight->producer =
        command_producer_new(in_flight->wakeup, in_flight->replies, take_report, in_flight);
    return in_flight;
}

void in_flight_free(struct in_flight *in_flight)
{
    command_producer_free(in_flight->producer);
    replies_free(in_flight->replies);
    wakeup_free(in_flight->wakeup);
    timer_free(in_flight->housekeeping);
    cache_free(in_flight->cache);
    g_hash_table_unref(in_flight->by_identity);
    shares_free(in_flight->shares);
    g_free(in_flight);
}

static struct identity identity_in(const struct submission *submission)
{
    const Sanad__Command *command = &submission->command;
    return identity_of(submission->waiter->exchange->caller.station, command->key,
                       command->member_id, command->fingerprint);
}

/* Submissions that are sent together are admitted together and produced together. Otherwise a
 * command could reach a worker without an earlier one that it depends on, because that one was
 * refused here, or relied on another request's record that then failed. */
struct needs {
    bool capacity; /* one of them is new, and so counts against the station's share */
    bool record;   /* one of them has to be produced */
};

/* Gives the submission its outcome if that is cached, and otherwise notes what it needs. */
static void look_up(struct in_flight *in_flight, struct submission *submission, struct needs *needs,
                    int64_t now)
{
    struct identity identity = identity_in(submission);
    const struct outcome *known = cache_find(in_flight->cache, &identity);
    if (known != NULL) {
        metric_add(METRIC_receipt_cache_hits_total, 1);
        give_outcome(submission, known);
        return;
    }
    const struct pending_command *pending = g_hash_table_lookup(in_flight->by_identity, &identity);
    needs->capacity |= !is_awaited(pending);
    needs->record |= pending == NULL || resend_is_due(&pending->resend, now);
}

/* Makes the submission wait for its command. Gives whether that has to be produced. */
static bool track(struct in_flight *in_flight, struct submission *submission, struct needs needs,
                  int64_t now)
{
    struct identity identity = identity_in(submission);
    struct pending_command *pending = g_hash_table_lookup(in_flight->by_identity, &identity);
    if (pending == NULL)
        pending = pending_new(in_flight, &identity);
    bool due = resend_is_due(&pending->resend, now);
    if (due)
        resend_note(&pending->resend, now);
    attach(in_flight, pending, submission);
    return due || (needs.record && !pending->queued);
}

/* For each submission, whether its command has to be produced. In the exchange's arena. */
static bool *track_all(struct in_flight *in_flight, struct waiter *waiter,
                       struct submission *const *submissions, size_t count, int64_t now)
{
    struct needs needs = {0};
    for (size_t i = 0; i < count; i++) {
        submissions[i]->waiter = waiter;
        look_up(in_flight, submissions[i], &needs, now);
    }
    bool admitted =
        !needs.capacity || shares_have_room(in_flight->shares, waiter->exchange->caller.station);
    bool *to_produce = ARENA_ARRAY(waiter->exchange->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        if (submissions[i]->outcome.status != 0)
            continue;
        if (admitted)
            to_produce[i] = track(in_flight, submissions[i], needs, now);
        else
            submissions[i]->outcome = outcome_unstored(OVERLOADED);
    }
    return to_produce;
}

void in_flight_send(struct in_flight *in_flight, struct waiter *waiter,
                    struct submission *const *submissions, size_t count)
{
    const struct exchange *exchange = waiter->exchange;
    int64_t now = g_get_monotonic_time();
    struct outstanding others = {in_flight->requests_waiting, in_flight->submissions_waiting};
    const bool *to_produce = track_all(in_flight, waiter, submissions, count, now);
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        struct command_group group = {
            .topic = topic,
            .station = exchange->caller.station,
            .station_id = exchange->caller.station_id,
            .commands = ARENA_ARRAY(exchange->arena, Sanad__Command *, count),
            .arena = exchange->arena,
            .request_bytes = exchange->body_size + LEAST_COMMAND_BYTES * count};
        for (size_t i = 0; i < count; i++)
            if (to_produce[i] && operation_travels_on(submissions[i]->operation, topic))
                group.commands[group.count++] = &submissions[i]->command;
        if (group.count > 0)
            command_producer_add(in_flight->producer, &group,
                                 linger_time(&in_flight->linger, group.count, others, now));
    }
}
