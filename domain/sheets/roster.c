#include "sheets/roster.h"

#include "base/text.h"
#include "core/consumption.h"
#include "sheets/headers.h"

static const struct column columns[] = {
    [ROSTER_ACCOUNT_NUMBER] = {"account_number", "account_number", NEED_NOTICE, ACCOUNT_HEADERS},
    [ROSTER_NAME] = {"name", "name", NEED_REQUIRED,
                     "subscribername customername fullname name subscriber customer اسمالمشترك "
                     "اسمالعميل الاسمالكامل الاسم اسم المشترك العميل"},
    [ROSTER_PHONE] = {"phone", "phone", NEED_OPTIONAL,
                      "mobile mobilenumber mobileno phone phonenumber phoneno telephone tel "
                      "رقمالجوال الجوال جوال رقمالهاتف الهاتف هاتف رقمالتلفون التلفون الموبايل"},
    [ROSTER_SERIAL] = {"serial", "serial", NEED_OPTIONAL, SERIAL_HEADERS},
    [ROSTER_LAST_READING] = {"last_reading", "initial_reading", NEED_OPTIONAL,
                             "lastreading currentreading initialreading meterreading reading "
                             "previousreading اخرقراءه القراءهالاخيره القراءهالحاليه قراءهالعداد "
                             "القراءه القراءهالسابقه"},
    [ROSTER_OPENING_BALANCE] = {"opening_balance", "opening_balance", NEED_NOTICE,
                                "openingbalance balance previousbalance الرصيدالافتتاحي "
                                "رصيدافتتاحي الرصيد رصيد الرصيدالسابق"},
    [ROSTER_DEBIT] = {"debit", "opening_balance", NEED_NOTICE,
                      "debitbalance arrears debt debit amountdue رصيدمدين الرصيدالمدين "
                      "المتاخرات متاخرات المديونيه مدين"},
    [ROSTER_CREDIT] = {"credit", "remaining", NEED_NOTICE,
                       "creditbalance credit رصيدداين الرصيدالداين داين"},
    [ROSTER_DIGITS] = {"digits", "digits", NEED_OPTIONAL, "digits meterdigits عددالخانات الخانات"},
    [ROSTER_MULTIPLIER] = {"multiplier", "multiplier", NEED_NOTICE,
                           "metermultiplier multiplier معاملالضرب المعامل"},
};

const struct layout roster_layout = {columns, G_N_ELEMENTS(columns), 100000};

struct reading {
    struct sheet *sheet;
    struct roster roster;
    GHashTable *accounts; /* digest -> place in `subscribers`, from 1 */
    GHashTable *serials;  /* digest -> row */
    struct arena *keys;
};

bool same_words(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0 ||
           (a != NULL && b != NULL && id_equal(text_digest(NULL, a), text_digest(NULL, b)));
}

static void remember(struct reading *reading, GHashTable *table, struct id digest, unsigned number)
{
    g_hash_table_insert(table, arena_copy(reading->keys, &digest, sizeof digest),
                        GUINT_TO_POINTER(number));
}

static void disagree(struct reading *reading, size_t column, int earlier_row)
{
    sheet_refuse_cell(reading->sheet, column, SHEET_ROWS_DISAGREE,
                      decimal_fixed(earlier_row, 0).text);
}

static void merge_text(struct reading *reading, size_t column, const char **kept, int first_row)
{
    const char *text = reading->sheet->cells[column].text;
    if (*kept == NULL)
        *kept = arena_text(reading->roster.arena, text);
    else if (text != NULL && !same_words(*kept, text))
        disagree(reading, column, first_row);
}

/* An account's rows may each repeat its details or leave them blank, in any order. */
static void merge(struct reading *reading, struct listed_subscriber *subscriber)
{
    const struct value *cells = reading->sheet->cells;
    merge_text(reading, ROSTER_ACCOUNT_NUMBER, &subscriber->account_number, subscriber->row);
    merge_text(reading, ROSTER_NAME, &subscriber->name, subscriber->row);
    merge_text(reading, ROSTER_PHONE, &subscriber->phone, subscriber->row);
    int64_t balance = cells[ROSTER_OPENING_BALANCE].number + cells[ROSTER_DEBIT].number -
                      cells[ROSTER_CREDIT].number;
    if (subscriber->opening_balance == 0)
        subscriber->opening_balance = balance;
    else if (balance != 0 && balance != subscriber->opening_balance)
        disagree(reading, ROSTER_OPENING_BALANCE, subscriber->row);
}

/* Gives its place. Only an account number can join two rows. */
static unsigned list_subscriber(struct reading *reading)
{
    const struct value *cells = reading->sheet->cells;
    GArray *subscribers = reading->roster.subscribers;
    bool numbered = cells[ROSTER_ACCOUNT_NUMBER].text != NULL;
    struct id digest =
        text_digest(NULL, cells[numbered ? ROSTER_ACCOUNT_NUMBER : ROSTER_SERIAL].text);
    unsigned number =
        numbered ? GPOINTER_TO_UINT(g_hash_table_lookup(reading->accounts, &digest)) : 0;
    if (number == 0) {
        struct listed_subscriber subscriber = {digest, .row = reading->sheet->row};
        number = g_array_append_val(subscribers, subscriber)->len;
        if (numbered)
            remember(reading, reading->accounts, digest, number);
    }
    merge(reading, &g_array_index(subscribers, struct listed_subscriber, number - 1));
    return number - 1;
}

