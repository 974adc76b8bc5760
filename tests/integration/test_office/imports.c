#include "office.h"

#define ALI "0042,علي,771234567,M1,1200,5000\n"
#define HUDA "0043,Huda,,M2,10,(2000)\n0043,Huda,,M3,20,\n"
#define SALEM ",Salem,,M4,0,700\n"

static const struct answer *import(const struct station *station, const char *what,
                                   const char *sheet)
{
    return ask(import_of(station->manager, what, sheet));
}

static const char *events_of(const struct station *station)
{
    return sql("SELECT last_event FROM stations WHERE station = %d", station->number);
}

/* `expected` is "ROW:CODE" for each error. */
static void assert_rejected(const struct station *station, const char *what, const char *sheet,
                            const char *expected)
{
    const char *before = events_of(station);
    const struct answer *answer =
        assert_problem(import(station, what, sheet), 422, "SHEET_HAS_ERRORS");
    const char *errors = "";
    for (size_t i = 0; field(answer, text("errors.%zu", i)) != NULL; i++)
        errors =
            text("%s%s%s:%s", errors, i == 0 ? "" : " ", field(answer, text("errors.%zu.row", i)),
                 field(answer, text("errors.%zu.code", i)));
    assert_string_equal(errors, expected);
    assert_string_equal(events_of(station), before);
}

static void a_dry_run_gives_the_totals_and_an_import_the_books(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *file = file_of(ROSTER ALI HUDA SALEM);

    const struct output *dry = sanad_as(station->manager, "import subscribers %s --dry-run", file);
    assert_int_equal(dry->status, 0);
    assert_contains(dry->out, "3 subscribers and 4 meters\nDebt 5700.00, credit 2000.00");
    assert_int_equal(rows_in(station, "subscribers"), 0);

    assert_contains(sanad_as(station->manager, "import subscribers %s", file)->out, "Added 7 of 7");
    assert_balance(station, account_id(station, "0042"), "5000.00");
    assert_balance(station, account_id(station, "0043"), "-2000.00");
    assert_shows(get(station->manager, "/v1/meters/%s", meter_id(station, "M3")),
                 text("reading=20 subscriber_id=%s", account_id(station, "0043")));
    assert_int_equal(rows_in(station, "sms"), 0);
    assert_books_sound(station);
}

static void a_file_with_errors_imports_nothing(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *sheet = ROSTER ALI "7,Mona,9.67771E+11,M7,1,\"1,500\"\n";
    assert_rejected(station, "subscribers", sheet,
                    "3:SHEET_NUMBER_MANGLED 3:SHEET_NUMBER_AMBIGUOUS");
    const struct answer *arabic =
        ask(with_header(import_of(station->manager, "subscribers", sheet), "Accept-Language: ar"));
    assert_contains(field(assert_field(arabic, "errors.0.column", "Phone"), "errors.0.detail"),
                    "ضاعت");

    const struct output *output =
        sanad_as(station->manager, "import subscribers %s", file_of(sheet));
    assert_int_equal(output->status, 1);
    assert_contains(output->out, "row 3, column Opening balance, \"1,500\"");
    assert_contains(output->out, "--decimal-mark");
    assert_problem(ask(import_of(station->collector, "subscribers", ROSTER ALI)), 403, "FORBIDDEN");
    assert_problem(import(station, "subscribers?dryrun=true", ROSTER ALI), 422, "FIELD_UNKNOWN");
    assert_int_equal(rows_in(station, "subscribers"), 0);
}

static void a_repeat_adds_nothing_whoever_sends_it_in_any_order(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_shows(import(station, "subscribers", ROSTER ALI HUDA SALEM), "applied=7");
    assert_applied(post(station->manager,
                        text("/v1/subscribers/%s/edit", account_id(station, "0042")),
                        "{'name':'Ali Saleh','account_number':'9'}"));
    assert_applied(swap_meter(station, meter_id(station, "M2"), 15, 0));
    const struct member *other = new_member(station, "manager");
    const char *before = events_of(station);

    assert_shows(ask(import_of(other, "subscribers", ROSTER SALEM HUDA ALI)), "total=0 present=7");
    assert_shows(import(station, "subscribers", "name,meter,reading\nHuda,M3,20"),
                 "total=0 present=2");

    assert_string_equal(events_of(station), before);
}

