#include "cli/sheets.h"

#include "base/log.h"

GBytes *load_sheet(const struct options *options)
{
    char *bytes = NULL;
    size_t size = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(options->operand, &bytes, &size, &error))
        log_fatal(error->message);
    return g_bytes_new_take(bytes, size);
}

void add_sheet_parameters(GString *path, const struct options *options)
{
    add_parameter(path, "encoding", options->encoding);
    add_parameter(path, "decimal_mark", options->decimal_mark);
    add_parameter(path, "date_order", options->date_order);
    for (char **column = options->columns; column != NULL && *column != NULL; column++) {
        g_auto(GStrv) sides = g_strsplit(*column, "=", 2);
        if (g_strv_length(sides) != 2)
            log_fatal("--column takes NAME=HEADER", "--column", *column);
        g_autofree char *name = g_strconcat(g_strdelimit(sides[0], "- ", '_'), "_column", NULL);
        add_parameter(path, name, sides[1]);
    }
}

static const struct {
    enum problem problem;
    const char *option;
} cures[] = {
    {SHEET_NOT_UTF8, "--encoding NAME"},
    {SHEET_HEADER_MISSING, "--column NAME=HEADER"},
    {SHEET_COLUMN_MISSING, "--column NAME=HEADER"},
    {SHEET_COLUMN_UNCLEAR, "--column NAME=HEADER"},
    {SHEET_NUMBER_AMBIGUOUS, "--decimal-mark point|comma"},
    {SHEET_DATE_AMBIGUOUS, "--date-order dmy|mdy"},
    {SHEET_DATE_MISSING, "--date for readings, --from and --until for a statement"},
    {SHEET_LOOKALIKE, "--allow-lookalikes"},
};

static void print_error(const json_t *error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    if (count_at(error, "row") != 0)
        g_string_printf(line, "row %lld", count_at(error, "row"));
    else
        g_string_append(line, "the file");
    if (*text_at(error, "column") != '\0')
        g_string_append_printf(line, ", column %s", text_at(error, "column"));
    if (*text_at(error, "value") != '\0')
        g_string_append_printf(line, ", \"%s\"", text_at(error, "value"));
    g_string_append_printf(line, ": %s", text_at(error, "detail"));
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
        if (cures[i].problem == problem_named(text_at(error, "code")))
            g_string_append_printf(line, " (%s)", cures[i].option);
    print_line("%s", line->str);
}

void print_sheet_report(const json_t *report)
{
    json_t *columns = json_object_get(report, "columns");
    const json_t *ignored = json_object_get(report, "ignored_columns");
    const json_t *errors = json_object_get(report, "errors");
    for (void *at = json_object_iter(columns); at != NULL; at = json_object_iter_next(columns, at))
        print_line("%-16s from \"%s\"", json_object_iter_key(at),
                   json_string_value(json_object_iter_value(at)));
    for (size_t i = 0; i < json_array_size(ignored); i++)
        print_line("%-16s \"%s\"", "ignored:", json_string_value(json_array_get(ignored, i)));
    for (size_t i = 0; i < json_array_size(errors); i++)
        print_error(json_array_get(errors, i));
    long long unlisted = count_at(report, "error_count") - (long long)json_array_size(errors);
    if (unlisted > 0)
        printf("and %lld more errors\n", unlisted);
}