static void list_meter(struct reading *reading, unsigned subscriber)
{
    struct sheet *sheet = reading->sheet;
    const struct value *cells = sheet->cells;
    struct listed_meter meter = {text_digest(NULL, cells[ROSTER_SERIAL].text),
                                 arena_text(reading->roster.arena, cells[ROSTER_SERIAL].text),
                                 cells[ROSTER_LAST_READING].number,
                                 cells[ROSTER_DIGITS].number,
                                 cells[ROSTER_MULTIPLIER].number,
                                 subscriber,
                                 sheet->row};
    unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reading->serials, &meter.digest));
    if (earlier != 0) {
        sheet_refuse_cell(sheet, ROSTER_SERIAL, SHEET_METER_REPEATED,
                          decimal_fixed(earlier, 0).text);
        return;
    }
    remember(reading, reading->serials, meter.digest, (unsigned)sheet->row);
    if (cells[ROSTER_LAST_READING].text == NULL)
        sheet_refuse_cell(sheet, ROSTER_LAST_READING, SHEET_READING_BLANK, NULL);
    else if (meter.digits != 0 && meter.reading >= dial_full_turn(meter.digits))
        sheet_refuse_cell(sheet, ROSTER_LAST_READING, READING_EXCEEDS_DIGITS, NULL);
    else
        g_array_append_val(reading->roster.meters, meter);
}

static void read_row(struct reading *reading)
{
    struct sheet *sheet = reading->sheet;
    bool has_meter = sheet->cells[ROSTER_SERIAL].text != NULL;
    if (!has_meter && sheet->cells[ROSTER_ACCOUNT_NUMBER].text == NULL) {
        sheet_refuse_cell(sheet, ROSTER_ACCOUNT_NUMBER, SHEET_ROW_UNIDENTIFIED, NULL);
        return;
    }
    unsigned subscriber = list_subscriber(reading);
    if (has_meter)
        list_meter(reading, subscriber);
    else if (sheet->cells[ROSTER_LAST_READING].text != NULL)
        sheet_refuse_cell(sheet, ROSTER_SERIAL, FIELD_MISSING, NULL);
}

/* A balance beside a debit and a credit is their net. Beside a credit alone it may or may not be.
 */
static void settle_columns(struct sheet *sheet)
{
    if (sheet_has(sheet, ROSTER_OPENING_BALANCE)) {
        if (sheet_has(sheet, ROSTER_CREDIT) && !sheet_has(sheet, ROSTER_DEBIT))
            sheet_refuse(sheet, sheet->heading.row, ROSTER_OPENING_BALANCE, NULL,
                         SHEET_COLUMN_UNCLEAR, "debit");
        sheet_ignore(sheet, ROSTER_DEBIT);
        sheet_ignore(sheet, ROSTER_CREDIT);
    }
    if (sheet_has(sheet, ROSTER_SERIAL))
        sheet_require(sheet, ROSTER_LAST_READING);
    else if (sheet_has(sheet, ROSTER_LAST_READING))
        sheet_require(sheet, ROSTER_SERIAL);
    else
        sheet_require(sheet, ROSTER_ACCOUNT_NUMBER);
}

struct roster roster_read(struct sheet *sheet)
{
    g_autoptr(GHashTable) accounts = g_hash_table_new(id_hash, id_matches);
    g_autoptr(GHashTable) serials = g_hash_table_new(id_hash, id_matches);
    g_autoptr(Arena) keys = arena_new(4096);
    settle_columns(sheet);
    struct roster roster = {g_array_new(FALSE, FALSE, sizeof(struct listed_subscriber)),
                            g_array_new(FALSE, FALSE, sizeof(struct listed_meter)),
                            sheet_has(sheet, ROSTER_OPENING_BALANCE) ||
                                sheet_has(sheet, ROSTER_DEBIT) || sheet_has(sheet, ROSTER_CREDIT),
                            arena_new(4096)};
    struct reading reading = {sheet, roster, accounts, serials, keys};
    while (sheet_next(sheet))
        read_row(&reading);

    for (unsigned i = 0; i < roster.subscribers->len; i++) {
        const struct listed_subscriber *subscriber =
            &g_array_index(roster.subscribers, struct listed_subscriber, i);
        if (subscriber->name == NULL)
            sheet_refuse(sheet, subscriber->row, ROSTER_NAME, NULL, FIELD_MISSING, NULL);
    }
    return roster;
}

void roster_clear(struct roster *roster)
{
    g_array_unref(roster->subscribers);
    g_array_unref(roster->meters);
    arena_unref(roster->arena);
}

json_t *roster_totals(const struct roster *roster, int currency_digits)
{
    __int128 debt = 0, credit = 0;
    for (unsigned i = 0; i < roster->subscribers->len; i++) {
        int64_t balance =
            g_array_index(roster->subscribers, struct listed_subscriber, i).opening_balance;
        *(balance > 0 ? &debt : &credit) += ABS(balance);
    }
    return json_pack("{si si so so so}", "subscribers", roster->subscribers->len, "meters",
                     roster->meters->len, "debt", sheet_total(debt, currency_digits), "credit",
                     sheet_total(credit, currency_digits), "balance",
                     sheet_total(debt - credit, currency_digits));
}
