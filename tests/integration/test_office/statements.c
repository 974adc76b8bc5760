#include "office.h"

#define SHEET                                                                     \
    "Kuraimi Bank\r\nBooked;Voucher;Out;In;Fee\r\n2025-03-02;t 1;;1.000,00;5\r\n" \
    "2025-03-03;T2;;250;\r\n2025-03-04;T9;;70;\r\n2025-03-05;T1;;1.000;\r\n2025-03-31;W;700;;\r\n"
#define COLUMNS \
    "--column date=Booked --column reference=Voucher --column amount=In --column debit=Out"

static const char *transfer(const struct station *station, const char *subscriber,
                            const char *reference, int amount)
{
    return id_made_by(post(station->collector, "/v1/payments",
                           "{'subscriber_id':'%s','amount':%d,'method':'transfer',"
                           "'provider':'Kuraimi','provider_reference':'%s',"
                           "'received_at':'2025-03-31T23:00:00+03:00'}",
                           subscriber, amount, reference));
}

static void reconcile_lists_every_kind_of_line_and_changes_nothing_again(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 9000);
    const char *first = transfer(station, ali, "T1", 1000);
    const char *second = transfer(station, ali, "T2", 200);
    const char *third = transfer(station, ali, "T3", 300);
    const char *command = text("reconcile %s --provider kuraimi " COLUMNS, file_of(SHEET));

    const struct output *output = sanad_as(station->manager, "%s", command);

    assert_int_equal(output->status, 0);
    assert_contains(output->out,
                    text("Matched: 1\n  t 1  row 3 states 1000.00  payment %s records 1000.00\n"
                         "Missing in the books: 1\n  T9  row 5 states 70.00\n"
                         "Missing in the statement: 1\n  T3  payment %s records 300.00\n"
                         "Wrong amount: 1\n  T2  row 4 states 250.00  payment %s records 200.00\n"
                         "Repeated: 1\n  T1  row 6 ",
                         first, third, second));
    assert_contains(output->out, "Left out, debits: 1, for 700.00\nLeft out, fees: 1, for 5.00\n");
    int64_t receipts = rows_in(station, "receipts");
    assert_string_equal(sanad_as(station->manager, "%s", command)->out, output->out);
    assert_int_equal(rows_in(station, "receipts"), receipts);
    assert_string_equal(sanad_as(new_member(station, "manager"), "%s", command)->out, output->out);
    assert_int_equal(rows_in(station, "statements"), 1);

    assert_shows(get(station->manager, "/v1/trace/%s", second),
                 "reconciliation.0.result=wrong_amount reconciliation.0.row=4");
    assert_shows(get(station->manager, "/v1/trace/%s", third),
                 "reconciliation.0.result=missing_in_statement");
}

static const struct answer *send_sheet(struct request request, const char *query, const char *sheet)
{
    struct raw *raw = raw_connect(api_port());
    request.path = text("/v1/statements?%s", query);
    raw_send(raw, "%sContent-Type: text/csv\r\nContent-Length: %zu\r\n\r\n%s", raw_head(request),
             strlen(sheet), sheet);
    return raw_answer(raw);
}

static void a_sheet_is_the_same_operation_as_its_json(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *march = "provider=bank&from=2025-03-01&until=2025-04-01";
    struct request request = prepare(station->manager, "/v1/statements",
                                     "{'provider':'bank','from':'2025-03-01','until':'2025-04-01',"
                                     "'lines':[{'row':2,'provider_reference':'007','amount':5}]}");
    assert_field(
        assert_problem(send_sheet(request, march, "ref,amount\n007,five"), 422, "SHEET_HAS_ERRORS"),
        "errors.0.row", "2");
    assert_field(send_sheet(request, "provider=bank", "ref,amount\n007,5"), "errors.0.code",
                 "SHEET_DATE_MISSING");
    assert_problem(send_sheet(request, "", "ref,amount,date\n007,5,2025-03-01"), 422,
                   "FIELD_MISSING");

    assert_shows(send_sheet(request, march, "ref,amount\n007,5\n008,-1"),
                 "credits=1 left_out.debits.count=1");

    assert_true(is_replay(assert_applied(ask(request))));
}

int run_statements(void)
{
    const struct CMUnitTest stories[] = {
        STORY(reconcile_lists_every_kind_of_line_and_changes_nothing_again),
        STORY(a_sheet_is_the_same_operation_as_its_json),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
