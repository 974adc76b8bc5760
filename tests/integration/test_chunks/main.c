/* One command may make many documents, a transaction at a time. */
#include "rule.h"
#include "support/harness.h"

static int64_t parts_at(const struct station *station)
{
    return sql_number("SELECT count(*) FROM subscribers WHERE station = %d AND name = 'Part'",
                      station->number);
}

static void a_command_in_chunks_resumes_and_has_one_receipt(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *key = new_key();
    sql_afterwards("SET LOCAL session_replication_role = replica; DELETE FROM subscribers WHERE "
                   "station = %1$d;"
                   " DELETE FROM receipts WHERE station = %1$d AND operation = 'subscriber.add' "
                   "AND code IS NULL",
                   station->number);

    assert_int_equal(apply_once(station->number, station->id, new_key(), true), 403);
    for (int chunks = 1; chunks <= 2; chunks++) {
        assert_int_equal(apply_once(station->number, station->id, key, chunks > 1), 0);
        assert_int_equal(parts_at(station), chunks * CHUNK);
        assert_field(get(station->manager, "/v1/operations/%s", key), "state", "pending");
    }
    sql_afterwards("ALTER TABLE subscribers DROP CONSTRAINT IF EXISTS fault");
    sql("ALTER TABLE subscribers ADD CONSTRAINT fault CHECK (1 / (station - %d) < 2) NOT VALID",
        station->number);
    assert_int_equal(apply_once(station->number, station->id, key, false), HELD);
    sql("ALTER TABLE subscribers DROP CONSTRAINT fault");
    for (int deliveries = 0; deliveries < 2; deliveries++) {
        assert_int_equal(apply_once(station->number, station->id, key, false), 201);
        assert_int_equal(parts_at(station), DOCUMENTS);
    }

    const char *part = sql(
        "SELECT id FROM subscribers WHERE station = %d AND name = 'Part' LIMIT 1", station->number);
    assert_problem(
        ask(with_key(prepare(station->manager, "/v1/subscribers", "{'name':'Ali'}"), part)), 409,
        "IDEMPOTENCY_KEY_REUSED");
}

STORIES(STORY(a_command_in_chunks_resumes_and_has_one_receipt))
