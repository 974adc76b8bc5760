/* `sanad verify` passes sound books, and names each kind of damage. */
#include "support/harness.h"

struct damage {
    const char *table;
    const char *change; /* a SET list, or NULL to delete */
    const char *rows;
    const char *fault; /* a pattern for one line of the report */
};

static const char *made(const struct answer *answer)
{
    return assert_applied(answer)->key;
}

static const char *adjusted(const struct station *station, const char *subscriber, const char *kind)
{
    return made(post(station->manager, "/v1/adjustments",
                     "{'subscriber_id':'%s','kind':'%s','amount':7,'reason':'r'}", subscriber,
                     kind));
}

static void undo(const struct station *station, const char *path)
{
    made(post(station->manager, path, "{'reason':'r'}"));
}

static void given_invoices(const struct station *station, const char *subscriber)
{
    const struct member *manager = station->manager;
    made(post(manager, "/v1/tariffs", "{'price_per_kwh':10,'fixed_fee':5}"));
    const char *old = given_meter(station, subscriber);
    const char *typo = given_invoice(station, old, 100);
    const char *meter = made(post(manager, text("/v1/meters/%s/replace", old),
                                  "{'final_reading':120,'serial':'new','initial_reading':1}"));
    made(post(manager, text("/v1/invoices/%s/correct", typo), "{'reading':10,'reason':'r'}"));
    given_invoice(station, meter, 21);
    undo(station, text("/v1/invoices/%s/void", given_invoice(station, meter, 31)));
}

/* Of three refused vouchers, one is posted, one is dismissed and entered again, and one is open. */
static void given_refusals(const struct station *station, const char *subscriber)
{
    const char *keys[3];
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        keys[i] = assert_status(ask(cash_from(station, subscriber, 90000)), 409)->key;
    made(post(station->manager, text("/v1/review/%s/resolve", keys[1]),
              "{'decision':'dismiss','reason':'r'}"));
    made(post(station->collector, "/v1/payments",
              "{'subscriber_id':'%s','amount':9,'method':'cash','replaces':'%s'}", subscriber,
              keys[1]));
    made(post(station->manager, text("/v1/review/%s/resolve", keys[0]),
              "{'decision':'post','reason':'r'}"));
}

static const struct station *station_with_history(void)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const char *ali = made(post(manager, "/v1/subscribers",
                                "{'name':'Ali','phone':'771234567','opening_balance':1000,"
                                "'occurred_at':'2025-01-10'}"));
    made(post(manager, "/v1/subscribers",
              "{'name':'Huda','opening_balance':-50,'occurred_at':'2025-02-10'}"));
    made(post(manager, "/v1/periods/close", "{'until':'2025-02-01'}"));
    made(post(manager, "/v1/periods/close", "{'until':'2025-03-01'}"));
    given_invoices(station, ali);
    made(ask(cash_from(station, ali, 400)));
    const char *transfer =
        made(post(manager, "/v1/payments",
                  "{'subscriber_id':'%s','amount':30,'method':'transfer','provider':'bank'}", ali));
    undo(station, text("/v1/payments/%s/reverse", transfer));
    adjusted(station, ali, "discount");
    adjusted(station, ali, "fee");
    undo(station, text("/v1/adjustments/%s/reverse", adjusted(station, ali, "write_off")));
    made(post(manager, "/v1/handovers", "{'member_id':'%s','amount':300}", station->collector->id));
    given_refusals(station, ali);
    assert_books_sound(station);
    return station;
}