static void a_changed_row_never_makes_a_second_balance(void **state G_GNUC_UNUSED)
{
    static const char *const changes[][2] = {
        {"0042,علي,771234567,M1,1200,5001", "2:SHEET_ROW_CHANGED"},
        {"0042,Omar,771234567,M1,1300,5000", "2:SHEET_ROW_CHANGED 2:SHEET_ROW_CHANGED"},
        {"44,Omar,,M1,1200,1", "2:SHEET_METER_OF_ANOTHER"},
        {"42,علي,0771234567,,,4000", "2:SHEET_LOOKALIKE"},
        {",Salim,,M4,0,700", "2:SHEET_ROW_CHANGED"},
        {",Salem,,M5,0,700", "2:SHEET_LOOKALIKE"},
    };
    const struct station *station = new_station();
    assert_shows(import(station, "subscribers", ROSTER ALI SALEM), "applied=4");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        assert_rejected(station, "subscribers", text(ROSTER "%s", changes[i][0]), changes[i][1]);

    assert_shows(import(station, "subscribers", ROSTER SALEM ",Salem,,M5,0,700"), "applied=2");
    assert_shows(import(station, "subscribers?allow_lookalikes=true", ROSTER ",Salem,,M6,0,700"),
                 "applied=2");
}

static void a_refused_row_can_be_corrected_and_imported(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *mona = given_subscriber(station, 0);
    PGconn *holder = hold_station(station);
    struct request rival =
        prepare(station->collector, "/v1/meters",
                "{'subscriber_id':'%s','serial':'M1','initial_reading':0}", mona);
    assert_status(ask(with_header(rival, "Prefer: respond-async")), 202);
    struct request first = import_of(station->manager, "subscribers", ROSTER ALI);
    assert_problem(ask(with_header(first, "Prefer: wait=0")), 409, "OPERATION_IN_PROGRESS");
    let_go(holder);
    eventually(rows_in(station, "refusals") == 1);
    assert_rejected(station, "subscribers", ROSTER ALI, "2:SHEET_METER_OF_ANOTHER");

    assert_applied(post(station->manager, text("/v1/meters/%s/remove", rival.key), "{}"));
    assert_shows(ask(first), "present=1 applied=1 refused=0");
    assert_shows(ask(first), "present=2 total=0");
    assert_books_sound(station);
}

static void assert_long_roster_imported(const struct station *station, int rows)
{
    assert_sql(text("%d|%d", rows, rows * (rows + 1) / 2 * 100),
               "SELECT count(*), sum(balance) FROM subscribers WHERE station = %d",
               station->number);
    assert_int_equal(rows_in(station, "meters"), rows);
    assert_int_equal(rows_in(station, "refusals"), 0);
    assert_books_sound(station);
}

static void an_interrupted_import_is_finished_by_another_manager(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *other = new_member(station, "manager");
    const char *sheet = long_roster(700);
    PGconn *holder = hold_station(station);
    struct request first =
        with_header(import_of(station->manager, "subscribers", sheet), "Prefer: wait=0");
    assert_field(assert_problem(ask(first), 409, "OPERATION_IN_PROGRESS"), "state", "interrupted");
    struct request second = import_of(other, "subscribers", sheet);
    assert_problem(ask(with_header(second, "Prefer: wait=0")), 409, "OPERATION_IN_PROGRESS");
    let_go(holder);

    assert_shows(ask_until_settled(second), "state=imported refused=0");

    assert_long_roster_imported(station, 700);
}

static void a_long_import_tells_its_progress(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *sheet = text("%s%s", long_roster(600), repeated(",,,,,\n", 200000));
    const struct answer *answer = ask(with_header(import_of(station->manager, "subscribers", sheet),
                                                  "Accept: application/x-ndjson"));
    char **lines = lines_of(assert_status(answer, 200)->body);
    assert_int_equal(g_strv_length(lines), 4);
    assert_string_equal(lines[2],
                        json("{'state':'running','total':1200,'applied':1000,'refused':0}"));
    assert_contains(lines[3], json("'state':'imported','total':1200,'applied':1200"));
    assert_long_roster_imported(station, 600);
}

