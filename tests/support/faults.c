#include "support/faults.h"

#include "support/database.h"

static const char remove_fault[] = "DROP SCHEMA IF EXISTS fault CASCADE";

void before_each_payment(const struct station *station, const char *statements)
{
    sql_afterwards("%s", remove_fault);
    remove_payment_fault();
    sql("CREATE SCHEMA fault;"
        "CREATE SEQUENCE fault.attempts;"
        "CREATE FUNCTION fault.strike() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER"
        "    SET lock_timeout = 0 AS $$ BEGIN %s; RETURN NEW; END $$;"
        "CREATE TRIGGER fault BEFORE INSERT ON payments FOR EACH ROW WHEN (%d IN (0, NEW.station))"
        "    EXECUTE FUNCTION fault.strike()",
        statements, station == NULL ? 0 : station->number);
}

void remove_payment_fault(void)
{
    sql("%s", remove_fault);
}

static const char remove_damage[] = "DROP SCHEMA IF EXISTS damage CASCADE";

void corrupt_rows(const char *table, const char *condition)
{
    sql_afterwards("%s", remove_damage);
    sql("CREATE SCHEMA IF NOT EXISTS damage;"
        "CREATE OR REPLACE FUNCTION damage.strike() RETURNS boolean LANGUAGE plpgsql"
        "    AS $$ BEGIN RAISE data_corrupted USING MESSAGE = 'invalid page'; END $$;"
        "CREATE POLICY damage ON %s AS RESTRICTIVE"
        "    USING (CASE WHEN %s THEN damage.strike() ELSE true END)",
        table, condition);
}

void mend_rows(void)
{
    sql("%s", remove_damage);
}

PGconn *hold_payment_writes(const struct station *station)
{
    before_each_payment(station, "PERFORM pg_advisory_xact_lock(0, NEW.station)");
    return hold("SELECT pg_advisory_xact_lock(0, %d)", station->number);
}

void enqueue(struct request request)
{
    (assert_status)(ask(with_header(request, "Prefer: respond-async")), 202);
}

const char *await_outcome(const struct station *station, const char *key)
{
    for (int64_t since_us = g_get_monotonic_time(); !has_receipt(station, key);)
        wait_a_moment(since_us, text("the key %s has a receipt", key));
    return sql("SELECT status, code FROM receipts WHERE station = %d AND id = '%s'",
               station->number, key);
}