/* The table is put back before anything is asserted, since other tests verify every station. */
static const struct output *verify_damaged(const struct station *station,
                                           const struct damage *damage)
{
    const char *own = text("station = %d", station->number);
    const char *harm = damage->change != NULL
                           ? text("UPDATE %s SET %s", damage->table, damage->change)
                           : text("DELETE FROM %s", damage->table);
    sql_unguarded("CREATE TEMP TABLE sound AS SELECT * FROM %s WHERE %s; %s WHERE %s AND %s",
                  damage->table, own, harm, own, damage->rows);
    const struct output *report = run("sanad verify --station %s", station->id);
    sql_unguarded("DELETE FROM %s WHERE %s; INSERT INTO %s OVERRIDING SYSTEM VALUE TABLE sound;"
                  "DROP TABLE sound",
                  damage->table, own, damage->table);
    return report;
}

static void assert_caught(const struct damage *damages, size_t count)
{
    const struct station *station = station_with_history();
    for (const struct damage *damage = damages; damage < damages + count; damage++) {
        const struct output *report = verify_damaged(station, damage);
        const char *printed = text("%s%s", report->out, report->err);
        assert_that(report->status == 1 && g_regex_match_simple(damage->fault, printed, 0, 0),
                    "in %s where %s: expected /%s/, but verify exited %d with\n%s", damage->table,
                    damage->rows, damage->fault, report->status, printed);
    }
    assert_books_sound(station);
}

#define ASSERT_CAUGHT(...)                                \
    static const struct damage damages[] = {__VA_ARGS__}; \
    assert_caught(damages, G_N_ELEMENTS(damages))

#define ANOTHER_ID "gen_random_uuid()"

/* clang-format off */
static void wrong_balances_are_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"subscribers", "balance = 0", "name = 'Huda'", "balance of 0.00, but the entries sum to -50.00"},
        {"subscribers", "opening_balance = 1", "name = 'Ali'", "opening balance of 0.01, but 1000.00"},
        {"subscribers", NULL, "name = 'Huda'", "has entries but does not exist"},
        {"ledger", "balance = 5", "number = 1", "entry 1 .* balance of 0.05, but .* 1000.00"},
        {"members", "cash = 0", "role = 'collector'", "holds 0.00, but the entries sum to 90109.00"});
}

static void gaps_in_numbers_are_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"ledger", NULL, "number = 3", "entry numbers jump from 2 to 4"},
        {"events", NULL, "number = 1", "event numbers jump from 0 to 2"},
        {"invoices", "number = 9", "number = 4", "invoice numbers jump from 3 to 9"},
        {"stations", "last_invoice = 5", "true", "last invoice is number 4, but .* counted 5"});
}

static void a_disturbed_period_is_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"ledger", "occurred_at = '2025-02-15', effective_at = '2025-02-15'", "kind = 'discount'",
         "sums to -7.00, not zero, in the period closed at 2025-02-28T21:00:00Z"},
        {"ledger", "amount = 1", "kind = 'opening'", "no sound closing pair"},
        {"ledger", "effective_at = effective_at + '1 day'", "kind = 'opening'", "no sound closing pair"},
        {"period_totals", "amount = 1", "amount = 100000", "total of 0.01 in 1 .* but has 1000.00 in 1"},
        {"period_totals", NULL, "true", "total of 0.00 in 0 entries of opening_balance.* has 50.00"},
        {"gaps_at_close", "next = 5", "true", "wrongly reported to have a gap between vouchers 0 and 5"},
        {"gaps_at_close", "previous = 5", "true", "no voucher between 0 and .*, which the report misses"},
        {"periods", NULL, "starts_at IS NULL", "starts at 2025-01-31T21:00:00Z, but the one before"},
        {"stations", "closed_until = NULL", "true", "closed until no time, but its last period"});
}

