/* Options on the first line, as "name=value&name=value"; then a file, read as a sheet of
 * subscribers, of readings and of a statement, and written back as cells. */
#include "commands.h"

#include "api/request.h"
#include "sheets/bank_statement.h"
#include "sheets/readings.h"
#include "sheets/subscribers.h"
#include "sheets/writing.h"

static struct sheet *open_as(struct input *input, const char *query, const struct layout *layout)
{
    struct sheet_options options = {0};
    g_auto(GStrv) pairs = g_strsplit(query, "&", 8);
    for (char **pair = pairs; *pair != NULL; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        struct sheet_options tried = options;
        if (g_strv_length(parts) == 2 &&
            sheet_option(&input->reader, layout, parts[0], parts[1], &tried))
            options = tried;
    }
    return sheet_open(input->bytes, input->size, layout, &options, input->reader.conventions);
}

static void check_report(const struct sheet *sheet)
{
    g_autoptr(json_t) report = sheet_report(sheet, LANGUAGE_ARABIC);
    HOLDS(json_is_integer(json_object_get(report, "rows")));
    HOLDS(json_array_size(json_object_get(report, "errors")) == MIN(sheet->errors.count, 1000));
}

static bool is_within(const char *name, int currency_digits, int64_t number)
{
    return number_problem(term_named(name), currency_digits, number) == PROBLEM_NONE;
}

static void check_subscribers(struct sheet *sheet)
{
    int digits = sheet->conventions.currency_digits;
    struct subscriber_list list = subscriber_list_read(sheet);
    for (unsigned i = 0; sheet->errors.count == 0 && i < list.subscribers->len; i++) {
        const struct listed_subscriber *subscriber =
            &g_array_index(list.subscribers, struct listed_subscriber, i);
        HOLDS(id_is_set(subscriber->digest) && subscriber->name != NULL);
        HOLDS(is_within("opening_balance", digits, subscriber->opening_balance));
    }
    for (unsigned i = 0; sheet->errors.count == 0 && i < list.meters->len; i++) {
        const struct listed_meter *meter = &g_array_index(list.meters, struct listed_meter, i);
        HOLDS(meter->subscriber < list.subscribers->len && meter->serial != NULL);
        HOLDS(is_within("reading", digits, meter->reading));
    }
    g_autoptr(json_t) totals = subscriber_list_totals(&list, digits);
    HOLDS(totals != NULL);
    subscriber_list_clear(&list);
    check_report(sheet);
}

static void check_readings(struct sheet *sheet, struct arena *arena)
{
    g_autoptr(GArray) readings = readings_read(sheet, FUZZ_NOW, FUZZ_NOW, arena);
    for (unsigned i = 0; i < readings->len; i++) {
        const struct listed_reading *reading = &g_array_index(readings, struct listed_reading, i);
        HOLDS(id_is_set(reading->serial_digest) || id_is_set(reading->account_digest));
        HOLDS(is_within("reading", 0, reading->reading));
    }
    check_report(sheet);
}

static void check_statement_sheet(struct sheet *sheet, const struct reader *reader)
{
    g_autoptr(json_t) body = json_pack("{ss}", "provider", "bank");
    g_autoptr(json_t) counts = bank_statement_read(sheet, body);
    HOLDS(counts != NULL);
    check_report(sheet);
    Sanad__Command command = SANAD__COMMAND__INIT;
    if (sheet->errors.count > 0)
        return;
    if (request_read(reader, operation_named("statement.reconcile"), NO_ID, body, &command)) {
        address_command(reader->arena, &command, (struct id){{1}});
        check_command_travels(reader->arena, &command);
    } else { /* a fault in a line would have been told by its row */
        HOLDS(!g_str_has_prefix(reader->complaint->field, "lines"));
    }
}

/* An exported cell stays one cell, and is no formula. */
static void check_writing(const char *cell)
{
    g_autoptr(GString) row = g_string_new(NULL);
    sheet_write_row(row, (const char *const[]){"first", cell, "last"}, 3);
    g_autoptr(Records) records = records_new(row->str, row->len, ',');
    HOLDS(records_next(records) && records->count == 3);
    HOLDS(g_str_equal(records_field(records, 2), "last"));
    HOLDS(strspn(records_field(records, 1), "=+@") == 0);
}

void fuzz(struct input *input)
{
    const char *query = next_line(input);
    g_autoptr(Sheet) list = open_as(input, query, &subscribers_layout);
    check_subscribers(list);
    g_autoptr(Sheet) readings = open_as(input, query, &readings_layout);
    check_readings(readings, input->arena);
    g_autoptr(Sheet) statement = open_as(input, query, &bank_statement_layout);
    check_statement_sheet(statement, &input->reader);

    g_autofree char *cell = g_utf8_make_valid(input->bytes, (gssize)input->size);
    check_writing(cell);
}
