#include "sms-gateway/sender.h"

#include "base/backoff.h"
#include "base/log.h"
#include "base/settings.h"
#include "db/faults.h"
#include "db/station_ranges.h"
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
    struct station_ranges *stations;
    GPtrArray *claimed;
    bool any_made_way; /* in this round, for others that may be due */
    int64_t unanswered_in_a_row, next_probe_at, give_up_at;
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

/* The gateway knows a station only by its id, whose first 31 bits stand in for its number. `rest`
 * is what each of the other bits is. */
static struct id id_beginning_with(int32_t number, bool rest)
{
    struct id id;
    uint32_t beginning = GUINT32_TO_BE((uint32_t)number << 1U | rest);
    memset(&id, rest ? UINT8_MAX : 0, sizeof id);
    memcpy(&id, &beginning, sizeof beginning);
    return id;
}

static void log_unreadable(int32_t station, const char *cause)
{
    log_error("a station's messages cannot be read, and wait", "first_station_from",
              id_text(id_beginning_with(station, false)).text, "cause", cause);
}

/* A claim lasts twice the call's timeout, so that a delivery report can still settle an unanswered
 * call. */
static bool claim_range(void *pointer, struct db *db, struct station_range range)
{
    struct sender *sender = pointer;
    db_queue(db, SQL_TAKE_TURN, NULL, 0);
    size_t place = DB_QUEUE(db, SQL_CLAIM_MESSAGES,
                            db_int_param((int64_t)(sender->reserved - sender->claimed->len)),
                            db_int_param(setting_number(SETTING_SMS_RATE)),
                            db_int_param(2 * setting_number(SETTING_KANNEL_TIMEOUT_S)),
                            db_id_param(id_beginning_with(range.first, false)),
                            db_id_param(id_beginning_with(range.last, true)));
    if (!db_exchange(db, POLLER_DB_TIMEOUT))
        return false;
    const PGresult *rows = db_result(db, place);
    for (int row = 0; row < PQntuples(rows) && !PQgetisnull(rows, row, 1); row++) {
        struct call call = {sender, g_strdup(db_text(rows, row, 1)),
                            g_strdup(db_text(rows, row, 2)), g_strdup(db_text(rows, row, 3)),
                            db_int(rows, row, 4)};
        g_ptr_array_add(sender->claimed, g_memdup2(&call, sizeof call));
    }
    sender->any_made_way |= db_bool(rows, 0, 0);
    return true;
}

/* It goes by time, not by station, so an unreadable row puts it off and sending goes on. */
static bool give_up_on_unanswered(struct sender *sender, struct db *db)
{
    if (sender->recovering || g_get_monotonic_time() < sender->give_up_at)
        return true;
    db_queue(db, SQL_GIVE_UP, NULL, 0);
    if (db_exchange(db, POLLER_DB_TIMEOUT))
        return true;
    if (!db_fault_is_in_rows(db_fault(db)))
        return false;
    log_error("the unanswered messages cannot be read", "cause", db_fault(db)->message);
    sender->give_up_at = g_get_monotonic_time() + 5 * SECOND;
    return true;
}

static bool claim_messages(void *pointer, struct db *db)
{
    struct sender *sender = pointer;
    sender->any_made_way = false;
    if (give_up_on_unanswered(sender, db) &&
        station_ranges_run(sender->stations, db, claim_range, sender))
        return sender->any_made_way ||
               (sender->reserved > 0 && sender->claimed->len == sender->reserved);
    poller_fail_for(&sender->poller, db);
    return false;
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
        .stations = station_ranges_new(log_unreadable),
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
    station_ranges_free(sender->stations);
    g_ptr_array_unref(sender->claimed);
    g_free(sender);
}

struct outcomes *sender_outcomes(const struct sender *sender)
{
    return sender->outcomes;
}
