#include "sms-gateway/outcomes.h"

#include "db/rows.h"
#include "relay/poller.h"
#include "sms-gateway.sql.h"

struct waiter {
    GHookFunc written;
    void *context;
};

struct buffer {
    struct db_rows rows;
    GArray *waiters;
};

struct outcomes {
    struct poller poller;
    const size_t *calls_in_flight;
    struct buffer filling, writing;
    bool has_run; /* the first round makes the part ready */
};

void outcomes_add(struct outcomes *outcomes, const struct gateway_outcome *outcome,
                  GHookFunc written, void *context)
{
    static const char *const states[] = {
        [SMS_RESULT_NOT_TAKEN] = "waiting",   [SMS_RESULT_SENT] = "sent",
        [SMS_RESULT_DELIVERED] = "delivered", [SMS_RESULT_FAILED] = "failed",
        [SMS_RESULT_UNKNOWN] = "unknown",
    };
    DB_ADD_ROW(&outcomes->filling.rows, db_text_param(outcome->id),
               db_text_param(states[outcome->result]), db_text_param(outcome->reason),
               db_int_param(outcome->attempt),
               db_time_param(g_get_real_time() + outcome->retry_after));
    if (written != NULL)
        g_array_append_vals(outcomes->filling.waiters, &(struct waiter){written, context}, 1);
    poller_wake(&outcomes->poller);
}

size_t outcomes_waiting(const struct outcomes *outcomes)
{
    return outcomes->filling.rows.count + outcomes->writing.rows.count;
}

static bool is_busy(void *pointer)
{
    const struct outcomes *outcomes = pointer;
    return outcomes_waiting(outcomes) + *outcomes->calls_in_flight > 0;
}

static bool swap_buffers(void *pointer)
{
    struct outcomes *outcomes = pointer;
    if (outcomes->writing.rows.count == 0) {
        struct buffer empty = outcomes->writing;
        outcomes->writing = outcomes->filling;
        outcomes->filling = empty;
    }
    return outcomes->writing.rows.count > 0 || !outcomes->has_run;
}

static bool write_buffer(void *pointer, struct db *db)
{
    struct outcomes *outcomes = pointer;
    db_queue_rows(db, SQL_RECORD_OUTCOMES, &outcomes->writing.rows);
    return outcomes->writing.rows.count > 0 && poller_exchange(&outcomes->poller, db);
}

static void notify_waiters(void *pointer, bool written)
{
    struct outcomes *outcomes = pointer;
    outcomes->has_run = true;
    if (!written)
        return;
    GArray *waiters = outcomes->writing.waiters;
    for (unsigned i = 0; i < waiters->len; i++) {
        const struct waiter *waiter = &g_array_index(waiters, struct waiter, i);
        waiter->written(waiter->context);
    }
    g_array_set_size(waiters, 0);
    db_rows_clear(&outcomes->writing.rows);
}

struct outcomes *outcomes_new(const size_t *calls_in_flight)
{
    struct outcomes *outcomes = g_new(struct outcomes, 1);
    *outcomes = (struct outcomes){
        .poller = {outcomes, write_buffer, swap_buffers, notify_waiters, .is_busy = is_busy},
        .calls_in_flight = calls_in_flight,
        .filling.waiters = g_array_new(FALSE, FALSE, sizeof(struct waiter)),
        .writing.waiters = g_array_new(FALSE, FALSE, sizeof(struct waiter)),
    };
    poller_start(&outcomes->poller);
    return outcomes;
}

void outcomes_free(struct outcomes *outcomes)
{
    poller_stop(&outcomes->poller);
    g_array_unref(outcomes->filling.waiters);
    g_array_unref(outcomes->writing.waiters);
    g_free(outcomes);
}
