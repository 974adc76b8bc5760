#include "sheets/sheet.h"

#include "base/text.h"
#include "core/decimal.h"
#include "sheets/writing.h"

#define TOTAL_WORDS \
    "total totals grandtotal subtotal sum الاجمالي اجمالي المجموع مجموع الاجماليالعام"

/* In the order of `enum way`. */
static const struct labels marks = {.names = (const char *const[]){NULL, "point", "comma", NULL}};
static const struct labels orders = {.names = (const char *const[]){NULL, "dmy", "mdy", NULL}};

static bool read_way(const struct reader *reader, const struct labels *ways, const char *name,
                     const char *text, enum way *way)
{
    struct value value;
    *way = label_value(ways, text);
    return value_from_text(reader, &(struct term){name, TERM_CHOICE, .choices = ways}, name, text,
                           strlen(text), &value);
}

bool sheet_option(const struct reader *reader, const struct layout *layout, const char *name,
                  const char *text, struct sheet_options *options)
{
    if (g_str_equal(name, "decimal_mark"))
        return read_way(reader, &marks, name, text, &options->decimal_mark);
    if (g_str_equal(name, "date_order"))
        return read_way(reader, &orders, name, text, &options->date_order);
    const char **option = g_str_equal(name, "encoding") ? &options->encoding : NULL;
    for (size_t i = 0; i < layout->count; i++) {
        const char *column = layout->columns[i].name;
        if (g_str_has_prefix(name, column) && g_str_equal(name + strlen(column), "_column"))
            option = &options->named[i];
    }
    if (option == NULL)
        return complain(reader->complaint, FIELD_UNKNOWN, name, NULL);
    struct value value;
    bool valid = value_from_text(reader, term_named("name"), name, text, strlen(text), &value);
    *option = value.text;
    return valid;
}

bool sheet_has(const struct sheet *sheet, size_t column)
{
    return column != NO_COLUMN && sheet->heading.places[column] >= 0;
}

static const char *header_of(const struct sheet *sheet, size_t column)
{
    if (sheet_has(sheet, column))
        return sheet->heading.headers->pdata[sheet->heading.places[column]];
    return column == NO_COLUMN ? NULL : sheet->layout->columns[column].name;
}

/* As the file has it. */
static const char *field_of(const struct sheet *sheet, size_t column)
{
    return sheet_has(sheet, column)
               ? records_field(sheet->records, (size_t)sheet->heading.places[column])
               : "";
}

static const struct term *term_of(const struct sheet *sheet, size_t column)
{
    return term_named(sheet->layout->columns[column].term);
}

static bool is_numeric(const struct term *term)
{
    return term->type == TERM_MONEY || term->type == TERM_DECIMAL || term->type == TERM_COUNT;
}

bool sheet_refuse(struct sheet *sheet, int row, size_t column, const char *value,
                  enum problem problem, const char *limit)
{
    struct complaint complaint;
    complain(&complaint, problem, header_of(sheet, column), limit);
    sheet_errors_add(&sheet->errors, row, header_of(sheet, column), value, &complaint);
    return false;
}

bool sheet_refuse_cell(struct sheet *sheet, size_t column, enum problem problem, const char *limit)
{
    return sheet_refuse(sheet, sheet->row, column, text_or_null(field_of(sheet, column)), problem,
                        limit);
}

static bool advance(struct sheet *sheet)
{
    g_clear_pointer(&sheet->scratch, arena_unref);
    sheet->scratch = arena_new(1024);
    while (records_next(sheet->records))
        if (sheet->records->overlong || (sheet->records->row > sheet->heading.row &&
                                         (sheet->records->filled > 0 || sheet->records->runaway)))
            return true;
    return false;
}

static struct spellings spell(struct sheet *sheet, const struct term *term, const char *text)
{
    return is_numeric(term) ? spell_number(sheet->scratch, text)
                            : spell_date(sheet->scratch, text, sheet->conventions.zone);
}

/* A cell that can be read in only one way shows how the others are meant. */
static void infer_ways(struct sheet *sheet)
{
    for (int rows = 0; rows < sheet->layout->most_rows && advance(sheet); rows++)
        for (size_t column = 0; column < sheet->layout->count; column++) {
            const struct term *term = term_of(sheet, column);
            if (*field_of(sheet, column) == '\0' || !(is_numeric(term) || term->type == TERM_TIME))
                continue;
            struct spellings ways =
                spell(sheet, term, spell_text(sheet->scratch, field_of(sheet, column)));
            if ((ways.first == NULL) != (ways.second == NULL))
                *(is_numeric(term) ? &sheet->decimal_mark : &sheet->date_order) |=
                    ways.first != NULL ? FIRST_WAY : SECOND_WAY;
        }
}

