/* Sends what is ready, a batch at a time, so that memory does not grow with the backlog. */
#include "outbox.sql.h"
#include "outbox/fields.h"
#include "outbox/round.h"
#include "outbox/store.h"

enum {
    LARGEST_BATCH = 100,
    LARGEST_BATCH_BYTES = 128 * 1024
};

/* It is marked as sent before it is, since the phone may die at any moment after. */
static json_t *take_batch(sanad_outbox *outbox, int64_t size)
{
    store_begin_writing(outbox);
    json_t *batch = STORE_ASK(outbox, SQL_NEXT_BATCH, NUMBER(size), NUMBER(LARGEST_BATCH_BYTES));
    for (size_t i = 0; i < json_array_size(batch); i++)
        STORE_RUN(outbox, SQL_MARK_SENT, TEXT(text_in(json_array_get(batch, i), "key")));
    store_end(outbox);
    return batch;
}

/* Only an answer that names these very keys, in order, is believed. */
static bool answers_batch(const json_t *results, const json_t *batch)
{
    for (size_t i = 0; i < json_array_size(batch); i++)
        if (!same_text(text_in(json_array_get(results, i), "key"),
                       text_in(json_array_get(batch, i), "key")))
            return false;
    return json_array_size(results) == json_array_size(batch);
}

/* A bad field is refused before the key is looked up, so if the server's rules have changed, an
 * earlier send may be in the books all the same. */
static bool may_hide_an_outcome(sanad_outbox *outbox, const json_t *result)
{
    if (!has_field(json_object_get(result, "body"), "field"))
        return false;
    json_auto_t *sent = STORE_ASK(outbox, SQL_WAS_SENT_BEFORE, TEXT(text_in(result, "key")));
    return json_is_true(sent);
}

/* Puts the key's recorded outcome, if it has one, in `result`. False if the server did not say. */
static bool look_up_outcome(struct round *round, json_t *result)
{
    if (!round_goes_on(round))
        return false;
    formatted_auto *path = sqlite3_mprintf("/v1/operations/%s", text_in(result, "key"));
    reply_auto reply = round_request(round, path, NULL);
    const char *state = reply.status == 200 ? text_in(reply.json, "state") : NULL;
    if (same_text(state, "applied") || same_text(state, "refused")) {
        json_object_set(result, "status", json_object_get(reply.json, "status"));
        json_object_set(result, "body", json_object_get(reply.json, "body"));
    } else if (!same_text(state, "pending")) {
        round_reject(round, &reply);
        return false;
    }
    return true;
}

/* The results that can be acted on. The others' operations stay pending. */
static json_t *certain_results(struct round *round, const json_t *results)
{
    json_t *certain = json_array();
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        bool is_certain =
            !may_hide_an_outcome(round->outbox, result) || look_up_outcome(round, result);
        if (is_certain && json_array_append(certain, result) != 0)
            call_fail(round->outbox, SANAD_STORAGE, "out of memory");
    }
    return certain;
}

static void record_result(struct round *round, const json_t *result)
{
    const char *key = text_in(result, "key");
    int64_t status = integer_in(result, "status");
    const json_t *body = json_object_get(result, "body");
    bool applied = status == 201 && text_in(body, "id") != NULL;
    enum outcome outcome = applied ? OUTCOME_DONE : failure_of(status, body);
    if (!applied && outcome != OUTCOME_BLOCKED) {
        round_note(round, outcome, status, body);
        round->stopped |= outcome != OUTCOME_RETRYABLE || status == 429;
        return;
    }
    dumped_auto *answer = json_dumps(body, JSON_COMPACT);
    STORE_RUN(round->outbox, SQL_SETTLE, TEXT(key), TEXT(applied ? "applied" : "blocked"),
              NUMBER(status), TEXT(answer), NUMBER(now_ms(round->outbox)));
    round->applied += applied;
    round->blocked += !applied;
}

static void send_batch(struct round *round, json_t *batch)
{
    sanad_outbox *outbox = round->outbox;
    json_auto_t *request = json_pack("{s:O}", "operations", batch);
    dumped_auto *body = json_dumps(request, JSON_COMPACT);
    if (body == NULL) {
        call_fail(outbox, SANAD_STORAGE, "out of memory");
        return;
    }
    reply_auto reply = round_request(round, "/v1/sync", body);
    const json_t *results = json_object_get(reply.json, "results");

    /* A refusal of the whole request says nothing of its operations, which an earlier one may
     * have applied. To block them would invite a person to enter them again. */
    if (reply.status != 200 || !answers_batch(results, batch)) {
        if (reply.status == 413)
            STORE_RUN(outbox, SQL_HALVE_BATCH, NUMBER((int64_t)json_array_size(batch)));
        round_reject(round, &reply);
        return;
    }
    json_auto_t *certain = certain_results(round, results);
    store_begin_writing(outbox);
    for (size_t i = 0; i < json_array_size(certain); i++)
        record_result(round, json_array_get(certain, i));
    store_run(outbox, SQL_HOLD_DEPENDANTS);
    store_end(outbox);
}

/* An operation left unsettled ends the upload, so none is sent twice in a round. */
void upload(struct round *round)
{
    while (round->outcome == OUTCOME_DONE && round_goes_on(round)) {
        json_auto_t *batch = take_batch(round->outbox, LARGEST_BATCH >> round->halvings);
        if (json_array_size(batch) == 0 || !call_is_sound(round->outbox))
            return;
        send_batch(round, batch);
    }
}
