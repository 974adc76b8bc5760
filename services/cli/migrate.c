/* Applies the migrations that are due, and then the definitions (schema/definitions.h). */
#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/cli.h"
#include "cli/topics.h"
#include "cli/upgrade.h"
#include "db/migrations.h"
#include "schema/definitions.h"

#define RETRY_PAUSE SECOND

enum {
    FIRST_RELEASED_VERSION = 9,
    ATTEMPTS = 4
};

struct migrator {
    struct db *db;
    const char *checksum;
    bool recover_afterwards;

    size_t applied; /* migrations, as the open transaction sees them */
    bool definitions_due;
    bool is_new; /* the database was empty when this program began */
    bool must_recover;
    const char *step; /* for the message, if it fails */
};

static struct db *open_for_migrating(void)
{
    return db_new((struct db_options){setting_required(SETTING_DATABASE_URL), "sanad",
                                      "client_min_messages=warning", true, DB_READ_WRITE});
}

/* Opens the transaction, and finds what is due. */
static bool begin(struct migrator *migrator)
{
    struct db *db = migrator->db;
    migrator->step = NULL;
    if (!db_run_script(db, SQL_PREPARE_MIGRATIONS))
        return false;
    size_t place =
        DB_QUEUE(db, SQL_MIGRATION_STATE, db_int_param((int64_t)migration_count),
                 db_int_param(release_number(SANAD_VERSION)), db_text_param(migrator->checksum));
    if (!db_exchange(db, OPERATOR_TIMEOUT))
        return false;
    const PGresult *state = db_result(db, place);
    if (!g_str_equal(db_text(state, 0, 1), "UTF8"))
        log_fatal("the database must be created with ENCODING 'UTF8'", "encoding",
                  db_text(state, 0, 1));
    migrator->applied = (size_t)db_int(state, 0, 0);
    migrator->definitions_due = db_bool(state, 0, 2);
    return true;
}

static bool apply_migrations(struct migrator *migrator, size_t version)
{
    for (size_t i = migrator->applied; i < version; i++) {
        migrator->step = migrations[i].name;
        if (!db_run_script(migrator->db, migrations[i].sql))
            return false;
        DB_QUEUE(migrator->db, SQL_RECORD_MIGRATION, db_int_param((int64_t)i + 1),
                 db_text_param(migrations[i].name));
        if (!db_exchange(migrator->db, OPERATOR_TIMEOUT))
            return false;
    }
    return true;
}

static bool commit(const struct migrator *migrator, size_t version)
{
    if (!db_run_script(migrator->db, "COMMIT"))
        return false;
    for (size_t i = migrator->applied; i < version; i++)
        printf("Applied migration %s\n", migrations[i].name);
    return true;
}

/* A transaction cannot use an enum's value that it added itself, so these are committed first, on
 * another connection. Unused values do no harm if the migration then fails. */
static void add_labels(void)
{
    g_autoptr(Db) db = open_for_migrating();
    g_autofree char *sql = definitions_of_labels();
    if (!db_run_script(db, sql))
        exit_for_fault(db);
}

static bool apply_definitions(struct migrator *migrator)
{
    struct db *db = migrator->db;
    g_autofree char *sql = definitions_after_migrations();
    migrator->step = "functions and grants";
    if (!db_run_script(db, sql) || !db_run_script(db, SQL_PREPARE_FOR_DEFINITIONS))
        return false;
    DB_QUEUE(db, SQL_RECORD_DEFINITIONS, db_int_param((int64_t)migration_count),
             db_int_param(release_number(SANAD_VERSION)), db_text_param(migrator->checksum));
    return db_exchange(db, OPERATOR_TIMEOUT);
}

/* An empty database first commits the first release's schema, whose enums add_labels must see. */
static bool apply_first_release(struct migrator *migrator)
{
    migrator->is_new = true;
    return apply_migrations(migrator, FIRST_RELEASED_VERSION) &&
           commit(migrator, FIRST_RELEASED_VERSION) && begin(migrator);
}

/* All that is due goes in one transaction, or none of it does. */
static bool try_migrating(struct migrator *migrator)
{
    if (!begin(migrator))
        return false;
    if (migrator->applied < FIRST_RELEASED_VERSION && !apply_first_release(migrator))
        return false;
    if (!migrator->definitions_due) /* so no migration is due either */
        return db_run_script(migrator->db, "COMMIT");

    migrator->must_recover =
        !migrator->is_new && migrator->applied < migration_count &&
        check_for_losses(migrator->db, migrator->applied, migrator->recover_afterwards);
    add_labels();
    if (!db_run_script(migrator->db, SQL_LOCK_STATIONS) ||
        !apply_migrations(migrator, migration_count) || !apply_definitions(migrator) ||
        !commit(migrator, migration_count))
        return false;
    puts("Applied the functions and the grants");
    return true;
}

static bool lost_a_lock(const struct db_fault *fault)
{
    return fault->kind == DB_LOCKED || g_str_equal(fault->sqlstate, "40P01"); /* a deadlock */
}

/* Gives whether a recovery must follow. */
static bool migrate_schema(bool recover_afterwards)
{
    g_autoptr(Db) db = open_for_migrating();
    g_autofree char *checksum = definitions_checksum();
    struct migrator migrator = {db, checksum, .recover_afterwards = recover_afterwards};
    for (int attempt = 1; !try_migrating(&migrator); attempt++) {
        const struct db_fault *fault = db_fault(db);
        if (attempt == ATTEMPTS || !lost_a_lock(fault))
            log_fatal("nothing was migrated", "migration", migrator.step, "cause", fault->message);
        log_warning("a table is busy, so the migration starts again", "cause", fault->message);
        g_usleep(RETRY_PAUSE);
    }
    if (!db_run_script(db, SQL_CONFINE_WEBHOOK_ROLE))
        exit_for_fault(db);
    return migrator.must_recover;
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