static void only_a_sheet_may_pass_a_mebibyte(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *path;
        int length;
    } requests[] = {{"/v1/imports/readings", (16 << 20) + 1},
                    {"/v1/statements", (1 << 20) + 1},
                    {"/v1/sync", (1 << 20) + 1}};
    const struct station *station = new_station();
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        struct raw *raw = raw_connect(api_port());
        raw_send(raw, "%sContent-Length: 1\r\n\r\n\n",
                 raw_head(prepare(station->manager, "/v1/imports/readings", " ")));
        assert_status(raw_answer(raw), 422);
        raw_send(raw, "%sContent-Length: %d\r\n\r\n",
                 raw_head(prepare(station->manager, requests[i].path, " ")), requests[i].length);
        assert_contains(assert_problem(raw_answer(raw), 413, "BODY_TOO_LARGE")->body,
                        text("%d bytes", requests[i].length - 1));
    }
    assert_problem(post(station->manager, "/v1/statements?json=", "{%s}", repeated(" ", 1 << 20)),
                   413, "BODY_TOO_LARGE");
}

#define ROUND "Meter,Account,Reading\n"
#define IN_MARCH "readings?date=2025-03-20"

static void a_round_is_billed_once_and_next_months_again(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_shows(import(station, "subscribers", ROSTER ALI HUDA), "applied=5");
    assert_rejected(station, IN_MARCH, ROUND "M1,,1250", "2:PRICE_MISSING");
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    assert_rejected(station, IN_MARCH,
                    ROUND "M1,,1199\nM9,,1\n,0043,30\nM2,0042,30\nM3,,21\nm3,,22",
                    "2:READING_BELOW_PREVIOUS 3:SHEET_METER_UNKNOWN 4:SHEET_METER_UNCLEAR "
                    "5:SHEET_METER_OF_ANOTHER 7:SHEET_METER_REPEATED");
    const char *round = ROUND ",0042,1250\nM2,,10\nM3,,\n";

    assert_shows(import(station, IN_MARCH, round), "applied=2 totals.consumption=50");
    assert_shows(import(station, IN_MARCH, round), "total=0 present=2");
    assert_shows(import(station, IN_MARCH, ROUND "M1,,1250"), "total=0 present=1");
    assert_rejected(station, IN_MARCH, ROUND "M1,,1260", "2:SHEET_ROW_CHANGED");
    assert_balance(station, account_id(station, "0042"), "21000.00");

    assert_contains(
        sanad_as(station->manager, "import readings %s --date 2025-04-20", file_of(round))->out,
        "Added 2 of 2");
    assert_shows(import(station, IN_MARCH, round), "total=0 present=2");
    assert_rejected(station, IN_MARCH, ROUND "M1,,1260", "2:SHEET_READING_OUTDATED");
    assert_balance(station, account_id(station, "0042"), "22000.00");

    assert_applied(void_bill(
        station, field(get(station->manager, "/v1/invoices?meter_id=%s", meter_id(station, "M1")),
                       "items.0.id")));
    assert_rejected(station, "readings?date=2025-04-20", round, "2:SHEET_READING_VOID");
    assert_shows(import(station, "readings?date=2025-04-21", ROUND "M1,,1250"), "applied=1");
    assert_books_sound(station);
}

int run_imports(void)
{
    const struct CMUnitTest stories[] = {
        STORY(a_dry_run_gives_the_totals_and_an_import_the_books),
        STORY(a_file_with_errors_imports_nothing),
        STORY(a_repeat_adds_nothing_whoever_sends_it_in_any_order),
        STORY(a_changed_row_never_makes_a_second_balance),
        STORY(a_refused_row_can_be_corrected_and_imported),
        STORY(an_interrupted_import_is_finished_by_another_manager),
        STORY(a_long_import_tells_its_progress),
        STORY(only_a_sheet_may_pass_a_mebibyte),
        STORY(a_round_is_billed_once_and_next_months_again),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
