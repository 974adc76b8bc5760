#include "sms-gateway/sender.h"

#include "base/backoff.h"
#include "base/log.h"
#include "base/settings.h"
#include "messaging/segments.h"
#include "relay/poller.h"
#include "service/metrics.h"
#include "sms-gateway.sql.h"

#define FIRST_RETRY (2 * SECOND)

/* Also the most messages that one crash can leave unsent. */
enum {
    MOST_CALLS = 32,
    MOST_DOUBTS_IN_A_ROW = 3
};

struct call {
    struct sender *sender;
    char *id, *recipient, *text;
    int64_t attempt;
};

struct sender {
    struct poller poller;
    const struct kannel *kannel;
    struct http_client *http;
    struct outcomes *outcomes;
    size_t calls_out; /* counting the room that a round may fill */
    size_t room;
    GPtrArray *claimed;
    int64_t doubts_in_a_row, next_probe_at;
    bool recovering; /* from an outage, in which known outcomes may have gone unwritten */
};

static bool reserve_room(void *pointer)
{
    struct sender *sender = pointer;
    sender->recovering &= outcomes_waiting(sender->outcomes) > 0;
    sender->room = MOST_CALLS - sender->calls_out;
    /* Each call that is left in doubt spends a message, so a sick Kannel gets one now and then. */
    bool probing = sender->doubts_in_a_row >= MOST_DOUBTS_IN_A_ROW;
    if (probing)
        sender->room = sender->calls_out == 0 && g_get_monotonic_time() >= sender->next_probe_at;
    sender->calls_out += sender->room;
    return sender->room > 0 || probing;
}

/* A claim outlasts its call by as much again, in which a delivery report can still settle it. */
static bool claim_messages(void *pointer, struct db *db)
{
    struct sender *sender = pointer;
    db_queue(db, SQL_TAKE_TURN, NULL, 0);
    if (!sender->recovering)
        db_queue(db, SQL_GIVE_UP, NULL, 0);
    size_t place = DB_QUEUE(db, SQL_CLAIM_MESSAGES, db_int_param((int64_t)sender->room),
                            db_int_param(setting_number(SETTING_SMS_RATE)),
                            db_int_param(2 * setting_number(SETTING_KANNEL_TIMEOUT_S)));
    if (!poller_exchange(&sender->poller, db))
        return false;
    const PGresult *rows = db_result(db, place);
    for (int row = 0; row < PQntuples(rows) && !PQgetisnull(rows, row, 1); row++) {
        struct call call = {sender, g_strdup(db_text(rows, row, 1)),
                            g_strdup(db_text(rows, row, 2)), g_strdup(db_text(rows, row, 3)),
                            db_int(rows, row, 4)};
        g_ptr_array_add(sender->claimed, g_memdup2(&call, sizeof call));
    }
    return db_bool(rows, 0, 0) || (sender->room > 0 && sender->claimed->len == sender->room);
}

static void end_call(struct call *call, enum fate fate, const char *reason)
{
    static const enum metric counted_as[] = {[FATE_IN_DOUBT] = METRIC_gateway_unanswered_total,
                                             [FATE_NOT_TAKEN] = METRIC_gateway_retries_total,
                                             [FATE_SENT] = METRIC_gateway_sent_total,
                                             [FATE_FAILED] = METRIC_gateway_failed_total};
    struct sender *sender = call->sender;
    if (fate == FATE_NOT_TAKEN && call->attempt >= setting_number(SETTING_SMS_ATTEMPTS))
        fate = FATE_FAILED;
    metric_add(counted_as[fate], 1);
    if (fate != FATE_SENT)
        log_warning(fate == FATE_IN_DOUBT ? "Kannel may or may not have a message"
                                          : "Kannel did not take a message",
                    "id", call->id, "cause", reason);
    int64_t pause = backoff(call->attempt, FIRST_RETRY, G_TIME_SPAN_HOUR);
    if (fate != FATE_IN_DOUBT)
        outcomes_add(sender->outcomes,
                     &(struct gateway_outcome){call->id, fate, fate == FATE_SENT ? NULL : reason,
                                               call->attempt, fate == FATE_NOT_TAKEN ? pause : 0},
                     NULL, NULL);
    if (sender->calls_out-- == MOST_CALLS)
        poller_wake(&sender->poller);
    g_free(call->id);
    g_free(call->recipient);
    g_free(call->text);
    g_free(call);
}

static void on_answer(void *pointer, const struct http_response *response)
{
    struct call *call = pointer;
    struct sender *sender = call->sender;
    enum fate fate = kannel_answer_fate(response);
    sender->doubts_in_a_row = fate == FATE_IN_DOUBT ? sender->doubts_in_a_row + 1 : 0;
    sender->next_probe_at =
        g_get_monotonic_time() + backoff(sender->doubts_in_a_row, SECOND, 5 * G_TIME_SPAN_MINUTE);

    g_autofree char *words =
        g_strdup_printf("Kannel answered %d %.100s", response->status, response->body->str);
    g_autofree char *reason = g_utf8_make_valid(g_strchomp(words), -1);
    end_call(call, fate, response->error != NULL ? response->error : reason);
}

/* This keeps the call, and Kannel's password, away from any proxy in the environment. */
static bool any_address(G_GNUC_UNUSED const struct sockaddr *address)
{
    return true;
}

static void start_call(struct call *call)
{
    struct sender *sender = call->sender;
    sender->calls_out++;
    if (segments_of(call->text).count > setting_number(SETTING_KANNEL_MAX_PARTS)) {
        end_call(call, FATE_FAILED, "too long: Kannel would cut it short");
        return;
    }
    g_autofree char *url = kannel_send_url(sender->kannel, call->id, call->recipient, call->text);
    struct http_request request = {.url = url,
                                   .allows_address = any_address,
                                   .timeout = setting_number(SETTING_KANNEL_TIMEOUT_S) * SECOND};
    http_send(sender->http, &request, on_answer, call);
}

static void start_calls(void *pointer, bool succeeded)
{
    struct sender *sender = pointer;
    sender->recovering |= !succeeded;
    sender->calls_out -= sender->room;
    for (unsigned i = 0; i < sender->claimed->len; i++)
        start_call(sender->claimed->pdata[i]);
    g_ptr_array_set_size(sender->claimed, 0);
}

struct sender *sender_new(const struct kannel *kannel)
{
    struct sender *sender = g_new(struct sender, 1);
    *sender = (struct sender){
        .poller = {sender, claim_messages, reserve_room, .finish = start_calls},
        .kannel = kannel,
        .http = http_client_new(),
        .outcomes = outcomes_new(&sender->calls_out),
        .claimed = g_ptr_array_new(),
    };
    poller_start(&sender->poller);
    return sender;
}

void sender_free(struct sender *sender)
{
    poller_stop(&sender->poller);
    outcomes_free(sender->outcomes);
    http_client_free(sender->http);
    g_ptr_array_unref(sender->claimed);
    g_free(sender);
}

struct outcomes *sender_outcomes(const struct sender *sender)
{
    return sender->outcomes;
}
