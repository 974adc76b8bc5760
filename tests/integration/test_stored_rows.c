/* Migrating mends the zones and the search index of a database that release 0.1.0 filled. */
#include "db/migrations.h"
#include "support/harness.h"

enum {
    RELEASED_MIGRATIONS = 9
};

static const char *released_url(void)
{
    const char *owner = database_url("owner");
    return text("%s%cdbname=released", owner, strchr(owner, '?') != NULL ? '&' : '?');
}

/* With one station for each of these zones. */
static PGconn *released_database(const char *zones)
{
    sql_afterwards("DROP DATABASE IF EXISTS released WITH (FORCE)");
    sql("CREATE DATABASE released");
    PGconn *session = keep(PQconnectdb(released_url()), (GDestroyNotify)PQfinish);
    sql_in(session, "SET client_min_messages = error");
    sql_in(session, "%s", file_text(SANAD_SOURCE_DIR "/services/cli/sql/prepare_migrations.sql"));
    for (int i = 0; i < RELEASED_MIGRATIONS; i++)
        sql_in(session, "%s; INSERT INTO schema_migrations VALUES (%d, '%s')", migrations[i].sql,
               i + 1, migrations[i].name);
    sql_in(
        session,
        "INSERT INTO stations (id, name, currency, currency_digits, timezone, country, cycle)"
        " SELECT gen_random_uuid(), 'N', 'YER', 2, unnest('{%s}'::text[]), 'YE', 'month'; COMMIT",
        zones);
    return session;
}

static void run_on_it(const char *command)
{
    run_ok("env SANAD_DATABASE_URL='%s' sanad %s", released_url(), command);
}

static void stored_zones_gain_their_summer_time(void **state G_GNUC_UNUSED)
{
    PGconn *session = released_database("EET, CET, posix/WET, EST, Asia/Aden");
    const char *noons = "SELECT string_agg(timezone || to_char(timestamptz '2025-07-01 12:00Z'"
                        " AT TIME ZONE timezone, ' HH24'), ', ' ORDER BY station) FROM stations";
    assert_string_equal(sql_in(session, "%s", noons),
                        "EET 14, CET 13, posix/WET 13, EST 07, Asia/Aden 15");

    run_on_it("migrate");

    assert_string_equal(
        sql_in(session, "%s", noons),
        "Europe/Athens 15, Europe/Brussels 14, Europe/Lisbon 13, America/Panama 07, "
        "Asia/Aden 15");
    run_on_it("verify");
}

static int64_t index_bytes(PGconn *session)
{
    return g_ascii_strtoll(sql_in(session, "SELECT pg_relation_size('subscribers_search')"), NULL,
                           10);
}

static void stored_names_shrink_in_the_index_and_are_still_found(void **state G_GNUC_UNUSED)
{
    PGconn *session = released_database("UTC");
    sql_in(session,
           "INSERT INTO subscribers (station, id, event, archived, opening_balance, balance, name,"
           " phone) SELECT 1, gen_random_uuid(), n, false, 0, 0, 'Salem ' || (SELECT string_agg("
           " chr(x'3300'::integer + abs(hashint4(n * 200 + i)) %% 88), '') FROM generate_series(1, "
           "194) i),"
           " (771234500 + n)::text FROM generate_series(1, 50) n");
    assert_true(index_bytes(session) > 10000000);

    run_on_it("migrate");

    assert_in_range(index_bytes(session), 1, 50 * 40000);
    sql_in(session, "SET sanad.station = 1");
    assert_string_equal(sql_in(session, "SELECT count(*) FROM search_subscribers('salem')"), "50");
    assert_string_equal(
        sql_in(session, "SELECT DISTINCT event FROM search_subscribers('771234507')"), "7");
}

STORIES(STORY(stored_zones_gain_their_summer_time),
        STORY(stored_names_shrink_in_the_index_and_are_still_found))