static bool decode(struct sheet *sheet, const char **text, size_t *size)
{
    const char *encoding = sheet->options.encoding;
    if (encoding != NULL) {
        *text = sheet->converted =
            g_convert(*text, (gssize)*size, "UTF-8", encoding, NULL, size, NULL);
    }
    if (*text == NULL || !g_utf8_validate_len(*text, *size, NULL))
        return sheet_refuse(sheet, 0, NO_COLUMN, NULL,
                            encoding != NULL ? SHEET_ENCODING_WRONG : SHEET_NOT_UTF8, encoding);
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (*size >= mark && memcmp(*text, BYTE_ORDER_MARK, mark) == 0) {
        *text += mark;
        *size -= mark;
    }
    return true;
}

struct sheet *sheet_open(const char *bytes, size_t size, const struct layout *layout,
                         const struct sheet_options *options, struct conventions conventions)
{
    struct sheet *sheet = g_new(struct sheet, 1);
    *sheet = (struct sheet){.layout = layout, .conventions = conventions, .options = *options};
    memset(sheet->heading.places, -1, sizeof sheet->heading.places);
    const char *text = size == 0 ? "" : bytes;
    if (decode(sheet, &text, &size))
        sheet->heading = heading_find(text, size, layout, options->named, &sheet->errors);
    if (sheet->errors.count > 0)
        return sheet;
    sheet->records = records_new(text, size, sheet->heading.separator);
    infer_ways(sheet);
    records_free(sheet->records);
    sheet->records = records_new(text, size, sheet->heading.separator);
    return sheet;
}

static void stop_reading(struct sheet *sheet)
{
    g_clear_pointer(&sheet->records, records_free);
    g_clear_pointer(&sheet->scratch, arena_unref);
    g_clear_pointer(&sheet->converted, g_free);
}

void sheet_free(struct sheet *sheet)
{
    stop_reading(sheet);
    g_clear_pointer(&sheet->heading.headers, g_ptr_array_unref);
    sheet_errors_clear(&sheet->errors);
    g_free(sheet);
}

void sheet_require(struct sheet *sheet, size_t column)
{
    if (sheet->records == NULL || sheet_has(sheet, column))
        return;
    struct complaint complaint = column_missing(&sheet->layout->columns[column], NULL);
    sheet_errors_add(&sheet->errors, sheet->heading.row, NULL, NULL, &complaint);
    stop_reading(sheet);
}

void sheet_ignore(struct sheet *sheet, size_t column)
{
    sheet->heading.places[column] = -1;
}

/* How to read 1,500 or 1.500 when the user has not said. The other cells may show that the mark
 * separates thousands, but never that it is decimal: one slip such as 1,50 must not turn every
 * 15,000 into 15. With commas between the fields, 1.500 is read as the API reads it. */
static enum way likely_mark(const struct sheet *sheet, const struct term *term,
                            struct spellings ways)
{
    enum way as_decimals = strchr(ways.first, '.') != NULL ? FIRST_WAY : SECOND_WAY;
    bool as_in_the_api = as_decimals == FIRST_WAY && sheet->heading.separator == ',' &&
                         term_scale(term, sheet->conventions.currency_digits) >= 3;
    if (as_in_the_api && (sheet->decimal_mark & SECOND_WAY) == 0)
        return FIRST_WAY;
    return sheet->decimal_mark == as_decimals ? EITHER_WAY : sheet->decimal_mark;
}

/* Rewrites a number or a date as the API would write it. */
static enum problem respell(struct sheet *sheet, const struct term *term, const char **text)
{
    bool numeric = is_numeric(term);
    struct spellings ways = spell(sheet, term, *text);
    enum way way = numeric ? sheet->options.decimal_mark : sheet->options.date_order;
    if (way == 0 && (ways.first == NULL || ways.second == NULL))
        way = ways.first != NULL ? FIRST_WAY : SECOND_WAY;
    else if (way == 0 && g_str_equal(ways.first, ways.second))
        way = FIRST_WAY;
    else if (way == 0)
        way = numeric ? likely_mark(sheet, term, ways) : sheet->date_order;

    if (way != FIRST_WAY && way != SECOND_WAY)
        return numeric ? SHEET_NUMBER_AMBIGUOUS : SHEET_DATE_AMBIGUOUS;
    *text = way == FIRST_WAY ? ways.first : ways.second;
    return *text != NULL ? PROBLEM_NONE : numeric ? FIELD_NOT_A_NUMBER : SHEET_NOT_A_DATE;
}

static const char *flag_text(const char *text)
{
    g_autofree char *bare = bare_word(text);
    return word_among(bare, "true yes y 1 نعم")  ? "true"
           : word_among(bare, "false no n 0 لا") ? "false"
                                                 : text;
}

