#include "base/log.h"
#include "base/settings.h"
#include "cli.sql.h"
#include "cli/cli.h"
#include "cli/topics.h"
#include "cli/upgrade.h"
#include "db/migrations.h"

static void run_script(struct db *db, const char *name, const char *sql)
{
    if (!db_run_script(db, sql))
        log_fatal("nothing was migrated", "migration", name, "cause", db_fault(db)->message);
}

/* All that are due go in one transaction, or none does. Gives whether a recovery must follow. */
static bool migrate_schema(bool recover_afterwards)
{
    g_autoptr(Db) db =
        db_new((struct db_options){setting_required(SETTING_DATABASE_URL), "sanad",
                                   "client_min_messages=warning", true, DB_READ_WRITE});
    run_script(db, NULL, SQL_PREPARE_MIGRATIONS);
    size_t state = db_queue(db, SQL_MIGRATION_STATE, NULL, 0);
    exchange_or_exit(db);
    size_t applied = (size_t)db_int(db_result(db, state), 0, 0);
    const char *encoding = db_text(db_result(db, state), 0, 1);
    if (!g_str_equal(encoding, "UTF8"))
        log_fatal("the database must be created with ENCODING 'UTF8'", "encoding", encoding);

    bool must_recover =
        applied < migration_count && check_for_losses(db, applied, recover_afterwards);
    for (size_t i = applied; i < migration_count; i++) {
        run_script(db, migrations[i].name, migrations[i].sql);
        DB_QUEUE(db, SQL_RECORD_MIGRATION, db_int_param((int64_t)i + 1),
                 db_text_param(migrations[i].name));
        exchange_or_exit(db);
    }
    run_script(db, NULL, "COMMIT");
    for (size_t i = applied; i < migration_count; i++)
        printf("Applied migration %s\n", migrations[i].name);
    return must_recover;
}

int run_migrate(const struct options *options)
{
    setting_required(SETTING_KAFKA_BROKERS);
    bool must_recover = migrate_schema(options->recover_afterwards);
    create_topics();
    puts("The schema and the topics are up to date.");
    if (must_recover)
        puts("The database has lost commands, and the services wait for `sanad recover` of this\n"
             "release. Whatever ends differently goes to review as RECOVERED_DIFFERENTLY.");
    return 0;
}
