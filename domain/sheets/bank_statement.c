#include "sheets/bank_statement.h"

#include "base/times.h"
#include "core/decimal.h"

enum bank_statement_column {
    REFERENCE,
    AMOUNT,
    DEBIT,
    FEE,
    TYPE,
    STATUS,
    DATE,
};

static const struct column columns[] = {
    [REFERENCE] = {"reference", "provider_reference", NEED_REQUIRED,
                   "providerreference paymentintentid financialtransactionid reference "
                   "referencenumber referenceno ref refno transactionreference transactionid "
                   "transactionno id رقمالمرجع المرجع مرجع الرقمالمرجعي رقمالعمليه رقمالحواله"},
    [AMOUNT] = {"amount", "balance", NEED_REQUIRED,
                "credit credits creditamount moneyin paidin deposit deposits amount gross داين "
                "ايداع المبلغ مبلغ"},
    [DEBIT] = {"debit", "balance", NEED_OPTIONAL,
               "debit debits debitamount moneyout paidout withdrawal withdrawals مدين سحب"},
    [FEE] = {"fee", "balance", NEED_OPTIONAL, "fee fees commission الرسوم رسوم العموله عموله"},
    [TYPE] = {"type", "name", NEED_NOTICE,
              "drcr crdr debitcredit creditdebit direction type transactiontype reportingcategory "
              "نوعالعمليه النوع"},
    [STATUS] = {"status", "name", NEED_NOTICE,
                "status paymentstatus transactionstatus result outcome الحاله حالهالعمليه النتيجه"},
    [DATE] = {"date", "received_at", NEED_OPTIONAL,
              "date transactiondate bookingdate created createddate datetime valuedate التاريخ "
              "تاريخالعمليه تاريخ"},
};

const struct layout bank_statement_layout = {columns, G_N_ELEMENTS(columns), 100000};

#define DEBIT_TYPES "debit dr d withdrawal refund reversal payout مدين سحب خصم استرداد"
#define FEE_TYPES "fee fees stripefee bankfee commission رسوم عموله"
#define GOOD_STATUSES                                                                          \
    "succeeded successful success completed complete paid posted booked settled available ok " \
    "refunded ناجح ناجحه مكتمل مكتمله تمت"
#define BAD_STATUSES                                                                              \
    "failed rejected declined canceled cancelled expired pending incomplete فاشل فاشله " \
    "مرفوض مرفوضه ملغي ملغاه معلق معلقه"

struct tally {
    int count;
    __int128 amount;
};

struct reading {
    struct sheet *sheet;
    json_t *lines;
    struct tally debits, fees, unsuccessful;
    int64_t first_day, last_day;
};

static void count(struct tally *tally, int64_t amount)
{
    tally->count += amount != 0;
    tally->amount += ABS(amount);
}

static bool says(const struct value *cell, const char *words)
{
    g_autofree char *bare = cell->text == NULL ? NULL : bare_word(cell->text);
    return bare != NULL && word_among(bare, words) != 0;
}

/* Credits without a reference get one each, or they would pass for repeats of one another. */
static void add_credit(struct reading *reading)
{
    struct sheet *sheet = reading->sheet;
    const char *reference = sheet->cells[REFERENCE].text;
    int64_t most = term_named("lines")->limit;
    if (json_array_size(reading->lines) == (size_t)most)
        sheet_refuse(sheet, sheet->row, NO_COLUMN, NULL, SHEET_TOO_MANY_ROWS,
                     decimal_fixed(most, 0).text);
    json_array_append_new(
        reading->lines,
        json_pack("{si so ss}", "row", sheet->row, "provider_reference",
                  reference != NULL ? json_string(reference) : json_sprintf("(row %d)", sheet->row),
                  "amount", sheet->cells[AMOUNT].text));
}

/* A line can settle an unknown payment, so a status that we do not know is never taken as good. */
static void read_row(struct reading *reading)
{
    const struct value *cells = reading->sheet->cells;
    int64_t amount = cells[AMOUNT].number;
    if (cells[DATE].text != NULL) {
        reading->first_day = MIN(reading->first_day, cells[DATE].number);
        reading->last_day = MAX(reading->last_day, cells[DATE].number);
    }
    if (says(&cells[STATUS], BAD_STATUSES)) {
        count(&reading->unsuccessful, amount != 0 ? amount : cells[DEBIT].number);
        return;
    }
    if (cells[REFERENCE].text != NULL && cells[AMOUNT].text == NULL && cells[DEBIT].text == NULL &&
        cells[FEE].text == NULL) {
        sheet_refuse_cell(reading->sheet, AMOUNT, FIELD_MISSING, NULL);
        return;
    }
    bool is_fee = says(&cells[TYPE], FEE_TYPES);
    count(&reading->fees, cells[FEE].number);
    count(is_fee ? &reading->fees : &reading->debits, cells[DEBIT].number);
    if (is_fee || amount < 0 || says(&cells[TYPE], DEBIT_TYPES))
        count(is_fee ? &reading->fees : &reading->debits, cells[DEBIT].number != 0 ? 0 : amount);
    else if (cells[STATUS].text != NULL && !says(&cells[STATUS], GOOD_STATUSES))
        sheet_refuse_cell(reading->sheet, STATUS, FIELD_NOT_A_CHOICE,
                          "successful, failed, pending");
    else if (amount > 0 && cells[DEBIT].number == 0)
        add_credit(reading);
}

/* Adding a day and a half to a midnight lands in the next day, even across a clock change. */
static void date_body(const struct reading *reading, json_t *body)
{
    struct day after =
        day_of(reading->last_day + SECOND * 3600 * 36, reading->sheet->conventions.zone);
    g_autoptr(json_t) dates = json_pack("{ss ss}", "from", time_text(reading->first_day).text,
                                        "until", day_text(after).text);
    json_object_update_missing(body, dates);
}

static json_t *tally_json(const struct reading *reading, struct tally tally)
{
    return json_pack("{si so}", "count", tally.count, "amount",
                     sheet_total(tally.amount, reading->sheet->conventions.currency_digits));
}

json_t *bank_statement_read(struct sheet *sheet, json_t *body)
{
    g_autoptr(json_t) lines = json_array();
    struct reading reading = {sheet, lines, .first_day = INT64_MAX, .last_day = INT64_MIN};
    bool dated = json_object_get(body, "from") != NULL && json_object_get(body, "until") != NULL;
    if (dated)
        sheet_ignore(sheet, DATE);
    while (sheet_next(sheet))
        read_row(&reading);
    json_object_set(body, "lines", lines);
    if (reading.first_day != INT64_MAX)
        date_body(&reading, body);
    else if (!dated && sheet->errors.count == 0)
        sheet_refuse(sheet, 0, NO_COLUMN, NULL, SHEET_DATE_MISSING, "from, until");
    return json_pack("{si s{so so so}}", "credits", (int)json_array_size(lines), "left_out",
                     "debits", tally_json(&reading, reading.debits), "fees",
                     tally_json(&reading, reading.fees), "unsuccessful",
                     tally_json(&reading, reading.unsuccessful));
}
