/* The station cannot go on, and its phones keep sending. */
#include "../campaign.h"
#include "../database.h"
#include "../progress.h"
#include "../waiting.h"
#include "acts.h"
#include "flood.h"
#include "operator.h"
#include "support/database.h"

enum {
    STATION_LOCKS = 1396788804,
    UPLOADING_PHONES = 4,
    RESENDING_PHONES = 17,
    RESENDS = 85,
    COPIES_OF_UPLOAD = 101,
    MOST_SLOW_ROWS = 100, /* in one transaction */
};

/* A voucher's amount chooses its fault, so the schema need not change while the phones work. */
enum amount {
    HARMLESS = 1,
    SLOW_IN_BULK,
    MEETS_CORRUPT_PAGE,
    BREAKS_CONSTRAINT,
    TIMES_OUT,
};

static const char *const causes[] = {[MEETS_CORRUPT_PAGE] = "invalid page",
                                     [BREAKS_CONSTRAINT] = "a constraint of ours",
                                     [TIMES_OUT] = "too slow"};
static const char *const upload_path[] = {"/v1/sync", NULL};

void plant_payment_faults(const struct station *station)
{
    sql("CREATE SCHEMA fault;"
        "CREATE FUNCTION fault.strike() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$"
        " BEGIN CASE NEW.amount / %d"
        "  WHEN %d THEN RAISE data_corrupted USING MESSAGE = '%s';"
        "  WHEN %d THEN RAISE check_violation USING MESSAGE = '%s', CONSTRAINT = 'ours';"
        "  WHEN %d THEN RAISE query_canceled USING MESSAGE = '%s';"
        "  WHEN %d THEN"
        "   IF length(set_config('fault.rows', concat(current_setting('fault.rows', true), '.'),"
        "                        true)) > %d THEN RAISE query_canceled; END IF;"
        "  ELSE NULL; END CASE; RETURN NEW; END $$;"
        "CREATE TRIGGER fault BEFORE INSERT ON payments FOR EACH ROW WHEN (NEW.station = %d)"
        " EXECUTE FUNCTION fault.strike()",
        FILS, MEETS_CORRUPT_PAGE, causes[MEETS_CORRUPT_PAGE], BREAKS_CONSTRAINT,
        causes[BREAKS_CONSTRAINT], TIMES_OUT, causes[TIMES_OUT], SLOW_IN_BULK, MOST_SLOW_ROWS,
        station->number);
}

/* A phone that uploads new vouchers until they have their outcomes. */
struct uploader {
    struct client client;
    struct operation *vouchers;
    char *body;
    GThread *thread;
};

static void *upload(void *pointer)
{
    struct uploader *uploader = pointer;
    client_upload(&uploader->client, uploader->vouchers, FULL_UPLOAD);
    return NULL;
}

static void uploader_start(struct uploader *uploader, struct offender *offender)
{
    uploader->client = client_another(&offender->client);
    uploader->vouchers = new_vouchers(offender, HARMLESS, FULL_UPLOAD);
    uploader->body = upload_body(uploader->vouchers, FULL_UPLOAD);
    uploader->thread = g_thread_new("uploader", upload, uploader);
}

static void uploader_finish(struct uploader *uploader)
{
    g_thread_join(uploader->thread);
    client_clear(&uploader->client);
    g_free(uploader->vouchers);
    g_free(uploader->body);
}

/* The fault is never removed, so the station is held from its voucher to the setting aside. */
static void be_held(struct offender *offender, enum amount amount)
{
    struct operation stuck = new_voucher(offender, (int)amount);
    stuck.meant = "COMMAND_FAILED";
    client_hand_in(&offender->client, &stuck);
    struct uploader uploaders[UPLOADING_PHONES];
    for (int i = 0; i < UPLOADING_PHONES; i++)
        uploader_start(&uploaders[i], offender);
    struct flood *resends = flood_start(
        &offender->client, (struct flood_plan){RESENDING_PHONES, upload_path, uploaders[0].body,
                                               "Prefer: wait=0", 0.5});
    flood_await_answers(resends, RESENDS);
    flood_stop(resends);

    operator_await_hold(offender->station->id, stuck.key, causes[amount]);
    await_progress(INGRESS);
    operator_set_aside(offender->station->id, stuck.key);

    client_follow(&offender->client, &stuck);
    for (int i = 0; i < UPLOADING_PHONES; i++)
        uploader_finish(&uploaders[i]);
}

void be_held_by_a_corrupt_page(struct offender *offender)
{
    be_held(offender, MEETS_CORRUPT_PAGE);
}

void be_held_by_a_constraint(struct offender *offender)
{
    be_held(offender, BREAKS_CONSTRAINT);
}

void be_held_by_a_timeout(struct offender *offender)
{
    be_held(offender, TIMES_OUT);
}

void upload_a_batch_that_times_out(struct offender *offender)
{
    g_autofree struct operation *vouchers = new_vouchers(offender, SLOW_IN_BULK, FULL_UPLOAD);
    client_upload(&offender->client, vouchers, FULL_UPLOAD);
}

/* Returns whether the lock lasted until the others had been served. A crash of PostgreSQL ends it.
 */
static bool others_are_served_while_locked(struct offender *offender)
{
    g_autoptr(PGconn) holder = database_connect();
    g_autofree char *locking = g_strdup_printf("BEGIN; SELECT pg_advisory_xact_lock(%d, %d)",
                                               STATION_LOCKS, offender->station->number);
    if (!database_executes(holder, locking))
        return false;
    struct uploader uploader;
    uploader_start(&uploader, offender);
    struct flood *copies =
        flood_start(&offender->client, (struct flood_plan){COPIES_OF_UPLOAD, upload_path,
                                                           uploader.body, "Prefer: wait=3", 1});
    flood_await_answers(copies, COPIES_OF_UPLOAD);
    await_progress(INGRESS);
    bool lasted = database_executes(holder, "ROLLBACK");
    flood_stop(copies);
    uploader_finish(&uploader);
    return lasted;
}

void upload_copies_while_locked(struct offender *offender)
{
    AWAIT_BETWEEN_FAULTS(others_are_served_while_locked(offender),
                         "the others were served during a lock");
}
