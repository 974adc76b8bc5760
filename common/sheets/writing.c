#include "sheets/writing.h"

#include <csv.h>
#include <stdbool.h>

static bool is_negative_number(const char *text)
{
    return text[0] == '-' && g_ascii_isdigit(text[1]) &&
           text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

static bool could_be_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text != '\0' && strchr("=+-@", *text) != NULL && !is_negative_number(text);
}

/* Semicolons and tabs are quoted too, since some spreadsheets split at those. */
static void write_cell(GString *out, const char *cell)
{
    g_autofree char *guarded = could_be_formula(cell) ? g_strconcat("'", cell, NULL) : NULL;
    const char *text = guarded != NULL ? guarded : cell;
    size_t length = strlen(text);
    if (strcspn(text, ",;\t\"\r\n") == length) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    size_t start = out->len;
    size_t size = csv_write(NULL, 0, text, length);
    csv_write(g_string_set_size(out, start + size)->str + start, size, text, length);
}

void sheet_write_row(GString *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_cell(i == 0 ? out : g_string_append_c(out, ','), cells[i] == NULL ? "" : cells[i]);
    g_string_append(out, "\r\n");
}

void sheet_write_names(GString *out, json_t *object)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        g_ptr_array_add(names, (char *)json_object_iter_key(at));
    sheet_write_row(out, (const char *const *)names->pdata, names->len);
}

static char *cell_of(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value))
           : json_is_null(value) ? NULL
                                 : json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
}

void sheet_write_values(GString *out, json_t *object)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        g_ptr_array_add(cells, cell_of(json_object_iter_value(at)));
    sheet_write_row(out, (const char *const *)cells->pdata, cells->len);
}
