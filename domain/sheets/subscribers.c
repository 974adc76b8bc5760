#include "sheets/subscribers.h"

#include "base/text.h"
#include "core/consumption.h"
#include "sheets/headers.h"

static const struct column columns[] = {
    [SUBSCRIBERS_ACCOUNT_NUMBER] = {"account_number", "account_number", NEED_NOTICE,
                                    ACCOUNT_HEADERS},
    [SUBSCRIBERS_NAME] =
        {"name", "name", NEED_REQUIRED,
         "subscribername customername fullname name subscriber customer اسمالمشترك "
         "اسمالعميل الاسمالكامل الاسم اسم المشترك العميل"},
    [SUBSCRIBERS_PHONE] =
        {"phone", "phone", NEED_OPTIONAL,
         "mobile mobilenumber mobileno phone phonenumber phoneno telephone tel "
         "رقمالجوال الجوال جوال رقمالهاتف الهاتف هاتف رقمالتلفون التلفون الموبايل"},
    [SUBSCRIBERS_SERIAL] = {"serial", "serial", NEED_OPTIONAL, SERIAL_HEADERS},
    [SUBSCRIBERS_LAST_READING] =
        {"last_reading", "initial_reading", NEED_OPTIONAL,
         "lastreading currentreading initialreading meterreading reading "
         "previousreading اخرقراءه القراءهالاخيره القراءهالحاليه قراءهالعداد "
         "القراءه القراءهالسابقه"},
    [SUBSCRIBERS_OPENING_BALANCE] = {"opening_balance", "opening_balance", NEED_NOTICE,
                                     "openingbalance balance previousbalance الرصيدالافتتاحي "
                                     "رصيدافتتاحي الرصيد رصيد الرصيدالسابق"},
    [SUBSCRIBERS_DEBIT] = {"debit", "opening_balance", NEED_NOTICE,
                           "debitbalance arrears debt debit amountdue رصيدمدين الرصيدالمدين "
                           "المتاخرات متاخرات المديونيه مدين"},
    [SUBSCRIBERS_CREDIT] = {"credit", "remaining", NEED_NOTICE,
                            "creditbalance credit رصيدداين الرصيدالداين داين"},
    [SUBSCRIBERS_DIGITS] = {"digits", "digits", NEED_OPTIONAL,
                            "digits meterdigits عددالخانات الخانات"},
    [SUBSCRIBERS_MULTIPLIER] = {"multiplier", "multiplier", NEED_NOTICE,
                                "metermultiplier multiplier معاملالضرب المعامل"},
};

const struct layout subscribers_layout = {columns, G_N_ELEMENTS(columns), 100000};

struct reading {
    struct sheet *sheet;
    struct subscriber_list list;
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
        *kept = arena_text(reading->list.arena, text);
    else if (text != NULL && !same_words(*kept, text))
        disagree(reading, column, first_row);
}

/* An account's rows may each repeat its details or leave them blank, in any order. */
static void merge(struct reading *reading, struct listed_subscriber *subscriber)
{
    const struct value *cells = reading->sheet->cells;
    merge_text(reading, SUBSCRIBERS_ACCOUNT_NUMBER, &subscriber->account_number, subscriber->row);
    merge_text(reading, SUBSCRIBERS_NAME, &subscriber->name, subscriber->row);
    merge_text(reading, SUBSCRIBERS_PHONE, &subscriber->phone, subscriber->row);
    int64_t balance = cells[SUBSCRIBERS_OPENING_BALANCE].number + cells[SUBSCRIBERS_DEBIT].number -
                      cells[SUBSCRIBERS_CREDIT].number;
    if (subscriber->opening_balance == 0)
        subscriber->opening_balance = balance;
    else if (balance != 0 && balance != subscriber->opening_balance)
        disagree(reading, SUBSCRIBERS_OPENING_BALANCE, subscriber->row);
}

/* Gives its place. Only an account number can join two rows. */
static unsigned list_subscriber(struct reading *reading)
{
    const struct value *cells = reading->sheet->cells;
    GArray *subscribers = reading->list.subscribers;
    bool numbered = cells[SUBSCRIBERS_ACCOUNT_NUMBER].text != NULL;
    struct id digest =
        text_digest(NULL, cells[numbered ? SUBSCRIBERS_ACCOUNT_NUMBER : SUBSCRIBERS_SERIAL].text);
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
    struct listed_meter meter = {text_digest(NULL, cells[SUBSCRIBERS_SERIAL].text),
                                 arena_text(reading->list.arena, cells[SUBSCRIBERS_SERIAL].text),
                                 cells[SUBSCRIBERS_LAST_READING].number,
                                 cells[SUBSCRIBERS_DIGITS].number,
                                 cells[SUBSCRIBERS_MULTIPLIER].number,
                                 subscriber,
                                 sheet->row};
    unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reading->serials, &meter.digest));
    if (earlier != 0) {
        sheet_refuse_cell(sheet, SUBSCRIBERS_SERIAL, SHEET_METER_REPEATED,
                          decimal_fixed(earlier, 0).text);
        return;
    }
    remember(reading, reading->serials, meter.digest, (unsigned)sheet->row);
    if (cells[SUBSCRIBERS_LAST_READING].text == NULL)
        sheet_refuse_cell(sheet, SUBSCRIBERS_LAST_READING, SHEET_READING_BLANK, NULL);
    else if (meter.digits != 0 && meter.reading >= dial_full_turn(meter.digits))
        sheet_refuse_cell(sheet, SUBSCRIBERS_LAST_READING, READING_EXCEEDS_DIGITS, NULL);
    else
        g_array_append_val(reading->list.meters, meter);
}

