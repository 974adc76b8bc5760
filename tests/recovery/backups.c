#include "backups.h"

#include "base/settings.h"
#include "kafka/client.h"

static const char *const services[] = {"ingress", "billing", "payment", "sms", "webhook"};

void copy_the_files(void)
{
    run_ok("pg_basebackup --checkpoint=fast --dbname '%s' --pgdata '%s'", database_url("owner"),
           stack_path("postgres/backup"));
}

void restore_the_files(void)
{
    const char *home = stack_path("postgres");
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        stop(services[i]);
    stop("postgres");
    run_ok("chown --recursive --reference '%s' '%s/backup'", home, home);
    run_ok("rm -r '%s/data'", home);
    run_ok("mv '%s/backup' '%s/data'", home, home);
    start("postgres");
}

void dump(void)
{
    run_ok("pg_dump --format custom --file '%s' '%s'", stack_path("dump"), database_url("owner"));
}

void restore_the_dump(void)
{
    const char *url = database_url("owner");
    run_ok("psql '%s' -c 'CREATE DATABASE restored'", url);
    run_ok("pg_restore --exit-on-error --dbname '%s&dbname=restored' '%s'", url,
           stack_path("dump"));
    run_ok("psql '%s&dbname=postgres' -v ON_ERROR_STOP=1 -c 'DROP DATABASE sanad (FORCE)'"
           " -c 'ALTER DATABASE restored RENAME TO sanad'",
           url);
}

const char *the_books(void)
{
    /* clang-format off */
    static const char *const tables[] = {
        "stations", "members", "devices", "receipts", "subscribers", "tariffs", "meters",
        "invoices", "payments", "refusals", "reversals", "adjustments", "handovers", "periods",
        "period_totals", "gaps_at_close", "ledger", "events", "reminder_runs", "message_settings",
        "sms_templates", "sms_preferences", "webhooks", "provider_accounts", "provider_payments",
        "provider_attempts", "provider_evidence", "statements", "statement_lines"};
    /* clang-format on */
    const char *digests = "";
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        digests = text("%s\n%s %s", digests, tables[i],
                       sql("SELECT count(*), md5(string_agg(row, '' ORDER BY row)) FROM %s t,"
                           " LATERAL (SELECT (to_jsonb(t) - 'created_at')::text AS row) r",
                           tables[i]));
    return digests;
}

json_t *recover(const char *options, int status)
{
    const struct output *output = run("sanad recover --json %s", options);
    assert_that(output->status == status, "it exited with %d: %s%s", output->status, output->out,
                output->err);
    return keep(json_loads(output->out, 0, NULL), (GDestroyNotify)json_delete);
}

void await_stopped(const char *worker)
{
    eventually(metric(worker, "sanad_database_rewound") == 1);
    assert_contains(log_of(worker), "until `sanad recover` is run");
    eventually(!is_ready(worker));
}

void await_going_on(const struct station *station)
{
    eventually(is_ready("billing") && is_ready("payment"));
    eventually(get(station->manager, "/v1/me")->status == 200);
}

const struct member *unjournalled_collector(const struct station *station)
{
    const struct output *output =
        run("env -u SANAD_KAFKA_BROKERS sanad member add --station %s --name Huda --role collector"
            " --json",
            station->id);
    assert_contains(output->err, "`sanad recover` could not repeat it");
    json_t *made = keep(json_loads(output->out, 0, NULL), (GDestroyNotify)json_delete);
    struct member *member = keep_new(struct member, 1);
    member->token = json_field(made, "token");
    return member;
}

void delete_the_replies(void)
{
    settings_load();
    rd_kafka_t *kafka = kafka_open(RD_KAFKA_PRODUCER, kafka_config((const char *const[]){NULL}));
    rd_kafka_topic_partition_list_t *ends = rd_kafka_topic_partition_list_new(0);
    for (int32_t partition = 0; partition < 3; partition++)
        rd_kafka_topic_partition_list_add(ends, "sanad.replies", partition)->offset =
            RD_KAFKA_OFFSET_END;
    rd_kafka_DeleteRecords_t *deletion = rd_kafka_DeleteRecords_new(ends);
    rd_kafka_queue_t *answers = rd_kafka_queue_new(kafka);
    rd_kafka_DeleteRecords(kafka, &deletion, 1, NULL, answers);
    rd_kafka_event_t *answer = rd_kafka_queue_poll(answers, -1);
    assert_int_equal(rd_kafka_event_error(answer), RD_KAFKA_RESP_ERR_NO_ERROR);
    rd_kafka_event_destroy(answer);
    rd_kafka_queue_destroy(answers);
    rd_kafka_DeleteRecords_destroy(deletion);
    rd_kafka_topic_partition_list_destroy(ends);
    rd_kafka_destroy(kafka);
}
