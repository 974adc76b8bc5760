#include "worker/holds.h"

#include "base/json.h"
#include "base/times.h"
#include "worker.sql.h"

#define CHECK_PERIOD (500 * MILLISECOND)
/* A partition's last owner may have written after this one did. */
#define REWRITE_PERIOD (30 * SECOND)
#define WRITE_TIMEOUT (5 * SECOND)

struct holds {
    struct job job;
    const struct rules *rules;
    struct pool *pool;
    char *report; /* the latest that was sent, as JSON */
    bool writing, written;
    int64_t checked_at, sent_at;
};

static void write_report(struct job *job, struct db *db)
{
    struct holds *holds = (struct holds *)job;
    DB_QUEUE(db, SQL_RECORD_HOLDS, db_text_param(topics[holds->rules->topic].name),
             db_text_param(holds->report));
    holds->written = db_exchange(db, WRITE_TIMEOUT);
}

static void finish(struct job *job)
{
    ((struct holds *)job)->writing = false;
}

struct holds *holds_new(const struct rules *rules, struct pool *pool)
{
    struct holds *holds = g_new(struct holds, 1);
    *holds = (struct holds){{write_report, finish}, rules, .pool = pool};
    return holds;
}

void holds_free(struct holds *holds)
{
    g_free(holds->report);
    g_free(holds);
}

static json_t *hold_json(const struct rules *rules, const struct hold *hold)
{
    const Sanad__Command *command = hold->command;
    g_autofree char *cause = hold->cause == NULL ? NULL : g_utf8_make_valid(hold->cause, -1);
    return json_pack("{si sI ss ss sI ss? sb}", "partition", hold->partition, "station",
                     (json_int_t)hold->station, "key", id_text(id_of(command->key)).text,
                     "operation", rules->name_of(command), "arrived_at",
                     (json_int_t)command->arrived_at, "cause", cause, "at_fault", hold->at_fault);
}

static char *report_of(const struct rules *rules, const struct fetcher *fetcher, int64_t now)
{
    g_autoptr(GArray) assigned = fetcher_partitions(fetcher);
    g_autoptr(GArray) held = backlog_holds(fetcher_backlog(fetcher), now);
    json_t *partitions = json_array();
    json_t *holds = json_array();
    for (unsigned i = 0; i < assigned->len; i++)
        json_array_append_new(partitions, json_integer(g_array_index(assigned, int32_t, i)));
    for (unsigned i = 0; i < held->len; i++)
        json_array_append_new(holds, hold_json(rules, &g_array_index(held, struct hold, i)));
    g_autoptr(json_t) report = json_pack("{so so}", "partitions", partitions, "holds", holds);
    return json_dumps(report, JSON_COMPACT);
}

void holds_poll(struct holds *holds, const struct fetcher *fetcher, int64_t now)
{
    if (holds->writing || now - holds->checked_at < CHECK_PERIOD)
        return;
    holds->checked_at = now;
    g_autofree char *report = report_of(holds->rules, fetcher, now);
    if (holds->written && g_str_equal(report, holds->report) &&
        now - holds->sent_at < REWRITE_PERIOD)
        return;
    g_free(holds->report);
    holds->report = g_steal_pointer(&report);
    holds->sent_at = now;
    holds->writing = true;
    pool_submit(holds->pool, &holds->job);
}