static void read_row(struct reading *reading)
{
    struct sheet *sheet = reading->sheet;
    bool has_meter = sheet->cells[SUBSCRIBERS_SERIAL].text != NULL;
    if (!has_meter && sheet->cells[SUBSCRIBERS_ACCOUNT_NUMBER].text == NULL) {
        sheet_refuse_cell(sheet, SUBSCRIBERS_ACCOUNT_NUMBER, SHEET_ROW_UNIDENTIFIED, NULL);
        return;
    }
    unsigned subscriber = list_subscriber(reading);
    if (has_meter)
        list_meter(reading, subscriber);
    else if (sheet->cells[SUBSCRIBERS_LAST_READING].text != NULL)
        sheet_refuse_cell(sheet, SUBSCRIBERS_SERIAL, FIELD_MISSING, NULL);
}

/* Beside debit and credit columns, a balance column is their net. Beside a credit column alone it
 * is ambiguous. */
static void choose_balance_columns(struct sheet *sheet)
{
    if (sheet_has(sheet, SUBSCRIBERS_OPENING_BALANCE)) {
        if (sheet_has(sheet, SUBSCRIBERS_CREDIT) && !sheet_has(sheet, SUBSCRIBERS_DEBIT))
            sheet_refuse(sheet, sheet->heading.row, SUBSCRIBERS_OPENING_BALANCE, NULL,
                         SHEET_COLUMN_UNCLEAR, "debit");
        sheet_ignore(sheet, SUBSCRIBERS_DEBIT);
        sheet_ignore(sheet, SUBSCRIBERS_CREDIT);
    }
    if (sheet_has(sheet, SUBSCRIBERS_SERIAL))
        sheet_require(sheet, SUBSCRIBERS_LAST_READING);
    else if (sheet_has(sheet, SUBSCRIBERS_LAST_READING))
        sheet_require(sheet, SUBSCRIBERS_SERIAL);
    else
        sheet_require(sheet, SUBSCRIBERS_ACCOUNT_NUMBER);
}

struct subscriber_list subscriber_list_read(struct sheet *sheet)
{
    g_autoptr(GHashTable) accounts = g_hash_table_new(id_hash, id_matches);
    g_autoptr(GHashTable) serials = g_hash_table_new(id_hash, id_matches);
    g_autoptr(Arena) keys = arena_new(4096);
    choose_balance_columns(sheet);
    struct subscriber_list list = {g_array_new(FALSE, FALSE, sizeof(struct listed_subscriber)),
                                   g_array_new(FALSE, FALSE, sizeof(struct listed_meter)),
                                   sheet_has(sheet, SUBSCRIBERS_OPENING_BALANCE) ||
                                       sheet_has(sheet, SUBSCRIBERS_DEBIT) ||
                                       sheet_has(sheet, SUBSCRIBERS_CREDIT),
                                   arena_new(4096)};
    struct reading reading = {sheet, list, accounts, serials, keys};
    while (sheet_next(sheet))
        read_row(&reading);

    for (unsigned i = 0; i < list.subscribers->len; i++) {
        const struct listed_subscriber *subscriber =
            &g_array_index(list.subscribers, struct listed_subscriber, i);
        if (subscriber->name == NULL)
            sheet_refuse(sheet, subscriber->row, SUBSCRIBERS_NAME, NULL, FIELD_MISSING, NULL);
    }
    return list;
}

void subscriber_list_clear(struct subscriber_list *list)
{
    g_array_unref(list->subscribers);
    g_array_unref(list->meters);
    arena_unref(list->arena);
}

json_t *subscriber_list_totals(const struct subscriber_list *list, int currency_digits)
{
    __int128 debt = 0, credit = 0;
    for (unsigned i = 0; i < list->subscribers->len; i++) {
        int64_t balance =
            g_array_index(list->subscribers, struct listed_subscriber, i).opening_balance;
        *(balance > 0 ? &debt : &credit) += ABS(balance);
    }
    return json_pack("{si si so so so}", "subscribers", list->subscribers->len, "meters",
                     list->meters->len, "debt", sheet_total(debt, currency_digits), "credit",
                     sheet_total(credit, currency_digits), "balance",
                     sheet_total(debt - credit, currency_digits));
}
