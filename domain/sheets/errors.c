#include "sheets/errors.h"

enum {
    MOST_KEPT = 1000,
    LONGEST_VALUE = 80 /* characters */
};

struct sheet_error {
    int row;
    char *header, *value;
    struct complaint complaint;
};

static void free_error(void *pointer)
{
    struct sheet_error *error = pointer;
    g_free(error->header);
    g_free(error->value);
    g_free(error);
}

static char *start_of(const char *text)
{
    return text == NULL ? NULL
                        : g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_VALUE));
}

void sheet_errors_add(struct sheet_errors *errors, int row, const char *header, const char *value,
                      const struct complaint *complaint)
{
    if (errors->count++ == 0)
        errors->kept = g_ptr_array_new_with_free_func(free_error);
    unsigned place = errors->kept->len;
    while (place > 0 && ((struct sheet_error *)errors->kept->pdata[place - 1])->row > row)
        place--;
    if (place == MOST_KEPT)
        return;
    struct sheet_error error = {row, start_of(header), start_of(value), *complaint};
    g_ptr_array_insert(errors->kept, (int)place, g_memdup2(&error, sizeof error));
    g_ptr_array_set_size(errors->kept, (int)MIN(errors->kept->len, MOST_KEPT));
}

void sheet_errors_clear(struct sheet_errors *errors)
{
    g_clear_pointer(&errors->kept, g_ptr_array_unref);
    errors->count = 0;
}

void sheet_errors_report(const struct sheet_errors *errors, enum language language, json_t *report)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(errors->count, MOST_KEPT); i++) {
        const struct sheet_error *error = errors->kept->pdata[i];
        g_autofree char *detail = complaint_detail(&error->complaint, language);
        json_array_append_new(list, json_pack("{so? ss? ss? ss ss}", "row",
                                              error->row == 0 ? NULL : json_integer(error->row),
                                              "column", error->header, "value", error->value,
                                              "code", problem_info(error->complaint.problem)->code,
                                              "detail", detail));
    }
    json_object_set_new(report, "error_count", json_integer((json_int_t)errors->count));
    json_object_set_new(report, "errors", list);
}