static bool read_cell(struct sheet *sheet, size_t column, const char *text)
{
    const struct term *term = term_of(sheet, column);
    enum problem problem = PROBLEM_NONE;
    if (term->type != TERM_TEXT && is_shortened_number(text))
        problem = SHEET_NUMBER_MANGLED;
    else if (is_numeric(term) || term->type == TERM_TIME)
        problem = respell(sheet, term, &text);
    else if (term->type == TERM_FLAG)
        text = flag_text(text);

    struct complaint complaint = {.problem = problem};
    struct reader reader = {sheet->scratch, sheet->conventions, &complaint};
    struct value *cell = &sheet->cells[column];
    if (problem != PROBLEM_NONE || !value_from_text(&reader, term, "", text, strlen(text), cell))
        return sheet_refuse_cell(sheet, column, complaint.problem, complaint.limit);
    if (*cell->text == '\0') /* it held only direction marks */
        cell->text = NULL;
    return true;
}

/* Not a header that a page break repeats, nor a row of totals, nor one with only notes. */
static bool holds_data(const struct sheet *sheet, const char *const *texts)
{
    bool repeats_heading = true;
    size_t numbers = 0, words = 0;
    const char *label = records_field(sheet->records, 0);
    for (size_t column = 0; column < sheet->layout->count; column++) {
        if (!sheet_has(sheet, column))
            continue;
        repeats_heading &= g_str_equal(field_of(sheet, column), header_of(sheet, column));
        if (*texts[column] == '\0')
            continue;
        if (is_numeric(term_of(sheet, column)))
            numbers++;
        else if (words++ == 0)
            label = texts[column];
    }
    if (repeats_heading || numbers + words == 0)
        return false;
    g_autofree char *bare = words > 1 ? NULL : bare_word(label);
    return bare == NULL || word_among(bare, TOTAL_WORDS) == 0;
}

static bool read_row(struct sheet *sheet)
{
    const struct records *records = sheet->records;
    const char *texts[MOST_COLUMNS] = {0};
    sheet->row = records->row;
    if (records->runaway)
        return sheet_refuse(sheet, sheet->row, NO_COLUMN, NULL, SHEET_QUOTE_UNCLOSED, NULL);
    if (records->overlong)
        return sheet_refuse(sheet, sheet->row, NO_COLUMN, NULL, SHEET_ROW_TOO_LONG,
                            G_STRINGIFY(LONGEST_RECORD));
    for (size_t column = 0; column < sheet->layout->count; column++)
        texts[column] = spell_text(sheet->scratch, field_of(sheet, column));
    if (!holds_data(sheet, texts))
        return false;
    sheet->rows++;
    if (records->filled > sheet->heading.width)
        return sheet_refuse(sheet, sheet->row, NO_COLUMN,
                            records_field(records, records->filled - 1), SHEET_ROW_TOO_WIDE, NULL);

    bool sound = true;
    memset(sheet->cells, 0, sizeof sheet->cells);
    for (size_t column = 0; column < sheet->layout->count; column++)
        if (text_or_null(texts[column]) != NULL)
            sound &= read_cell(sheet, column, texts[column]);
    return sound;
}

bool sheet_next(struct sheet *sheet)
{
    int most = sheet->layout->most_rows;
    while (sheet->records != NULL && sheet->rows <= most && advance(sheet))
        if (read_row(sheet))
            return true;
    if (sheet->records != NULL && sheet->rows > most)
        sheet_refuse(sheet, 0, NO_COLUMN, NULL, SHEET_TOO_MANY_ROWS, decimal_fixed(most, 0).text);
    stop_reading(sheet);
    return false;
}

json_t *sheet_report(const struct sheet *sheet, enum language language)
{
    const GPtrArray *headers = sheet->heading.headers;
    json_t *read = json_object();
    json_t *ignored = json_array();
    for (size_t column = 0; column < sheet->layout->count; column++)
        if (sheet_has(sheet, column))
            json_object_set_new(read, sheet->layout->columns[column].name,
                                json_string(header_of(sheet, column)));
    for (size_t place = 0; headers != NULL && place < headers->len; place++)
        if (!heading_uses(&sheet->heading, sheet->layout, place) &&
            text_or_null(headers->pdata[place]) != NULL)
            json_array_append_new(ignored, json_string(headers->pdata[place]));
    json_t *report =
        json_pack("{si so so}", "rows", sheet->rows, "columns", read, "ignored_columns", ignored);
    sheet_errors_report(&sheet->errors, language, report);
    return report;
}

json_t *sheet_total(__int128 total, int scale)
{
    int64_t unit = power_of_ten(scale);
    __int128 size = total < 0 ? -total : total;
    struct decimal_text fraction = decimal_fixed((int64_t)(size % unit), scale);
    return json_sprintf("%s%s%s", total < 0 ? "-" : "",
                        decimal_fixed((int64_t)(size / unit), 0).text, fraction.text + strlen("0"));
}
