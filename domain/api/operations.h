/* The API's writes. Each feature lists its own, and its route, its worker, its fingerprint and its
 * place in the documents all follow from that. */
#pragma once

#include "api/problems.h"
#include "base/id.h"
#include "commands.pb-c.h"
#include "kafka/topics.h"

/* Above the highest field number of Command's body. */
enum {
    OPERATION_KINDS = 128
};

#define NOTICE_PATH "/v1/provider-notices/{id}"
#define PROVIDER_PAYMENT_PATH "/v1/provider-payments/{id}"

/* What else in one upload an operation can affect, and so must keep its order with. */
enum reach {
    REACH_SUBSCRIBER, /* what it names, and their subscriber */
    REACH_NAMES,      /* also frees a reference, serial or account number for others to take */
    REACH_STATION,    /* everything */
};

struct books;
struct db;
struct decision;

struct operation {
    Sanad__Command__BodyCase kind;
    const char *name; /* stored in its receipts, and part of its fingerprint: never change it */
    const char *path; /* NULL for one that only Sanad's own services send */
    enum topic topic;
    const ProtobufCMessageDescriptor *answer;
    bool collectors; /* may send it too, not only managers */
    bool large;      /* its body may be as large as an upload */
    /* It goes to the other command topic too, to take effect before whatever follows it on either.
     * The receipt makes the second copy a replay. */
    bool on_both_topics;
    enum reach reach;
    /* What must hold between the request's fields, if anything. */
    bool (*check)(const Sanad__Command *command, struct complaint *complaint);

    /* The rule (books/decision.h). */
    enum problem (*decide)(struct decision *decision);
    /* Optional: peeks at the rows that `decide` will ask for first, which saves a round trip. */
    void (*prefetch)(struct books *books, int64_t station, const Sanad__Command *command);
    /* It is large, so it runs by itself, on a connection that no other batch waits for. */
    bool alone;
    /* Its rule may work in chunks (books/decision.h). Such a command runs alone too. */
    bool chunked;
    /* Optional: queues work too large for memory, after the books of an applied command are saved.
     * Such a command runs alone too, with a long timeout. */
    void (*bulk)(struct db *db, int64_t station, const Sanad__Command *command);
};

/* The start of an operation, from its field in Command and the name of its answer's message. */
#define OPERATION(body, name_, path_, topic_, answer_)                     \
    .kind = SANAD__COMMAND__BODY_##body, .name = (name_), .path = (path_), \
    .topic = TOPIC_##topic_, .answer = &sanad__##answer_##__descriptor

static inline bool operation_runs_alone(const struct operation *operation)
{
    return operation->alone || operation->chunked || operation->bulk != NULL;
}

static inline bool operation_is_internal(const struct operation *operation)
{
    return operation->path == NULL;
}

static inline bool operation_travels_on(const struct operation *operation, enum topic topic)
{
    return operation->topic == topic || (operation->on_both_topics && topic <= TOPIC_PAYMENT);
}

/* Each is NULL when there is no such operation. */
const struct operation *operation_of_kind(unsigned kind);
/* Never NULL: a command of a later release is the operation "unknown", which has no path. */
const struct operation *command_operation(const Sanad__Command *command);
const struct operation *operation_named(const char *name);
const struct operation *operation_at(const char *path, struct id *path_id);

const ProtobufCMessageDescriptor *operation_request(const struct operation *operation);

ProtobufCMessage *command_body(const Sanad__Command *command);
void command_set_body(Sanad__Command *command, const struct operation *operation,
                      ProtobufCMessage *body);
