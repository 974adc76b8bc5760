#include "outbox/round.h"

#include "outbox/fields.h"

#include <float.h>
#include <stdlib.h>

enum {
    LONGEST_SERVER_WAIT_S = 10,
    DEEPEST_JSON = 64, /* SQLite has a lower limit than jansson */
    MOST_HALVINGS = 6  /* which leave a batch of one */
};

static bool nests_within(json_t *json, int depth)
{
    bool fits = depth > 0;
    for (size_t i = 0; fits && i < json_array_size(json); i++)
        fits = nests_within(json_array_get(json, i), depth - 1);
    for (void *at = json_object_iter(json); fits && at != NULL;
         at = json_object_iter_next(json, at))
        fits = nests_within(json_object_iter_value(at), depth - 1);
    return fits;
}

/* SQLite and jansson read a repeated or an escaped name differently. What is stored must be what
 * was checked, so the text is written afresh from the tree. */
void sanad_reply_set(sanad_reply *reply, int32_t status, const char *retry_after, const char *body,
                     size_t size)
{
    reply_clear(reply);
    reply->status = status;
    reply->retry_after_ms = retry_after_ms(retry_after, now_ms(reply->outbox));
    json_auto_t *json = body == NULL ? NULL : json_loadb(body, size, 0, NULL);
    if (json != NULL && nests_within(json, DEEPEST_JSON))
        reply->text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG));
    reply->json = reply->text == NULL ? NULL : json_incref(json);
}

void reply_clear(sanad_reply *reply)
{
    free(reply->text);
    json_decref(reply->json);
    *reply = (sanad_reply){.outbox = reply->outbox};
}

static int64_t time_left_ms(const struct round *round)
{
    return round->allowed_ms - (steady_ms(round->outbox) - round->started_ms);
}

void round_break_off(struct round *round)
{
    round->outcome = MAX_OF(round->outcome, OUTCOME_UNFINISHED);
    round->stopped = true;
}

/* A request begun at the last moment would time out, and turn a good round into a failed one. */
bool round_goes_on(struct round *round)
{
    if (!round->stopped && time_left_ms(round) <= round->allowed_ms / 4)
        round_break_off(round);
    return !round->stopped && call_is_sound(round->outbox);
}

void round_note(struct round *round, enum outcome outcome, int64_t status, const json_t *problem)
{
    if (outcome <= round->outcome)
        return;
    round->outcome = outcome;
    json_decref(round->reason);
    round->reason =
        json_pack("{s:o?,s:s?,s:s?}", "status", status == 0 ? NULL : json_integer(status), "code",
                  text_in(problem, "code"), "detail", text_in(problem, "detail"));
}

void round_reject(struct round *round, const sanad_reply *reply)
{
    if (reply->status != 0)
        round_note(round, failure_of(reply->status, reply->json), reply->status, reply->json);
    round->stopped = true;
}

void round_stop(struct round *round, enum outcome outcome, const char *code, const char *detail)
{
    json_auto_t *problem = json_pack("{s:s,s:s}", "code", code, "detail", detail);
    round_note(round, outcome, 0, problem);
    round->stopped = true;
}

/* An answer too large for the link would be asked for, and lost, for ever. */
static void fit_to_link(struct round *round, const sanad_reply *reply, int64_t took_ms)
{
    if (reply->status == 0)
        round->halvings = MIN_OF(round->halvings + 1, MOST_HALVINGS);
    else if (reply->status == 200 && took_ms < round->allowed_ms / 8)
        round->halvings = MAX_OF(round->halvings - 1, 0);
}

static void note_retry_after(struct round *round, const sanad_reply *reply)
{
    bool is_sanads = has_field(reply->json, "code") || has_field(reply->json, "results");
    int64_t *wait_ms = is_sanads ? &round->demanded_ms : &round->suggested_ms;
    *wait_ms = MAX_OF(*wait_ms, reply->retry_after_ms);
}

sanad_reply round_request(struct round *round, const char *path, const char *body)
{
    sanad_outbox *outbox = round->outbox;
    sanad_reply reply = {.outbox = outbox};
    int64_t timeout_ms = MAX_OF(time_left_ms(round), 1);
    formatted_auto *url = sqlite3_mprintf("%s%s", outbox->url, path);
    formatted_auto *token = sqlite3_mprintf("Authorization: Bearer %s", outbox->token);
    formatted_auto *language =
        sqlite3_mprintf("Accept-Language: %s", outbox->language != NULL ? outbox->language : "en");
    /* The server should say "in progress" before the deadline says nothing at all. */
    formatted_auto *wait = sqlite3_mprintf(
        "Prefer: wait=%d", (int)MIN_OF(timeout_ms / 2000 + 1, LONGEST_SERVER_WAIT_S));
    if (path == NULL || url == NULL || token == NULL || language == NULL || wait == NULL) {
        call_fail(outbox, SANAD_STORAGE, "out of memory");
        return reply;
    }
    const char *const headers[] = {
        token, language, body == NULL ? NULL : "Content-Type: application/json", wait, NULL};

    round->requests++;
    int32_t delivery = round->transport(round->transport_context, body == NULL ? "GET" : "POST",
                                        url, headers, body, (int32_t)timeout_ms, &reply);
    if (delivery != SANAD_ANSWERED)
        reply_clear(&reply);
    if (delivery == SANAD_UNREACHABLE)
        round_stop(round, OUTCOME_DEFERRED, "UNREACHABLE", "The server cannot be reached.");
    else if (reply.status == 0)
        round_stop(round, OUTCOME_RETRYABLE, "NO_ANSWER", "The server's answer did not arrive.");
    if (delivery != SANAD_UNREACHABLE)
        fit_to_link(round, &reply, timeout_ms - time_left_ms(round));
    note_retry_after(round, &reply);
    return reply;
}
