/* The three stations, which share one database. */
#include "history.h"
#include "support/seed.h"
#include "survey.h"

/* The history looks up nothing in these but vouchers, so their other indexes are built later. */
#define BULKY "'{ledger, receipts, invoices, payments, events, sms_states}'::regclass[]"
#define SIZES_FILE "survey-sizes"

enum {
    SUBSCRIBERS_A_COLLECTOR = 1000
};

static PGconn *patient_session(void)
{
    PGconn *session = session_as("owner");
    sql_in(session, "SET statement_timeout = 0; SET maintenance_work_mem = '256MB'");
    return session;
}

/* Returns the statements that make them again. */
static const char *drop_indexes(void)
{
    const char *indexes = "pg_index JOIN pg_class i ON i.oid = indexrelid"
                          " LEFT JOIN pg_constraint c ON conindid = indexrelid"
                          " WHERE indrelid = ANY (" BULKY ") AND relname <> 'payments_by_voucher'";
    const char *again =
        sql("SELECT coalesce('ALTER TABLE ' || indrelid::regclass || ' ADD CONSTRAINT ' || conname"
            "                || ' ' || pg_get_constraintdef(c.oid), pg_get_indexdef(indexrelid))"
            "       || ';' FROM %s",
            indexes);
    sql("%s", sql("SELECT coalesce('ALTER TABLE ' || indrelid::regclass || ' DROP CONSTRAINT '"
                  "                || conname, 'DROP INDEX ' || relname) || ';' FROM %s",
                  indexes));
    return again;
}

/* As if a gateway had reported on each message when it was new, and one in fifty had failed. */
static void mark_all_published(PGconn *session)
{
    sql_in(
        session,
        "INSERT INTO sms_states (station, event, state) SELECT station, event,"
        " CASE hashint8(event) %% 50 WHEN 0 THEN sms_state 'failed' ELSE 'delivered' END FROM sms;"
        "UPDATE relay_cursors c SET position = last_event, tried_through = last_event"
        " FROM stations s WHERE s.station = c.station");
}

static struct id id_in(const char *words)
{
    struct id id = NO_ID;
    assert_true(id_parse(words, strlen(words), &id));
    return id;
}

static struct sender hire(const struct station *station, const char *role)
{
    const struct member *member = new_member(station, role);
    return (struct sender){id_in(member->id), id_in(member->device_id)};
}

static const struct staff *new_staff(const char *name, int subscribers)
{
    const struct station *station =
        new_station_with(text("--name %s --currency YER --timezone Asia/Aden --country YE", name));
    int collectors = MAX(subscribers / SUBSCRIBERS_A_COLLECTOR, 2);
    struct staff *staff = keep_new(struct staff, 1);
    *staff = (struct staff){station->number, id_in(station->id), hire(station, "manager"),
                            keep_new(struct sender, (size_t)collectors), collectors};
    for (int i = 0; i < collectors; i++)
        staff->collectors[i] = hire(station, "collector");
    return staff;
}

static void fill(const int subscribers[SIZES])
{
    assert_that(!sql_finds("SELECT FROM stations"),
                "the survey fills only an empty stack: delete %s", stack_path(""));
    note_stage(NULL);
    stop("sms");
    stop("webhook");
    PGconn *session = patient_session();
    const char *indexes = drop_indexes();
    for (enum size size = 0; size < SIZES; size++) {
        write_history(new_staff(size_names[size], subscribers[size]), subscribers[size]);
        note_stage(text("Wrote the history of %d subscribers", subscribers[size]));
    }
    mark_all_published(session);
    sql_in(session, "%s", indexes);
    note_stage("Built the indexes");
    sql_in(session, "VACUUM ANALYZE");
    sql_in(session, "CHECKPOINT");
    note_stage("Vacuumed");
}

void fill_stack(const int subscribers[SIZES])
{
    const char *marker = stack_path(SIZES_FILE);
    const char *sizes = text("--usual %d", subscribers[USUAL]);
    if (!g_file_test(marker, G_FILE_TEST_EXISTS)) {
        fill(subscribers);
        assert_true(g_file_set_contents(marker, sizes, -1, NULL));
    }
    assert_that(g_str_equal(file_text(marker), sizes), "this stack was filled with %s",
                file_text(marker));
    g_printerr("%s\n", sql("SELECT format('%%s: %%s invoices, %%s entries', name, last_invoice,"
                           " last_entry) FROM stations ORDER BY station LIMIT %d",
                           SIZES));
}

/* By the books, which an earlier month's run may have filled. */
static const char *first_of_month(const struct station *station, int month)
{
    return sql("SELECT time_text((min(until) AT TIME ZONE 'Asia/Aden' + interval '%d months')"
               "                 AT TIME ZONE 'Asia/Aden') FROM periods WHERE station = %d",
               month - 1, station->number);
}

const struct site *open_site(enum size size)
{
    struct site *site = keep_new(struct site, 1);
    struct station *station = &site->station;
    station->id = sql("SELECT id FROM stations WHERE name = '%s'", size_names[size]);
    station->number = (int)sql_number("SELECT station FROM stations WHERE id = '%s'", station->id);
    station->manager = new_member(station, "manager");
    station->collector = new_member(station, "collector");
    site->subscribers = (int)rows_in(station, "subscribers");
    site->dice = keep(g_rand_new_with_seed(test_seed()), (GDestroyNotify)g_rand_free);

    site->beginning = first_of_month(station, 0);
    site->middle = first_of_month(station, MONTHS / 2);
    site->after_middle = first_of_month(station, MONTHS / 2 + 1);
    site->last_month = first_of_month(station, MONTHS - 1);
    site->end = first_of_month(station, MONTHS);
    return site;
}
