#include "ingress/reads/named_sql.h"

static gboolean number_parameter(const GMatchInfo *match, GString *out, void *pointer)
{
    GPtrArray *names = pointer;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    if (whole[0] != ':' || whole[1] == ':') {
        g_string_append(out, whole);
        return FALSE;
    }
    unsigned place = names->len;
    if (!g_ptr_array_find_with_equal_func(names, whole + 1, g_str_equal, &place))
        g_ptr_array_add(names, g_strdup(whole + 1));
    g_string_append_printf(out, "$%u", place + 1);
    return FALSE;
}

struct named_sql named_sql_parse(const char *sql)
{
    /* Comments, strings and casts are matched so as to be passed over. */
    g_autoptr(GRegex) tokens = g_regex_new("--.*|'[^']*'|::|:[a-z_]+", 0, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    return (struct named_sql){
        g_regex_replace_eval(tokens, sql, -1, 0, 0, number_parameter, names, NULL), names};
}

void named_sql_clear(struct named_sql *sql)
{
    g_free(sql->text);
    g_ptr_array_unref(sql->names);
}
