/* `sanad recover`: puts back what a restore or a failover has lost. */
#include "base/log.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/replay.h"
#include "worker/batch.h"

#include <inttypes.h>

#define KAFKA_PATIENCE (30 * SECOND)

static void recover(struct db *db, const GPtrArray *replays, int32_t reply_partitions)
{
    db_queue(db, SQL_BEGIN_RECOVERY, NULL, 0);
    exchange_or_exit(db);
    struct reply_log *reply_log = reply_log_new();
    for (unsigned i = 0; i < replays->len; i++)
        replay_run(db, replays->pdata[i], reply_log);
    reply_log_invalidate_caches(reply_log, reply_partitions);
    const char *cause = reply_log_close(reply_log, KAFKA_PATIENCE);
    if (cause != NULL)
        log_fatal("the recovery is unfinished: run it again once Kafka is back", "cause", cause);
    db_queue(db, SQL_END_RECOVERY, NULL, 0);
    exchange_or_exit(db);
}

static struct tally total_of(const GPtrArray *replays)
{
    struct tally total = {0};
    for (unsigned i = 0; i < replays->len; i++) {
        const struct tally *tally = &((const struct replay *)replays->pdata[i])->tally;
        total.commands += tally->commands;
        total.refusals += tally->refusals;
        total.differences += tally->differences;
        total.beyond_recovery += tally->beyond_recovery;
    }
    return total;
}

static json_t *tally_json(struct tally tally)
{
    return json_pack("{sI sI sI sI}", "commands", (json_int_t)tally.commands, "refusals",
                     (json_int_t)tally.refusals, "differences", (json_int_t)tally.differences,
                     "beyond_recovery", (json_int_t)tally.beyond_recovery);
}

static void report_as_json(const GPtrArray *replays, bool recovered)
{
    json_t *stations = json_array();
    for (unsigned i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];
        struct id_text id = id_text(replay->run.station_id);
        json_t *station = tally_json(replay->tally);
        json_object_set_new(station, "station_id",
                            json_pack("s?", id_is_set(replay->run.station_id) ? id.text : NULL));
        json_array_append_new(stations, station);
    }
    json_t *report = tally_json(total_of(replays));
    json_object_update_new(report,
                           json_pack("{sb so}", "recovered", recovered, "stations", stations));
    print_json(report);
}

static void print_tally(const char *name, struct tally tally)
{
    printf("%-36s %9" PRId64 " %9" PRId64 " %10" PRId64 " %16" PRId64 "\n", name, tally.commands,
           tally.refusals, tally.differences, tally.beyond_recovery);
}

static void report_as_text(const GPtrArray *replays, const char *verdict)
{
    if (replays->len > 0)
        printf("%-36s %9s %9s %10s %16s\n", "station", "commands", "refusals", "to review",
               "beyond recovery");
    for (unsigned i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];
        struct id id = replay->run.station_id;
        print_tally(id_is_set(id) ? id_text(id).text : "unknown", replay->tally);
    }
    if (replays->len > 1)
        print_tally("all", total_of(replays));
    puts(verdict);
}

int run_recover(const struct options *options)
{
    g_autoptr(Db) db = open_database(BATCH_DB_SETTINGS);
    bool waiting = awaits_recovery(db);
    struct lost_commands losses = lost_commands_find(db);
    g_autoptr(GPtrArray) replays = replays_plan(db, &losses);
    struct tally planned = total_of(replays);
    bool needed = waiting || planned.commands > 0;
    if (needed && !options->dry_run)
        recover(db, replays, losses.reply_partitions);

    if (options->json)
        report_as_json(replays, needed && !options->dry_run);
    else
        report_as_text(replays,
                       !needed ? "There is nothing to replay."
                       : options->dry_run
                           ? "Nothing was changed. Run it without --dry-run to replay these."
                           : "Recovered. The services go on by themselves; run `sanad verify`.");
    lost_commands_clear(&losses);
    if (planned.beyond_recovery > 0)
        log_error("Kafka lacks some commands that were committed; see docs/recovery.md");
    return planned.beyond_recovery > 0;
}
