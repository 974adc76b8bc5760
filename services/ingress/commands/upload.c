#include "ingress/commands/upload.h"

#include "api/metrics.h"
#include "api/request.h"
#include "base/times.h"
#include "ingress.sql.h"
#include "ingress/auth/admission.h"
#include "service/service.h"

#define DRAIN_WAIT (5 * SECOND)
#define LOOKUP_TIMEOUT SECOND

/* When this many look-ups of owners are queued, an upload skips its own. It then takes more waves,
 * which is quicker than waiting. */
enum {
    MOST_LOOKUPS = 256
};

struct upload *upload_new(struct exchange *exchange, size_t count)
{
    struct upload *upload = ARENA_ARRAY(exchange->arena, struct upload, 1);
    upload->waiter.exchange = exchange;
    upload->submissions = ARENA_ARRAY(exchange->arena, struct submission, count);
    upload->plan = ARENA_ARRAY(exchange->arena, struct wave_item, count);
    upload->count = count;
    return upload;
}

void upload_include(struct upload *upload, size_t place)
{
    struct submission *submission = &upload->submissions[place];
    submission->operation = operation_of_kind(submission->command.body_case);
    upload->plan[place].command = &submission->command;
}

bool upload_read(struct upload *upload, size_t place, struct id key,
                 const struct operation *operation, struct id path_id, json_t *body,
                 struct complaint *complaint)
{
    const struct exchange *exchange = upload->waiter.exchange;
    struct submission *submission = &upload->submissions[place];
    Sanad__Command *command = &submission->command;
    sanad__command__init(command);
    struct reader reader = {exchange->arena, exchange->caller.conventions, complaint};
    if (!request_read(&reader, operation, path_id, body, command)) {
        struct outcome refusal = outcome_unstored(complaint->problem);
        metrics_outcome(exchange->caller.station_id, key, operation, &refusal);
        return false;
    }
    command->key = id_field(arena_copy(exchange->arena, &key, sizeof key));
    command->member_id = id_field(&exchange->caller.member_id);
    command->device_id = id_field(&exchange->caller.device_id);
    command->arrived_at = exchange->arrived_at;
    upload_include(upload, place);
    return true;
}

static void finish(struct upload *upload, enum problem for_the_rest)
{
    for (size_t i = 0; i < upload->count; i++) {
        struct submission *submission = &upload->submissions[i];
        in_flight_stop_waiting(upload->waiter.exchange->ingress->in_flight, submission);
        if (submission->outcome.status == 0)
            submission->outcome = outcome_unstored(for_the_rest);
    }
    timer_free(upload->waiter.wake);
    upload->answer(upload);
}

/* The 5xx, if any, that left an outcome unknown. Later waves are then not sent, since they could be
 * refused for good for lack of that command. */
static enum problem transient_fault(const struct upload *upload)
{
    for (size_t i = 0; i < upload->count; i++)
        if (upload->submissions[i].outcome.status >= 500)
            return problem_named(upload->submissions[i].outcome.code);
    return PROBLEM_NONE;
}

/* False if there is none left. */
static bool send_next_wave(struct upload *upload)
{
    g_autoptr(GPtrArray) submissions = g_ptr_array_new();
    upload->wave++;
    for (size_t i = 0; i < upload->count; i++)
        if (upload->plan[i].wave == upload->wave)
            g_ptr_array_add(submissions, &upload->submissions[i]);
    in_flight_send(upload->waiter.exchange->ingress->in_flight, &upload->waiter,
                   (struct submission **)submissions->pdata, submissions->len);
    return submissions->len > 0;
}

static void step(void *pointer)
{
    struct upload *upload = pointer;
    int64_t now = g_get_monotonic_time();
    if (service_is_draining())
        upload->deadline = MIN(upload->deadline, now + DRAIN_WAIT);
    while (upload->waiter.unsettled == 0) {
        enum problem fault = transient_fault(upload);
        if (fault != PROBLEM_NONE || !send_next_wave(upload)) {
            finish(upload, fault);
            return;
        }
    }
    admission_recount(upload->waiter.exchange);
    /* "In progress" promises that Kafka has it, so even past the deadline we wait to hear that. */
    upload->waiter.past_deadline = now >= upload->deadline;
    if (!upload->waiter.past_deadline)
        timer_after(upload->waiter.wake, MIN(upload->deadline - now, SECOND));
    else if (upload->waiter.unqueued == 0)
        finish(upload, OPERATION_IN_PROGRESS);
}

static void plan_and_send(struct job *job)
{
    struct upload *upload = (struct upload *)job;
    g_array_unref(upload->ids_to_look_up);
    waves_plan(upload->plan, upload->count, upload->owners, upload->owner_count);
    upload->waiter.wake = timer_new(step, upload);
    step(upload);
}

/* Without an answer, as when PostgreSQL is down, the plan only has more waves. */
static void look_up_owners(struct job *job, struct db *db)
{
    struct upload *upload = (struct upload *)job;
    const struct exchange *exchange = upload->waiter.exchange;
    if (g_get_monotonic_time() - exchange->started > LOOKUP_TIMEOUT)
        return;
    g_autoptr(GString) buffer = g_string_new(NULL);
    struct db_array ids = db_array_in(buffer, DB_UUID);
    for (unsigned i = 0; i < upload->ids_to_look_up->len; i++)
        db_array_add(&ids, &g_array_index(upload->ids_to_look_up, struct id, i), ID_BYTES);
    exchange_enter_station(exchange, db);
    size_t found = DB_QUEUE(db, SQL_OWNERS, db_array_param(&ids));
    if (!db_exchange(db, LOOKUP_TIMEOUT))
        return;
    const PGresult *rows = db_result(db, found);
    upload->owner_count = (size_t)PQntuples(rows);
    upload->owners = ARENA_ARRAY(exchange->arena, struct owner, upload->owner_count);
    for (int row = 0; row < PQntuples(rows); row++)
        upload->owners[row] = (struct owner){db_id(rows, row, 0), db_id(rows, row, 1)};
}

void upload_start(struct upload *upload, int wait_s, void (*answer)(struct upload *upload),
                  const void *context)
{
    struct exchange *exchange = upload->waiter.exchange;
    int32_t station = exchange->caller.station;
    struct pool *lookups = exchange->ingress->lookups;
    if (exchange->headers.wait_s >= 0)
        wait_s = MIN(exchange->headers.wait_s, LONGEST_WAIT_S);
    upload->deadline = exchange->started + wait_s * SECOND;
    upload->answer = answer;
    upload->context = context;
    upload->owner_lookup = (struct job){look_up_owners, plan_and_send};
    upload->ids_to_look_up = waves_ids_to_look_up(upload->plan, upload->count);
    if (upload->ids_to_look_up->len == 0 || !pool_has_room(lookups, station, MOST_LOOKUPS)) {
        plan_and_send(&upload->owner_lookup);
        return;
    }
    admission_recount(exchange);
    pool_submit_for(lookups, station, &upload->owner_lookup);
}

struct verdict upload_render(const struct upload *upload, size_t place, GString *out)
{
    const struct exchange *exchange = upload->waiter.exchange;
    const struct submission *submission = &upload->submissions[place];
    struct answer_format format = exchange_answer_format(exchange);
    struct id key = id_of(submission->command.key);
    struct verdict verdict =
        answer_outcome(out, &format, key, submission->operation, &submission->outcome);
    struct outcome told = {verdict.status, problem_info(verdict.problem)->code,
                           .replayed = verdict.replayed};
    metrics_outcome(exchange->caller.station_id, key, submission->operation, &told);
    return verdict;
}