static void a_document_that_differs_from_its_entry_is_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"payments", "amount = 1", "amount = 40000", "is payment .* 400.00 .* for payment .* 0.01"},
        {"payments", "method = 'transfer'", "amount = 40000", "debit cash.* call for .*debit clearing"},
        {"payments", NULL, "amount = 40000", "is payment .* call for nothing"},
        {"invoices", "subscriber_id = " ANOTHER_ID, "number = 3", "is invoice .* call for invoice"},
        {"ledger", NULL, "kind = 'handover'", "is nothing, but the documents call for handover"},
        {"ledger", "debit = 'till'", "kind = 'discount'", "debit till.* call for .*debit discounts"},
        {"ledger", "credit = 'revenue'", "number = 1", "entry 1 is an opening balance of 1000.00"},
        {"ledger", "reverses = 1", "kind = 'reversal'", "reversing entry 1\\), but"},
        {"ledger", "provider = 'other'", "kind = 'reversal'", "provider 'other', but .* 'bank'"},
        {"adjustments", "reversal_id = NULL", "true", "says that it was undone by nothing"},
        {"reversals", NULL, "true", "but it was undone by nothing"});
}

static void an_invoice_that_differs_from_its_meter_is_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"invoices", "lines = '[{\"amount\":\"1.50\"}]'", "number = 2", "105.00, but its lines sum to 1.50"},
        {"invoices", "arrears = 0", "number = 1", "arrears of 0.00, but the balance before it was 1000.00"},
        {"invoices", "read_at = read_at - interval '1 day'", "number = 3", "but its invoice is dated"},
        {"invoices", "previous_reading = 0", "number = 3", "goes on from 0, but the reading before is 1"},
        {"meters", "reading = 31000", "in_service", "the meter goes on from 31, but .* is 21"},
        {"meters", "unbilled = 5000000", "in_service", "has 5 kWh unbilled, but should have 0"},
        {"meters", "unbilled = 1000000", "NOT in_service", "has 1 kWh unbilled, but should have 0"},
        {"invoices", "inherited = 0", "true", "has 0 kWh unbilled, but should have 110"},
        {"meters", "final_reading = 121000", "NOT in_service", "left 110 kWh .* readings give 111"},
        {"invoices", "tally_fee_charged = false", "true", "140 kWh and 0 fees .* 140 kWh and 1 fees"},
        {"invoices", "tally_latest_cycle = 20000101", "true", "20000101 as the latest"},
        {"invoices", "meter_previous_id = id", "true", "does not name the live invoice before"},
        {"meters", "tally_consumption = 0", "in_service", "has another tally"});
}

static void a_receipt_that_differs_from_its_effect_is_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"receipts", NULL, "operation = 'payment.take'", "payment .* has no receipt"},
        {"receipts", NULL, "operation = 'review.resolve'", "resolution .* has no receipt"},
        {"tariffs", NULL, "true", "tariff.save was applied, but there is no such tariff"},
        {"receipts", "status = 201, code = NULL", "status = 409", "there is no such payment"},
        {"receipts", "status = 422, code = 'COMMAND_FAILED'", "operation = 'handover.record'",
         "refused with COMMAND_FAILED, but posted 300.00"},
        {"refusals", NULL, "resolution IS NULL", "PAYMENT_EXCEEDS_BALANCE in its receipt, but no item"},
        {"refusals", "payment_id = id", "resolution IS NULL", "is settled, but by no payment"},
        {"refusals", "payment_id = NULL", "payment_id IS NOT NULL", "which does not say so"});
}

static void a_doubled_or_misplaced_message_is_caught(void **state G_GNUC_UNUSED)
{
    ASSERT_CAUGHT(
        {"events", "subject_id = md5('one')::uuid", "type = 'invoice.voided'", "2 messages tell"},
        {"events", "number = number + 1000", "type = 'invoice.voided'", "event 10.. tells of entry .* but follows"});
}
/* clang-format on */

STORIES(STORY(wrong_balances_are_caught), STORY(gaps_in_numbers_are_caught),
        STORY(a_disturbed_period_is_caught),
        STORY(a_document_that_differs_from_its_entry_is_caught),
        STORY(an_invoice_that_differs_from_its_meter_is_caught),
        STORY(a_receipt_that_differs_from_its_effect_is_caught),
        STORY(a_doubled_or_misplaced_message_is_caught))
