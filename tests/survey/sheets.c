/* Imports and reconciliation, through `sanad`. */
#include "history.h"
#include "people.h"
#include "survey.h"

enum {
    LINES_A_SLIP = 20
};

/* Into a new station of the site's size, as when one moves from a spreadsheet. */
void survey_imports(const struct site *site)
{
    g_autoptr(GString) book = g_string_new("Account,Name,Phone,Meter,Last reading,Balance\n");
    g_autoptr(GString) round = g_string_new("Meter,Reading\n");
    for (int place = 0; place < site->subscribers; place++) {
        struct person who = make_person(site->dice, place);
        g_string_append_printf(book, "%s,%s,%s,%s,%d,%d\n", who.account_number, who.name, who.phone,
                               who.serial, who.reading, who.opening_balance);
        g_string_append_printf(round, "%s,%d\n", who.serial, who.reading + who.usual_kwh);
    }
    const struct station *station = new_station();
    given_tariff(station, 250);
    const char *import = text("sanad import subscribers '%s' --date %s --json",
                              scratch_file("book.csv", book->str), site->last_month);

    assert_shows(timed_run("Import of the subscribers and meters", station->manager, "%s", import),
                 text("applied=%d refused=0", 2 * site->subscribers));
    await_relays();
    assert_shows(timed_run("The same file again", station->manager, "%s", import),
                 text("total=0 rows=%d", site->subscribers));
    assert_shows(timed_run("Import of a round of readings", station->manager,
                           "sanad import readings '%s' --date %s --json",
                           scratch_file("round.csv", round->str), site->end),
                 text("applied=%d refused=0", site->subscribers));
    assert_int_equal(rows_in(station, "invoices"), site->subscribers);
}

/* The main bank's last month, with a wrong amount on the first line and on every twentieth after.
 */
void survey_reconciliation(const struct site *site)
{
    const char *lines = sql("SELECT provider_reference || ',' || amount / 100"
                            "       + (row_number() OVER (ORDER BY entry) %% %d = 1)::integer"
                            " FROM payments WHERE station = %d AND provider = '" MAIN_BANK "'"
                            " AND reversal_id IS NULL AND received_at >= '%s' ORDER BY entry",
                            LINES_A_SLIP, site->station.number, site->last_month);
    unsigned count = g_strv_length(lines_of(lines));
    unsigned wrong = (count + LINES_A_SLIP - 1) / LINES_A_SLIP;
    const char *file = scratch_file("statement.csv", text("Reference,Amount\n%s\n", lines));
    assert_shows(timed_run("Reconciling a bank's month", site->station.manager,
                           "sanad reconcile '%s' --provider " MAIN_BANK
                           " --from %s --until %s --json",
                           file, site->last_month, site->end),
                 text("matched=%u wrong_amount=%u missing_in_statement=0", count - wrong, wrong));
}
