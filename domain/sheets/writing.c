#include "sheets/writing.h"

#include "api/terms.h"
#include "base/times.h"

#include <csv.h>
#include <stdbool.h>

static bool is_negative_number(const char *text)
{
    return text[0] == '-' && g_ascii_isdigit(text[1]) &&
           text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

static bool could_be_formula(const char *text)
{
    text += strspn(text, " \"\t\r\n");
    return *text != '\0' && strchr("=+-@", *text) != NULL && !is_negative_number(text);
}

/* A spreadsheet that splits at semicolons or tabs does not see our quotes, so a cell may begin
 * after any of those. */
static const char *next_piece(const char *piece)
{
    piece += strcspn(piece, ";\t\r\n");
    return *piece == '\0' ? piece : piece + 1;
}

/* NULL if there is nothing to guard. */
static char *guard(const char *cell)
{
    GString *guarded = NULL;
    for (const char *piece = cell; *piece != '\0'; piece = next_piece(piece)) {
        if (!could_be_formula(piece))
            continue;
        guarded = guarded != NULL ? guarded : g_string_new(cell);
        g_string_insert_c(guarded, (gssize)(guarded->len - strlen(piece)), '\'');
    }
    return guarded == NULL ? NULL : g_string_free(guarded, FALSE);
}

static void write_cell(GString *out, const char *cell)
{
    g_autofree char *guarded = guard(cell);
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

static bool is_time(const char *name)
{
    const struct term *term = term_named(name);
    return term != NULL ? term->type == TERM_TIME : g_str_has_suffix(name, "_at");
}

static char *local_time(int64_t instant, GTimeZone *zone)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(instant / SECOND);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
    return g_date_time_format(local != NULL ? local : utc, "%F %T");
}

static char *cell_of(const char *name, const json_t *value, GTimeZone *zone)
{
    int64_t instant;
    if (json_is_string(value) && is_time(name) &&
        time_parse(json_string_value(value), zone, &instant))
        return local_time(instant, zone);
    return json_is_string(value) ? g_strdup(json_string_value(value))
           : json_is_null(value) ? NULL
                                 : json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
}

void sheet_write_values(GString *out, json_t *object, GTimeZone *zone)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        g_ptr_array_add(cells, cell_of(json_object_iter_key(at), json_object_iter_value(at), zone));
    sheet_write_row(out, (const char *const *)cells->pdata, cells->len);
}
