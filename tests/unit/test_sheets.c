#include "core/decimal.h"
#include "sheets/bank_statement.h"
#include "sheets/readings.h"
#include "sheets/subscribers.h"
#include "sheets/writing.h"
#include "unit.h"

#define HEADER "Account number,Name,Phone,Meter serial,Last reading,Opening balance\n"
#define CLEAN "0042|علي|0771|1234.50; 7|Huda||-500.00; M1@1200 M2@0.5 "

static struct sheet *opened(const char *file, const struct layout *layout,
                            struct sheet_options options)
{
    return sheet_open(file, strlen(file), layout, &options,
                      (struct conventions){.currency_digits = 2, .zone = time_zone("Asia/Aden")});
}

/* Replaces `out` with "ROW:CODE " for each error, if there are any. */
static char *or_errors(GString *out, const struct sheet *sheet)
{
    g_autoptr(json_t) report = sheet_report(sheet, LANGUAGE_ENGLISH);
    const json_t *errors = json_object_get(report, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++) {
        const json_t *error = json_array_get(errors, i);
        g_string_append_printf(g_string_truncate(out, i == 0 ? 0 : out->len), "%d:%s ",
                               (int)json_integer_value(json_object_get(error, "row")),
                               json_string_value(json_object_get(error, "code")));
    }
    return g_string_free(out, FALSE);
}

static const char *or_nothing(const char *text)
{
    return text == NULL ? "" : text;
}

static char *subscriber_list_of(const char *file, struct sheet_options options)
{
    g_autoptr(Sheet) sheet = opened(file, &subscribers_layout, options);
    struct subscriber_list list = subscriber_list_read(sheet);
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < list.subscribers->len; i++) {
        struct listed_subscriber one = g_array_index(list.subscribers, struct listed_subscriber, i);
        g_string_append_printf(out, "%s|%s|%s|%s; ", or_nothing(one.account_number),
                               or_nothing(one.name), or_nothing(one.phone),
                               decimal_fixed(one.opening_balance, 2).text);
    }
    for (unsigned i = 0; i < list.meters->len; i++) {
        struct listed_meter meter = g_array_index(list.meters, struct listed_meter, i);
        g_string_append_printf(out, "%s@%s ", meter.serial,
                               decimal_trimmed(meter.reading, READING_SCALE).text);
    }
    subscriber_list_clear(&list);
    return or_errors(out, sheet);
}

static char *round_of(const char *file, struct sheet_options options)
{
    g_autoptr(Sheet) sheet = opened(file, &readings_layout, options);
    g_autoptr(Arena) arena = arena_new(64);
    const int64_t year_2030 = 1893456000 * SECOND;
    g_autoptr(GArray) readings = readings_read(sheet, 0, year_2030, arena);
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < readings->len; i++) {
        struct listed_reading one = g_array_index(readings, struct listed_reading, i);
        g_string_append_printf(out, "%s@%s ", decimal_trimmed(one.reading, READING_SCALE).text,
                               day_text(day_of(one.read_at, sheet->conventions.zone)).text);
    }
    return or_errors(out, sheet);
}

static char *statement_of(const char *file, struct sheet_options options)
{
    g_autoptr(Sheet) sheet = opened(file, &bank_statement_layout, options);
    g_autoptr(json_t) body = json_pack("{ss ss}", "from", "", "until", "");
    g_autoptr(json_t) counts = bank_statement_read(sheet, body);
    GString *out = g_string_new(NULL);
    const json_t *lines = json_object_get(body, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++)
        g_string_append_printf(
            out, "%s=%s ",
            json_string_value(json_object_get(json_array_get(lines, i), "provider_reference")),
            json_string_value(json_object_get(json_array_get(lines, i), "amount")));
    json_t *left = json_object_get(counts, "left_out");
    for (void *at = json_object_iter(left); at != NULL; at = json_object_iter_next(left, at))
        g_string_append_printf(
            out, "/%s", json_string_value(json_object_get(json_object_iter_value(at), "amount")));
    return or_errors(out, sheet);
}

struct example {
    const char *file, *gives;
    struct sheet_options options;
};

static void check_examples(char *(*read)(const char *, struct sheet_options),
                           const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *given = read(examples[i].file, examples[i].options);
        check(g_str_equal(given, examples[i].gives), "%s\ngave \"%s\", not \"%s\"",
              examples[i].file, given, examples[i].gives);
    }
}

