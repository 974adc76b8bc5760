/* `sanad migrate` reapplies the functions, and derives what the features declare. */
#include "db/migrations.h"
#include "support/harness.h"

#include <inttypes.h>

static const char *scratch_url(void)
{
    const char *owner = database_url("owner");
    return text("%s%cdbname=scratch", owner, strchr(owner, '?') != NULL ? '&' : '?');
}

static const char *sanad_on_it(const char *command)
{
    return run_ok("env SANAD_DATABASE_URL='%s' sanad %s", scratch_url(), command);
}

static PGconn *new_session(void)
{
    return keep(PQconnectdb(scratch_url()), (GDestroyNotify)PQfinish);
}

static PGconn *migrated_database(void)
{
    sql_afterwards("DROP DATABASE IF EXISTS scratch WITH (FORCE)");
    sql("CREATE DATABASE scratch");
    sanad_on_it("migrate");
    return new_session();
}

/* As if another build had migrated it. */
static void given_other_definitions(PGconn *session, const char *release)
{
    sql_in(session, "UPDATE schema_migrations SET checksum = 'other', release = %" PRId64,
           release_number(release));
}

static void given_another_time_text(PGconn *session, const char *release)
{
    sql_in(session, "CREATE OR REPLACE FUNCTION time_text(moment timestamptz) RETURNS text"
                    " LANGUAGE sql RETURN 'other'");
    given_other_definitions(session, release);
}

static const char *time_text_in(PGconn *session)
{
    return sql_in(session, "SELECT time_text('epoch')");
}

static void changed_functions_are_applied_again(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    given_another_time_text(session, SANAD_VERSION);

    assert_contains(sanad_on_it("migrate"), "Applied the functions");

    assert_string_equal(time_text_in(session), "1970-01-01T00:00:00Z");
}

static void with_nothing_due_no_table_is_locked(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    sql_in(session, "BEGIN; LOCK stations, ledger, subscribers, receipts");

    assert_string_equal(sanad_on_it("migrate"), "The schema and the topics are up to date.\n");
}

static void a_later_releases_functions_are_left_alone(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    given_another_time_text(session, "999.0.0");
    sanad_on_it("migrate");
    assert_string_equal(time_text_in(session), "other");

    given_other_definitions(session, SANAD_VERSION);
    sql_in(session, "INSERT INTO schema_migrations SELECT max(version) + 1, 'later'"
                    " FROM schema_migrations");
    sanad_on_it("migrate");
    assert_string_equal(time_text_in(session), "other");
}

static void an_earlier_releases_functions_are_refused(void **state G_GNUC_UNUSED)
{
    assert_int_equal(release_number("1.2.30"), 10020301);
    assert_int_equal(release_number("1.2.30-dev"), 10020300);
    given_other_definitions(migrated_database(), "0.0.9");

    const struct output *refused = run("env SANAD_DATABASE_URL='%s' sanad verify", scratch_url());

    assert_int_equal(refused->status, 1);
    assert_contains(refused->err, "run `sanad migrate`");
    sanad_on_it("migrate");
    sanad_on_it("verify");
}

static void an_index_is_rebuilt_only_if_its_functions_change(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    sql_in(session, "CREATE OR REPLACE FUNCTION search_key(words text) RETURNS text"
                    " LANGUAGE sql IMMUTABLE RETURN 'x'; CALL rebuild_outdated_indexes();"
                    "INSERT INTO subscribers (station, id, event, archived, opening_balance,"
                    " balance, name) VALUES (1, gen_random_uuid(), 1, false, 0, 0, 'Salem');"
                    "SET sanad.station = 1");
    given_other_definitions(session, SANAD_VERSION);

    sanad_on_it("migrate");

    assert_string_equal(sql_in(session, "SELECT name FROM search_subscribers('ale')"), "Salem");
    const char *index = "SELECT attrelid, attstattarget FROM pg_attribute"
                        " WHERE attrelid = 'subscribers_search'::regclass";
    const char *rebuilt = sql_in(session, "%s", index);
    assert_true(g_str_has_suffix(rebuilt, "|0"));
    given_another_time_text(session, SANAD_VERSION);
    sanad_on_it("migrate");
    assert_string_equal(sql_in(session, "%s", index), rebuilt);
}

static void a_bare_table_gets_its_security_grants_and_guard(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    sql_in(session, "ALTER TABLE adjustments RENAME TO former;"
                    "CREATE TABLE adjustments (LIKE former)");
    given_other_definitions(session, SANAD_VERSION);

    sanad_on_it("migrate");

    assert_string_equal(
        sql_in(session, "SELECT relrowsecurity, relacl[2:], (SELECT string_agg(polname, ' '"
                        " ORDER BY polname) FROM pg_policy WHERE polrelid = c.oid),"
                        " (SELECT tgname FROM pg_trigger WHERE tgrelid = c.oid),"
                        " (SELECT attname || attacl::text FROM pg_attribute"
                        "  WHERE attrelid = c.oid AND attacl IS NOT NULL)"
                        " FROM pg_class c WHERE relname = 'adjustments'"),
        text("t|{sanad_worker=ar/%1$s,sanad_ingress=r/%1$s}|every_station own_station|keep_history"
             "|reversal_id{sanad_worker=w/%1$s}",
             PQuser(session)));
}

