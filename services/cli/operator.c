#include "cli/operator.h"

#include "api/feature.h"
#include "api/render.h"
#include "api/request.h"
#include "base/digest.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/reply_log.h"
#include "commands/transaction.h"

#define REPLY_LOG_PATIENCE (2 * SECOND)

/* Each try waits for the station for a fifth of a second. */
enum {
    MOST_TRIES = 300
};

struct orders orders_new(void)
{
    return (struct orders){.db = open_database(BATCH_DB_SETTINGS),
                           .arena = arena_new(4096),
                           .tasks = g_ptr_array_new()};
}

static _Noreturn void refuse(const struct complaint *complaint)
{
    log_fatal(complaint_detail(complaint, LANGUAGE_ENGLISH), "code",
              problem_info(complaint->problem)->code);
}

struct id orders_add(struct orders *orders, Sanad__Command__BodyCase kind, struct id path_id,
                     json_t *body)
{
    struct id key = id_random();
    Sanad__Command *command = ARENA_ARRAY(orders->arena, Sanad__Command, 1);
    sanad__command__init(command);
    command->key = id_field(arena_copy(orders->arena, &key, sizeof key));
    command->arrived_at = g_get_real_time();
    struct complaint complaint;
    struct reader reader = {.arena = orders->arena, .complaint = &complaint};
    if (!request_read(&reader, operation_of_kind(kind), path_id, body, command))
        refuse(&complaint);
    json_decref(body);

    struct task task = {.command = command, .by_operator = true, .run = &orders->run};
    g_ptr_array_add(orders->tasks, arena_copy(orders->arena, &task, sizeof task));
    return key;
}

static _Noreturn void give_up(const struct orders *orders)
{
    const struct db_fault *fault = db_fault(orders->db);
    if (orders->run.stall != STALL_NONE)
        log_fatal("nothing was stored", "cause", "the station stayed locked");
    if (constraint_refusal(fault->constraint) != PROBLEM_NONE)
        refuse(&(struct complaint){.problem = constraint_refusal(fault->constraint)});
    if (fault->kind != DB_PASSING && fault->kind != DB_TIMED_OUT)
        log_fatal("nothing was stored", "cause", fault->message);
    log_fatal("all of it was stored or none: list what there is before trying again", "station",
              id_text(orders->run.station_id).text, "cause", fault->message);
}

/* Never split, as a worker's batch may be: half of it would leave a member with no device. */
static void apply(struct orders *orders)
{
    struct batch batch = {.arena = orders->arena,
                          .tasks = (struct task **)orders->tasks->pdata,
                          .count = orders->tasks->len,
                          .locking = LOCK_SOON};
    bool committed = false;
    for (int tries = 0; tries < MOST_TRIES && (tries == 0 || orders->run.stall == STALL_LOCKED);
         tries++) {
        orders->run.stall = STALL_NONE;
        committed = transaction_try(orders->db, &batch, batch.tasks, batch.count, PROBLEM_NONE);
    }
    if (!committed || orders->run.stall != STALL_NONE)
        give_up(orders);
}

static void reply_log(const struct orders *orders)
{
    const char *cause = "SANAD_KAFKA_BROKERS is not set";
    if (setting_text(SETTING_KAFKA_BROKERS) != NULL) {
        struct reply_log *reply_log = reply_log_new();
        reply_log_add(reply_log, (struct task **)orders->tasks->pdata, orders->tasks->len,
                      orders->founding);
        cause = reply_log_close(reply_log, REPLY_LOG_PATIENCE);
    }
    if (cause != NULL)
        log_warning("this is stored, but not in Kafka: after a restore from an earlier backup, "
                    "`sanad recover` could not repeat it",
                    "cause", cause);
}

static json_t *answer_of(struct arena *arena, const struct task *task)
{
    g_autoptr(GString) text = g_string_new("{");
    render_fields(text,
                  arena_unpack(arena, operation_of_kind(task->command->body_case)->answer,
                               task->outcome.answer),
                  (struct style){.absent = ABSENT_AS_NULL});
    return json_loads(g_string_append_c(text, '}')->str, 0, NULL);
}

json_t *orders_run(struct orders *orders, const struct options *options)
{
    const PGresult *station = find_stations(orders->db, options);
    orders->run = (struct run){db_int(station, 0, 0), db_id(station, 0, 1), STALL_NONE};
    apply(orders);
    reply_log(orders);
    for (unsigned i = 0; i < orders->tasks->len; i++) {
        const struct task *task = orders->tasks->pdata[i];
        if (task->outcome.code != NULL)
            refuse(&(struct complaint){.problem = problem_named(task->outcome.code)});
    }
    json_t *answer = answer_of(orders->arena, orders->tasks->pdata[orders->tasks->len - 1]);
    g_ptr_array_unref(orders->tasks);
    arena_unref(orders->arena);
    db_free(orders->db);
    return answer;
}

void found_station(struct db *db, struct id id, const Sanad__Founding *founding, int64_t number)
{
    DB_QUEUE(db, SQL_CREATE_STATION, db_id_param(id), db_text_param(founding->name),
             db_text_param(founding->currency), db_int_param(founding->currency_digits),
             db_text_param(founding->timezone), db_text_param(founding->country),
             db_text_param(founding->cycle), db_int_param(number));
    exchange_or_exit(db);
}

struct token token_new(void)
{
    uint8_t secret[DIGEST_BYTES];
    random_bytes(secret, sizeof secret);
    struct token token;
    g_snprintf(token.text, sizeof token.text, "sanad_%s", digest_text(secret).text);
    return token;
}

struct new_member orders_add_member(struct orders *orders, const char *name, const char *role)
{
    struct new_member made = {.token = token_new()};
    made.member_id = orders_add(orders, SANAD__COMMAND__BODY_ADD_MEMBER, NO_ID,
                                json_pack("{ss ss}", "name", name, "role", role));
    made.device_id = orders_add(
        orders, SANAD__COMMAND__BODY_ENROL_DEVICE, NO_ID,
        json_pack("{ss ss}", "member_id", id_text(made.member_id).text, "token", made.token.text));
    orders_add(orders, SANAD__COMMAND__BODY_APPROVE_DEVICE, made.device_id, json_object());
    return made;
}
