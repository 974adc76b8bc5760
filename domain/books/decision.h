/* What a rule has to decide one command with. Rules do no I/O and read no clock: time comes from
 * the command and ids from its key. A rule returns PROBLEM_NONE, having given its answer, or the
 * reason for refusing, after which its changes are undone. */
#pragma once

#include "api/operations.h"
#include "books/books.h"
#include "commands.pb-c.h"

struct decision {
    struct books *books;
    struct arena *arena;
    struct station *station;
    const Sanad__Command *command;
    struct id key;
    struct id member_id; /* nil for an operator at the command line */
    bool by_manager;
    int64_t arrived_at;

    /* The rule of a `chunked` operation keeps its place in a row of its own, and sets this in place
     * of an answer. What it has done is then committed, and it is called again, after a crash or a
     * recovery too. Only the last chunk makes the receipt, and only the first may refuse. */
    bool has_more_chunks;
    ProtobufCBinaryData answer;
    Sanad__Refusal refusal; /* what a rule adds here is kept if it refuses */
};

static inline struct row_key key_in(const struct decision *decision, struct id id)
{
    return (struct row_key){decision->station->station, id};
}

/* A row of the command's station, to change or only to read; NULL if there is none. A row that
 * was peeked at does not show changes made through a later FIND. */
#define FIND(decision, row, id) \
    ((struct row *)books_find((decision)->books, TABLE_##row, key_in(decision, id)))
#define PEEK(decision, row, id) \
    ((const struct row *)books_peek((decision)->books, TABLE_##row, key_in(decision, id)))

/* A walk from the row `id`, for chain_next. */
#define CHAIN(decision, row, id) books_chain((decision)->books, TABLE_##row, key_in(decision, id))

/* Adds a row to the command's station, as NEW_ROW makes it. */
#define ADD(decision, row, ...)                              \
    ((struct row *)books_add((decision)->books, TABLE_##row, \
                             &NEW_ROW(row, .station = (decision)->station->station, __VA_ARGS__)))

/* An optional number of a request, or `otherwise`. */
#define GIVEN(request, field, otherwise) ((request)->has_##field ? (request)->field : (otherwise))

/* Set an optional field of an answer, unless the value is NONE or the nil id. An id is borrowed. */
#define TELL(message, field, value) \
    ((message)->field = (value), (message)->has_##field = (message)->field != NONE)
#define TELL_ID(message, field, id) \
    ((message)->field = id_field(&(id)), (message)->has_##field = id_is_set(id))

enum problem give_answer(struct decision *decision, const ProtobufCMessage *answer);

/* Takes a unique name; false if some row has it. */
bool claim(struct decision *decision, enum table claims, struct id digest);
void release(struct decision *decision, enum table claims, struct id digest);

/* What `owner_id` has in a view of counts; never NULL. A rule that adds or retires such a row
 * changes the count too, for the commands after it in the batch. More than a limit may already be
 * stored, so only adding is refused. */
struct row_count *count_of(struct decision *decision, enum table counts, struct id owner_id);

/* Ids that the server derives share their station with the clients' keys, and a key may be any
 * UUID. This gives `wanted`, or the first of its successors that nothing has, and reserves it: a
 * client that later sends it as a key is told that the key is in use. */
struct id reserve_id(struct decision *decision, struct id wanted);
/* For a command that makes a document for each of many subjects: a copy of the decision whose key
 * is the reserved id of that subject's document. */
struct decision decision_about(struct decision *decision, struct id subject_id);
/* What reserve_id tries after an id that is taken. */
struct id id_successor(struct id id);

/* Adds to the station's log, and returns the event's number. */
int64_t announce(struct decision *decision, enum event_type type, struct id subject_id,
                 struct id subscriber_id);
/* The same, and also texts the subscriber, if they have a phone, the amount and their balance.
 * Call it right after posting the entry: messages are found by their entries' order. */
void announce_by_sms(struct decision *decision, enum event_type type, struct id subject_id,
                     const struct subscriber *subscriber, int64_t amount);
