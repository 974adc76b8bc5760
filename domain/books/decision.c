#include "books/decision.h"

enum problem give_answer(struct decision *decision, const ProtobufCMessage *answer)
{
    decision->answer = arena_pack(decision->arena, answer);
    return PROBLEM_NONE;
}

static struct claim *find_claim(struct decision *decision, enum table claims, struct id digest)
{
    struct row_key key = key_in(decision, digest);
    struct claim *found = books_find(decision->books, claims, key);
    return found != NULL
               ? found
               : books_add(decision->books, claims, &(struct claim){key.station, digest, false});
}

bool claim(struct decision *decision, enum table claims, struct id digest)
{
    if (!id_is_set(digest))
        return true;
    struct claim *name = find_claim(decision, claims, digest);
    bool was_free = !name->taken;
    name->taken = true;
    return was_free;
}

void release(struct decision *decision, enum table claims, struct id digest)
{
    if (id_is_set(digest))
        find_claim(decision, claims, digest)->taken = false;
}

struct row_count *count_of(struct decision *decision, enum table counts, struct id owner_id)
{
    struct row_count *stored = books_find(decision->books, counts, key_in(decision, owner_id));
    if (stored != NULL)
        return stored;
    return books_add(decision->books, counts,
                     &(struct row_count){.station = decision->station->station, .id = owner_id});
}

struct id id_successor(struct id id)
{
    return id_as_version_4(id_digest(&id, sizeof id));
}

/* The reservation is a receipt that no request matches. Every command looks for its receipt anyway,
 * so this costs the others nothing. */
struct id reserve_id(struct decision *decision, struct id wanted)
{
    while (PEEK(decision, receipt, wanted) != NULL)
        wanted = id_successor(wanted);
    static const ProtobufCBinaryData empty = {0, (uint8_t *)""};
    return ADD(decision, receipt, .id = wanted, .operation = "id.reserve", .fingerprint = empty,
               .arrived_at = decision->arrived_at, .answer = empty)
        ->id;
}

struct decision decision_about(struct decision *decision, struct id subject_id)
{
    const struct id seed[] = {decision->key, subject_id};
    struct decision part = *decision;
    part.key = reserve_id(decision, id_as_version_4(id_digest(seed, sizeof seed)));
    return part;
}

static struct station_event *add_event(struct decision *decision, enum event_type type,
                                       struct id subject_id, struct id subscriber_id)
{
    return ADD(decision, station_event, .number = ++decision->station->last_event, .type = type,
               .recorded_at = decision->arrived_at, .subject_id = subject_id,
               .subscriber_id = subscriber_id);
}

int64_t announce(struct decision *decision, enum event_type type, struct id subject_id,
                 struct id subscriber_id)
{
    return add_event(decision, type, subject_id, subscriber_id)->number;
}

void announce_by_sms(struct decision *decision, enum event_type type, struct id subject_id,
                     const struct subscriber *subscriber, int64_t amount)
{
    struct station_event *event = add_event(decision, type, subject_id, subscriber->id);
    if (subscriber->phone == NULL)
        return;
    event->recipient = subscriber->phone;
    event->amount = amount;
    event->balance = subscriber->balance;
}
