#include "sheets/readings.h"

#include "base/text.h"
#include "sheets/headers.h"

static const struct column columns[] = {
    [READINGS_SERIAL] = {"serial", "serial", NEED_OPTIONAL, SERIAL_HEADERS},
    [READINGS_ACCOUNT_NUMBER] = {"account_number", "account_number", NEED_OPTIONAL,
                                 ACCOUNT_HEADERS},
    [READINGS_READING] = {"reading", "reading", NEED_REQUIRED,
                          "currentreading newreading reading meterreading القراءهالحاليه "
                          "القراءهالجديده القراءه قراءهالعداد"},
    [READINGS_PREVIOUS_READING] = {"previous_reading", "previous_reading", NEED_OPTIONAL,
                                   "previousreading lastreading القراءهالسابقه اخرقراءه"},
    [READINGS_DATE] = {"date", "read_at", NEED_OPTIONAL,
                       "readat readingdate dateread date تاريخالقراءه التاريخ تاريخ"},
    [READINGS_ROLLOVER] = {"rollover", "rollover", NEED_OPTIONAL, "rollover دوران دورانالعداد"},
};

const struct layout readings_layout = {columns, G_N_ELEMENTS(columns), 100000};

static struct id digest_of_cell(const struct value *cell)
{
    return cell->text == NULL ? NO_ID : text_digest(NULL, cell->text);
}

static int64_t number_or(const struct value *cell, int64_t otherwise)
{
    return cell->text == NULL ? otherwise : cell->number;
}

static bool is_sound(struct sheet *sheet, const struct listed_reading *reading, int64_t now)
{
    if (reading->meter == NULL)
        return sheet_refuse_cell(sheet, READINGS_SERIAL, SHEET_ROW_UNIDENTIFIED, NULL);
    if (reading->read_at == 0)
        return sheet_refuse_cell(sheet, READINGS_DATE, FIELD_MISSING, NULL);
    return reading->read_at <= now ||
           sheet_refuse_cell(sheet, READINGS_DATE, SHEET_DATE_IN_FUTURE, NULL);
}

/* The date has no default, since only it tells a repeated file from next month's identical
 * readings. */
GArray *readings_read(struct sheet *sheet, int64_t date, int64_t now, struct arena *arena)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(struct listed_reading));
    const struct value *cells = sheet->cells;
    if (!sheet_has(sheet, READINGS_ACCOUNT_NUMBER))
        sheet_require(sheet, READINGS_SERIAL);
    if (sheet->errors.count == 0 && date == 0 && !sheet_has(sheet, READINGS_DATE))
        sheet_refuse(sheet, 0, NO_COLUMN, NULL, SHEET_DATE_MISSING, "date");
    bool readable = sheet->errors.count == 0;
    while (readable && sheet_next(sheet)) {
        size_t naming =
            cells[READINGS_SERIAL].text != NULL ? READINGS_SERIAL : READINGS_ACCOUNT_NUMBER;
        struct listed_reading reading = {digest_of_cell(&cells[READINGS_SERIAL]),
                                         digest_of_cell(&cells[READINGS_ACCOUNT_NUMBER]),
                                         arena_text(arena, cells[naming].text),
                                         cells[READINGS_READING].number,
                                         number_or(&cells[READINGS_PREVIOUS_READING], -1),
                                         number_or(&cells[READINGS_DATE], date),
                                         sheet->row,
                                         cells[READINGS_ROLLOVER].number != 0};
        if (cells[READINGS_READING].text != NULL && is_sound(sheet, &reading, now))
            g_array_append_val(readings, reading);
    }
    return readings;
}
