/* Reconciliation, through its JSON form. */
#include "sale.h"

static const char *line(int row, const char *reference, int amount)
{
    return text("{'row':%d,'provider_reference':'%s','amount':%d}", row, reference, amount);
}

static const char *books_of(const struct station *station)
{
    return sql("SELECT last_entry, last_event, (SELECT count(*) FROM statement_lines WHERE station "
               "= s.station) FROM stations s WHERE station = %d",
               station->number);
}

static void a_statement_settles_an_unknown_once(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = unknown_sale(new_sale(fake, ""));
        const struct station *station = sale->station;
        const char *name = fake == STRIPE ? reference_of(sale->payer) : attempt_of(sale);
        assert_field(ask(statement_of(station, provider_names[fake], line(2, name, 399))),
                     "settled", "0");
        assert_field(ask(statement_of(station, provider_names[!fake], line(2, name, 400))),
                     "settled", "0");
        assert_unposted(sale, "outcome_unknown");

        const char *lines = text("%s,%s", line(2, name, 400), line(3, name, 400));
        const struct answer *first = ask(statement_of(station, provider_names[fake], lines));
        assert_field(first, "settled", "1");
        assert_ends(sale, "succeeded", 1, 0);

        const char *books = books_of(station);
        const struct answer *again = ask(statement_of(station, provider_names[fake], lines));
        assert_field(again, "settled", "0");
        assert_field(again, "status_path", field(first, "status_path"));
        assert_string_equal(books_of(station), books);

        payer_heal(sale->payer);
        await_field(sale, "provider_reference", reference_of(sale->payer));
        const struct answer *next = ask(
            statement_of(station, provider_names[fake], line(2, reference_of(sale->payer), 400)));
        assert_field(get(station->manager, "%s", field(next, "status_path")), "matched", "1");
        assert_ends(sale, "succeeded", 1, 0);
    }
}

static void a_statement_does_not_revive_a_decline(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(STRIPE, "");
    payer_decides(sale->payer, DECLINES);
    await_state(begin(sale), "failed");
    assert_field(
        ask(statement_of(sale->station, "stripe", line(2, reference_of(sale->payer), 400))),
        "settled", "0");
    eventually(findings_of(sale, "declined") == 2);
    assert_ends(sale, "failed", 0, 0);
}

static const char *transfer(const struct sale *sale, const char *provider, const char *reference)
{
    return assert_applied(post(sale->station->collector, "/v1/payments",
                               "{'subscriber_id':'%s','amount':50,'method':'transfer',"
                               "'provider':'%s','provider_reference':'%s'}",
                               sale->subscriber, provider, reference))
        ->key;
}

static void each_kind_of_difference_is_listed(void **state G_GNUC_UNUSED)
{
    struct sale *sale = paid_sale(MOMO, "");
    const struct member *manager = sale->station->manager;
    transfer(sale, "MTN_MoMo", "ab 12");
    transfer(sale, "mtn_momo", "short");
    const char *unstated = transfer(sale, "mtn_momo", "unstated");
    transfer(sale, "another bank", "stranger");
    const char *lines =
        text("%s,%s,%s,%s,%s", line(2, reference_of(sale->payer), 400), line(3, "AB١٢", 50),
             line(4, "short", 49), line(5, "stranger", 50), line(6, "ab12", 50));
    const char *path =
        field(assert_applied(ask(statement_of(sale->station, "mtn_momo", lines))), "status_path");

    static const char *const results[] = {"matched",
                                          "matched",
                                          "wrong_amount",
                                          "missing_in_books",
                                          "repeated",
                                          "missing_in_statement",
                                          NULL};
    const struct answer *page = get(manager, "%s/lines", path);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        assert_field(page, text("items.%zu.result", i), results[i]);
    assert_field(page, "items.0.payment_id", sale->id);
    assert_field(page, "items.2.recorded", "50.00");
    assert_field(page, "items.5.payment_id", unstated);
    page = get(manager, "%s/lines?result=differences&limit=3", path);
    assert_field(page, "items.0.row", "4");
    assert_field(
        get(manager, "%s/lines?result=differences&cursor=%s", path, field(page, "next_cursor")),
        "items.0.payment_id", unstated);
    const struct answer *summary = get(manager, "%s", path);
    assert_field(summary, "stated", "599.00");
    assert_field(summary, "recorded", "550.00");
    assert_true(fleet_figure("reconciliation_differences") >= 4);

    transfer(sale, "mtn_momo", "stranger");
    assert_field(get(manager, "%s", path), "missing_in_books", "0");
    assert_status(get(new_station()->manager, "%s/lines", path), 404);
}

int run_statements(void)
{
    const struct CMUnitTest statements[] = {
        STORY(a_statement_settles_an_unknown_once),
        STORY(a_statement_does_not_revive_a_decline),
        STORY(each_kind_of_difference_is_listed),
    };
    return cmocka_run_group_tests(statements, NULL, NULL);
}