#define CHECK_EXAMPLES(read, examples) check_examples(read, examples, G_N_ELEMENTS(examples))

static void files_as_offices_save_them_read_as_a_clean_one(void **state G_GNUC_UNUSED)
{
    static const struct example examples[] = {
        {HEADER "0042,علي,0771,M1,1200,1234.50\n7,Huda,,M2,0.5,-500\n", .gives = CLEAN},
        {BYTE_ORDER_MARK "Station, March\r\n\r\nACCOUNT NO.;name;Mobile;Meter;last_reading;Balance "
                         "(YER);Notes\r\n;;;;;;\r\n0042;علي;0771;M1;1.200;1.234,50;\"a\r\nb\"\r\n"
                         "\r\n7;Huda;;M2;0,5;(500)\r\nTotal;;;;;734,50",
         .gives = CLEAN},
        {"الإسم\tرقم الحساب\tالهاتف\tرقم العداد\tآخر قراءة\tالرصيد الإفتتاحي\r"
         "علي\t٠٠٤٢\t٠٧٧١\tM١\t١٬٢٠٠\t١٬٢٣٤٫٥٠\rHuda\t7\t\tM2\t٠٫٥\t٥٠٠-\r",
         .gives = CLEAN},
        {HEADER "\"=\"\"0042\"\"\", علي ,'0771,M1,\"1,200\",\"1,234.50\"\n" HEADER
                "7,Huda,,M2,.5,−500\n",
         .gives = CLEAN},
        {"account,name,phone,meter,reading,debit,credit\n0042,علي,0771,M1,1 200,1234.5,-\n"
         "7,Huda,,M2,0.5,,500",
         .gives = CLEAN},
        {"a,b,Phone,Meter,Reading,Name\n0042,\xda\xe1\xed,0771,M1,1200,1234.50\n7,Huda,,M2,0.5,-"
         "500",
         CLEAN,
         {"windows-1256", .named = {"A", "b", [SUBSCRIBERS_OPENING_BALANCE] = "name"}}},
    };
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void a_number_is_never_guessed(void **state G_GNUC_UNUSED)
{
#define OWES(rows) "account;name;balance\n" rows
    static const struct example examples[] = {
        {OWES("1;A;949.50\n2;B;12.5\n3;C;1,5"), .gives = "1|A||949.50; 2|B||12.50; 3|C||1.50; "},
        {OWES("1;A;1,500"), .gives = "2:SHEET_NUMBER_AMBIGUOUS "},
        {OWES("1;A;1.500"), .gives = "2:SHEET_NUMBER_AMBIGUOUS "},
        {OWES("1;A;1,500"), "1|A||1500.00; ", {.decimal_mark = FIRST_WAY}},
        {OWES("1;A;1,500"), "1|A||1.50; ", {.decimal_mark = SECOND_WAY}},
        {OWES("1;A;1,5"), "2:FIELD_NOT_A_NUMBER ", {.decimal_mark = FIRST_WAY}},
        {OWES("1;A;1,500\n2;B;1,000,000"), .gives = "1|A||1500.00; 2|B||1000000.00; "},
        {OWES("1;A;15,000\n2;B;1,50"), .gives = "2:SHEET_NUMBER_AMBIGUOUS "},
        {OWES("1;A;1,500\n2;B;2.5\n3;C;2,5"), .gives = "2:SHEET_NUMBER_AMBIGUOUS "},
        {OWES("1;A;1000.005\n2;B;n/a\n3;C;(\n4;D;1000000000000\n5;E;(-5)"),
         .gives = "2:FIELD_TOO_PRECISE 3:FIELD_NOT_A_NUMBER 4:FIELD_NOT_A_NUMBER 5:FIELD_TOO_LARGE "
                  "6:FIELD_NOT_A_NUMBER "},
    };
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void each_error_names_its_row_and_cause(void **state G_GNUC_UNUSED)
{
    static const struct example examples[] = {
        {"", .gives = "0:SHEET_HEADER_MISSING "},
        {HEADER "1,\xda\xe1\xed", .gives = "0:SHEET_NOT_UTF8 "},
        {HEADER, "0:SHEET_ENCODING_WRONG ", {.encoding = "no-such"}},
        {"Title\naccount,phone\n1,2", .gives = "2:SHEET_COLUMN_MISSING "},
        {"account,name,meter\n1,A,M", .gives = "1:SHEET_COLUMN_MISSING "},
        {"account,name,Balance at 1 March\n1,A,5", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {"account,name,Name\n1,A,B", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {HEADER "1,A,9.67771E+11,M1,1,0\r\n\r\n2,B,,M2,,0\n3,,,,,5\n,D,,,,5\n5,E,,m 2,1,\n6,F,,,9,",
         .gives = "2:SHEET_NUMBER_MANGLED 4:SHEET_READING_BLANK 5:FIELD_MISSING "
                  "6:SHEET_ROW_UNIDENTIFIED 7:SHEET_METER_REPEATED 8:FIELD_MISSING "},
        {HEADER "1,A,-,M1,-,-", .gives = "2:SHEET_READING_BLANK "},
        {HEADER "1,A,,M1,\"1,200\"\n2,B,,M2,\"1,20\"", .gives = "2:SHEET_NUMBER_AMBIGUOUS "},
        {HEADER "1,A,,M1,1,1,500", .gives = "2:SHEET_ROW_TOO_WIDE "},
        {HEADER "1,\"A,,M1,1,5\n2,B,,M2,1,5\n", .gives = "2:SHEET_QUOTE_UNCLOSED "},
        {HEADER "1,\"A,,M1,1,5\n2,\"B\",,M2,1,5\n", .gives = "2:SHEET_QUOTE_UNCLOSED "},
    };
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void a_row_of_over_a_mebibyte_is_an_error(void **state G_GNUC_UNUSED)
{
    g_autofree char *cell = g_strnfill(LONGEST_RECORD - strlen("1,A,\n"), 'x');
    g_autofree char *longest = g_strconcat("account,name,note\n1,A,", cell, "\n", NULL);
    g_autofree char *longer = g_strconcat("account,name,note\n1,A,x", cell, "\n2,B", NULL);
    g_autofree char *header = g_strconcat("account,name,", cell, "\n1,A", NULL);
    g_autofree char *quote = g_strconcat("account,name\n1,\"A\n2,B", cell, NULL);
    const struct example examples[] = {{longest, .gives = "1|A||0.00; "},
                                       {longer, .gives = "2:SHEET_ROW_TOO_LONG "},
                                       {header, .gives = "1:SHEET_ROW_TOO_LONG "},
                                       {quote, .gives = "2:SHEET_QUOTE_UNCLOSED "}};
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void a_balance_is_counted_once_and_no_credit_is_lost(void **state G_GNUC_UNUSED)
{
    static const struct example examples[] = {
        {"account,name,debit,credit,balance\n1,A,50,20,30", .gives = "1|A||30.00; "},
        {"الحساب,الاسم,رصيد مدين,رصيد دائن\n1,A,50,\n2,B,-,20",
         .gives = "1|A||50.00; 2|B||-20.00; "},
        {"account,name,balance,credit\n1,A,50,20", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {"account,name,balance,opening_balance\n1,A,50,20", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {"account,name,debt,credit limit\n1,A,50,20", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {"account,name,debt,credit limit\n1,A,50,20",
         "1|A||50.00; ",
         {.named[SUBSCRIBERS_CREDIT] = NO_HEADER}},
    };
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void an_accounts_rows_are_its_meters_with_one_balance(void **state G_GNUC_UNUSED)
{
#define TWO_METERS "5|Ali||30.00; M1@1 M2@2 "
    static const struct example examples[] = {
        {HEADER "5,Ali,,M1,1,30\n5,ALI,,M2,2,30", .gives = TWO_METERS},
        {HEADER "5,,,M1,1,\n5,Ali,,M2,2,30", .gives = TWO_METERS},
        {HEADER "5,Ali,,M1,1,30\n5,Ali,,M2,2,40", .gives = "3:SHEET_ROWS_DISAGREE "},
        {HEADER "5,Ali,,M1,1,30\n5,Huda,,M2,2,", .gives = "3:SHEET_ROWS_DISAGREE "},
        {HEADER "5,Total,,,,30", .gives = "5|Total||30.00; "},
    };
    CHECK_EXAMPLES(subscriber_list_of, examples);
}

static void a_date_is_never_guessed(void **state G_GNUC_UNUSED)
{
#define READ_ON(rows) "meter,reading,date\n" rows
    static const struct example examples[] = {
        {READ_ON("A,1,٢٠٢٦/١٠/١٨\nB,2,18-Oct-2026\nC,3,2026-10-17T22:00:00Z\nD,,"),
         .gives = "1@2026-10-18 2@2026-10-18 3@2026-10-18 "},
        {READ_ON("A,1,01/02/2026"), .gives = "2:SHEET_DATE_AMBIGUOUS "},
        {READ_ON("A,1,01/02/2026"), "1@2026-01-02 ", {.date_order = SECOND_WAY}},
        {READ_ON("A,1,01/02/2026\nB,2,13.02.2026 14:30"), .gives = "1@2026-02-01 2@2026-02-13 "},
        {READ_ON("A,1,30/02/2026\nB,1,1/2/26\nC,1,\nD,1,2031-01-01"),
         .gives = "2:SHEET_NOT_A_DATE 3:SHEET_NOT_A_DATE 4:FIELD_MISSING 5:SHEET_DATE_IN_FUTURE "},
        {"meter,reading\nA,1", .gives = "0:SHEET_DATE_MISSING "},
    };
    CHECK_EXAMPLES(round_of, examples);
}

static void a_statement_keeps_only_credits_that_succeeded(void **state G_GNUC_UNUSED)
{
    static const struct example examples[] = {
        {"Date,Ref,Debit,Credit\nBrought forward,,,\nx,007,,10\nx,B,3,\nx,,,2\nx,C,0,(4)",
         .gives = "007=10 (row 5)=2 /7.00/0.00/0.00"},
        {"id,Type,Amount,Fee,Status\nA,charge,10,0.5,Paid\nB,refund,3,,Paid\nC,stripe_fee,-1,,\n"
         "D,charge,9,,FAILED",
         .gives = "A=10 /3.00/1.50/9.00"},
        {"ref,amount,Final status\nA,10,failed", .gives = "1:SHEET_COLUMN_UNCLEAR "},
        {"ref,amount,status\nA,10,on hold\nB,,paid",
         .gives = "2:FIELD_NOT_A_CHOICE 3:FIELD_MISSING "},
    };
    CHECK_EXAMPLES(statement_of, examples);
}

static void no_text_is_written_as_a_formula(void **state G_GNUC_UNUSED)
{
    const char *cells[] = {"=1+1", " @x", "+967", "-2+3", "-5.50", NULL, "a;=1", "say \"=\", ي"};
    g_autoptr(GString) out = g_string_new(NULL);
    sheet_write_row(out, cells, G_N_ELEMENTS(cells));
    assert_string_equal(out->str,
                        "'=1+1,' @x,'+967,'-2+3,-5.50,,\"a;'=1\",\"say \"\"=\"\", ي\"\r\n");
}

static void any_jumble_gives_a_roster_or_errors(void **state G_GNUC_UNUSED)
{
    static const char *const pieces[] = {",", ",", ";", "\"", "\n", "\r",     "1", "500", ".", "(",
                                         ")", "-", "٫", "'",  "=",  "\u200f", " ", "E+1", "ي"};
    GRand *random = g_rand_new_with_seed(7);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) file = g_string_new(HEADER "1,A,,M,1,1\n");
        for (int i = 0; i < 80; i++)
            g_string_append(file, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *given = subscriber_list_of(file->str, (struct sheet_options){0});
        check(g_str_has_prefix(given, "1|A|") || strstr(given, ":") != NULL, "%s", file->str);
    }
    g_rand_free(random);
}

TESTS(RUN(a_row_of_over_a_mebibyte_is_an_error),
      RUN(files_as_offices_save_them_read_as_a_clean_one), RUN(a_number_is_never_guessed),
      RUN(each_error_names_its_row_and_cause), RUN(a_balance_is_counted_once_and_no_credit_is_lost),
      RUN(an_accounts_rows_are_its_meters_with_one_balance), RUN(a_date_is_never_guessed),
      RUN(a_statement_keeps_only_credits_that_succeeded), RUN(no_text_is_written_as_a_formula),
      RUN(any_jumble_gives_a_roster_or_errors))
