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
    MOST_UNANSWERED_IN_A_ROW = 3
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
    size_t calls_in_flight; /* including those reserved for the current round */
    size_t reserved;
    GPtrArray *claimed;
    int64_t unanswered_in_a_row, next_probe_at;
    bool recovering; /* from an outage, in which known outcomes may have gone unwritten */
};

static bool reserve_calls(void *pointer)
{
    struct sender *sender = pointer;
    sender->recovering &= outcomes_waiting(sender->outcomes) > 0;
    sender->reserved = MOST_CALLS - sender->calls_in_flight;
    /* An unanswered call may lose its message, so while Kannel keeps failing it gets only an
     * occasional probe. */
    bool probing = sender->unanswered_in_a_row >= MOST_UNANSWERED_IN_A_ROW;
    if (probing)
        sender->reserved =
            sender->calls_in_flight == 0 && g_get_monotonic_time() >= sender->next_probe_at;
    sender->calls_in_flight += sender->reserved;
    return sender->reserved > 0 || probing;
}

/* A claim lasts twice the call's timeout, so that a delivery report can still settle an unanswered
 * call. */
static bool claim_messages(void *pointer, struct db *db)
{
    struct sender *sender = pointer;
    db_queue(db, SQL_TAKE_TURN, NULL, 0);
    if (!sender->recovering)
        db_queue(db, SQL_GIVE_UP, NULL, 0);
    size_t place = DB_QUEUE(db, SQL_CLAIM_MESSAGES, db_int_param((int64_t)sender->reserved),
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
    return db_bool(rows, 0, 0) ||
           (sender->reserved > 0 && sender->claimed->len == sender->reserved);
}

static void end_call(struct call *call, enum sms_result result, const char *reason)
{
    static const enum metric counted_as[] = {[SMS_RESULT_IN_DOUBT] =
                                                 METRIC_gateway_unanswered_total,
                                             [SMS_RESULT_NOT_TAKEN] = METRIC_gateway_retries_total,
                                             [SMS_RESULT_SENT] = METRIC_gateway_sent_total,
                                             [SMS_RESULT_FAILED] = METRIC_gateway_failed_total};
    struct sender *sender = call->sender;
    if (result == SMS_RESULT_NOT_TAKEN && call->attempt >= setting_number(SETTING_SMS_ATTEMPTS))
        result = SMS_RESULT_FAILED;
    metric_add(counted_as[result], 1);
    if (result != SMS_RESULT_SENT)
        log_warning(result == SMS_RESULT_IN_DOUBT ? "Kannel may or may not have a message"
                                                  : "Kannel did not take a message",
                    "id", call->id, "cause", reason);
    int64_t pause = backoff(call->attempt, FIRST_RETRY, G_TIME_SPAN_HOUR);
    if (result != SMS_RESULT_IN_DOUBT)
        outcomes_add(
            sender->outcomes,
            &(struct gateway_outcome){call->id, result, result == SMS_RESULT_SENT ? NULL : reason,
                                      call->attempt, result == SMS_RESULT_NOT_TAKEN ? pause : 0},
            NULL, NULL);
    if (sender->calls_in_flight-- == MOST_CALLS)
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
    enum sms_result result = kannel_answer_result(response);
    sender->unanswered_in_a_row =
        result == SMS_RESULT_IN_DOUBT ? sender->unanswered_in_a_row + 1 : 0;
    sender->next_probe_at = g_get_monotonic_time() +
                            backoff(sender->unanswered_in_a_row, SECOND, 5 * G_TIME_SPAN_MINUTE);

    g_autofree char *words =
        g_strdup_printf("Kannel answered %d %.100s", response->status, response->body->str);
    g_autofree char *reason = g_utf8_make_valid(g_strchomp(words), -1);
    end_call(call, result, response->error != NULL ? response->error : reason);
}

/* Any address filter makes the HTTP client ignore the environment's proxy, which must not see
 * Kannel's password. */
static bool any_address(G_GNUC_UNUSED const struct sockaddr *address)
{
    return true;
}

static void start_call(struct call *call)
{
    struct sender *sender = call->sender;
    sender->calls_in_flight++;
    if (segments_of(call->text).count > setting_number(SETTING_KANNEL_MAX_PARTS)) {
        end_call(call, SMS_RESULT_FAILED, "too long: Kannel would cut it short");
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
    sender->calls_in_flight -= sender->reserved;
    for (unsigned i = 0; i < sender->claimed->len; i++)
        start_call(sender->claimed->pdata[i]);
    g_ptr_array_set_size(sender->claimed, 0);
}

struct sender *sender_new(const struct kannel *kannel)
{
    struct sender *sender = g_new(struct sender, 1);
    *sender = (struct sender){
        .poller = {sender, claim_messages, reserve_calls, .finish = start_calls},
        .kannel = kannel,
        .http = http_client_new(),
        .outcomes = outcomes_new(&sender->calls_in_flight),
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