static void a_declared_column_that_no_migration_made_is_named(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    sql_in(session, "ALTER TABLE meters RENAME uncovered TO other");
    given_other_definitions(session, SANAD_VERSION);

    const struct output *refused = run("env SANAD_DATABASE_URL='%s' sanad migrate", scratch_url());

    assert_int_equal(refused->status, 1);
    assert_contains(refused->err, "meters.uncovered");
}

static void the_webhooks_role_is_confined_again_with_nothing_due(void **state G_GNUC_UNUSED)
{
    sql_afterwards("REVOKE sanad_worker FROM sanad_webhook");
    sql("GRANT sanad_worker TO sanad_webhook");

    run_ok("sanad migrate");

    assert_sql("f", "SELECT has_table_privilege('sanad_webhook', 'ledger', 'INSERT')");
}

static void a_missing_word_is_added_before_a_function_uses_it(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    sql_in(session, "ALTER TYPE event_type RENAME VALUE 'reminder.queued' TO 'retired'");
    given_other_definitions(session, SANAD_VERSION);

    sanad_on_it("migrate");

    assert_string_equal(sql_in(session, "SELECT occasion_of('reminder.queued')"), "reminder");
}

static const char *try_entry(PGconn *session, const char *values)
{
    return sql_state(
        session,
        "INSERT INTO ledger (station, occurred_at, effective_at, document_id, number,"
        " kind, debit, credit, amount, subscriber_id, balance)"
        " VALUES (1, now(), now(), gen_random_uuid(), (SELECT count(*) + 1 FROM ledger), %s)",
        values);
}

#define ALI "md5('Ali')::uuid"

static void a_subscriber_may_have_another_account(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    const char *deposit = "'deposit', 'cash', 'deposits', 500, " ALI ", 70";
    sql_in(session, "ALTER TYPE account ADD VALUE 'deposits'");
    assert_string_equal(try_entry(session, "'fee', 'receivable', 'revenue', 70, " ALI ", 70"),
                        "00000");
    assert_string_equal(try_entry(session, deposit), "23514");

    sql_in(session, "CALL declare_entry_kinds(turnover_kinds() || '{deposit}', charge_kinds());"
                    "CALL declare_ledger_check('{receivable, deposits}')");

    assert_string_equal(try_entry(session, deposit), "00000");
    assert_string_equal(try_entry(session, "'deposit', 'cash', 'deposits', 5, NULL, NULL"),
                        "23514");
    assert_string_equal(try_entry(session, "'deposit', 'cash', 'till', 5, " ALI ", 70"), "23514");
    assert_string_equal(try_entry(session, "'gift', 'cash', 'till', 5, NULL, NULL"), "23514");
    sql_in(session, "PREPARE faults (integer) AS %s",
           file_text(SANAD_SOURCE_DIR "/domain/ledger/checks/running_balances.sql"));
    assert_string_equal(sql_in(session, "EXECUTE faults (1)"), "");
}

/* A feed page reads `stations` and later `receipts`. This one outlasts the lock timeout. */
static void a_busy_table_is_tried_again(void **state G_GNUC_UNUSED)
{
    PGconn *session = migrated_database();
    given_another_time_text(session, SANAD_VERSION);
    PGconn *page = new_session();
    sql_in(page, "BEGIN; TABLE stations");
    assert_true(PQsendQuery(page, "SELECT pg_sleep(3); TABLE receipts; COMMIT"));

    const struct output *output = run("env SANAD_DATABASE_URL='%s' sanad migrate", scratch_url());

    assert_int_equal(output->status, 0);
    assert_contains(output->err, "the migration starts again");
    assert_string_equal(time_text_in(session), "1970-01-01T00:00:00Z");
}

STORIES(STORY(changed_functions_are_applied_again), STORY(with_nothing_due_no_table_is_locked),
        STORY(a_later_releases_functions_are_left_alone),
        STORY(an_earlier_releases_functions_are_refused),
        STORY(an_index_is_rebuilt_only_if_its_functions_change),
        STORY(a_bare_table_gets_its_security_grants_and_guard),
        STORY(a_declared_column_that_no_migration_made_is_named),
        STORY(the_webhooks_role_is_confined_again_with_nothing_due),
        STORY(a_missing_word_is_added_before_a_function_uses_it),
        STORY(a_subscriber_may_have_another_account), STORY(a_busy_table_is_tried_again))
