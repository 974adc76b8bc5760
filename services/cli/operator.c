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

/* Each try waits 200 ms for the station's lock. */
enum {
    MOST_TRIES = 300
};

struct operator_commands operator_commands_new(void)
{
    return (struct operator_commands){.db = open_database(BATCH_DB_SETTINGS),
                                      .arena = arena_new(4096),
                                      .tasks = g_ptr_array_new()};
}

static _Noreturn void refuse(const struct complaint *complaint)
{
    log_fatal(complaint_detail(complaint, LANGUAGE_ENGLISH), "code",
              problem_info(complaint->problem)->code);
}

struct id operator_commands_add(struct operator_commands *commands, Sanad__Command__BodyCase kind,
                                struct id path_id, json_t *body)
{
    struct id key = id_random();
    Sanad__Command *command = ARENA_ARRAY(commands->arena, Sanad__Command, 1);
    sanad__command__init(command);
    command->key = id_field(arena_copy(commands->arena, &key, sizeof key));
    command->arrived_at = g_get_real_time();
    struct complaint complaint;
    struct reader reader = {.arena = commands->arena, .complaint = &complaint};
    if (!request_read(&reader, operation_of_kind(kind), path_id, body, command))
        refuse(&complaint);
    json_decref(body);

    struct task task = {.command = command, .by_operator = true, .run = &commands->run};
    g_ptr_array_add(commands->tasks, arena_copy(commands->arena, &task, sizeof task));
    return key;
}

static _Noreturn void give_up(const struct operator_commands *commands)
{
    const struct db_fault *fault = db_fault(commands->db);
    if (commands->run.stall != STALL_NONE)
        log_fatal("nothing was stored", "cause", "the station stayed locked");
    if (constraint_refusal(fault->constraint) != PROBLEM_NONE)
        refuse(&(struct complaint){.problem = constraint_refusal(fault->constraint)});
    if (fault->kind != DB_PASSING && fault->kind != DB_TIMED_OUT)
        log_fatal("nothing was stored", "cause", fault->message);
    log_fatal("all of it was stored or none: list what there is before trying again", "station",
              id_text(commands->run.station_id).text, "cause", fault->message);
}

/* Never split, as a worker's batch may be: half of it would leave a member with no device. */
static void apply(struct operator_commands *commands)
{
    struct batch batch = {.arena = commands->arena,
                          .tasks = (struct task **)commands->tasks->pdata,
                          .count = commands->tasks->len,
                          .locking = LOCK_SOON};
    bool committed = false;
    for (int tries = 0; tries < MOST_TRIES && (tries == 0 || commands->run.stall == STALL_LOCKED);
         tries++) {
        commands->run.stall = STALL_NONE;
        committed = transaction_try(commands->db, &batch, batch.tasks, batch.count, PROBLEM_NONE);
    }
    if (!committed || commands->run.stall != STALL_NONE)
        give_up(commands);
}

static void reply_log(const struct operator_commands *commands)
{
    const char *cause = "SANAD_KAFKA_BROKERS is not set";
    if (setting_text(SETTING_KAFKA_BROKERS) != NULL) {
        struct reply_log *reply_log = reply_log_new();
        reply_log_add(reply_log, (struct task **)commands->tasks->pdata, commands->tasks->len,
                      commands->founding);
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

json_t *operator_commands_run(struct operator_commands *commands, const struct options *options)
{
    const PGresult *station = find_stations(commands->db, options);
    commands->run = (struct run){db_int(station, 0, 0), db_id(station, 0, 1), STALL_NONE};
    apply(commands);
    reply_log(commands);
    for (unsigned i = 0; i < commands->tasks->len; i++) {
        const struct task *task = commands->tasks->pdata[i];
        if (task->outcome.code != NULL)
            refuse(&(struct complaint){.problem = problem_named(task->outcome.code)});
    }
    json_t *answer = answer_of(commands->arena, commands->tasks->pdata[commands->tasks->len - 1]);
    g_ptr_array_unref(commands->tasks);
    arena_unref(commands->arena);
    db_free(commands->db);
    return answer;
}

void create_station(struct db *db, struct id id, const Sanad__Founding *founding, int64_t number)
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

struct new_member operator_add_member(struct operator_commands *commands, const char *name,
                                      const char *role)
{
    struct new_member made = {.token = token_new()};
    made.member_id = operator_commands_add(commands, SANAD__COMMAND__BODY_ADD_MEMBER, NO_ID,
                                           json_pack("{ss ss}", "name", name, "role", role));
    made.device_id = operator_commands_add(
        commands, SANAD__COMMAND__BODY_ENROL_DEVICE, NO_ID,
        json_pack("{ss ss}", "member_id", id_text(made.member_id).text, "token", made.token.text));
    operator_commands_add(commands, SANAD__COMMAND__BODY_APPROVE_DEVICE, made.device_id,
                          json_object());
    return made;
}
