#include "rows.h"

struct rows {
    const char *table, *query;
    char **lines;
    const struct rows *next;
};

const struct rows *copy_the_rows(void)
{
    const struct rows *first = NULL;
    for (char **table =
             lines_of(sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"));
         *table != NULL; table++) {
        const char *columns = sql("SELECT string_agg(quote_ident(attname), ',' ORDER BY attnum)"
                                  " FROM pg_attribute WHERE attrelid = '%s'::regclass"
                                  " AND attnum > 0 AND NOT attisdropped",
                                  *table);
        const char *query = text("SELECT to_jsonb(t) FROM (SELECT %s FROM %s) t", columns, *table);
        struct rows *rows = keep_new(struct rows, 1);
        *rows = (struct rows){*table, query, lines_of(sql("%s", query)), first};
        first = rows;
    }
    return first;
}

static void assert_table_kept(const struct rows *rows)
{
    const char *const *now = (const char *const *)lines_of(sql("%s", rows->query));
    for (char **line = rows->lines; *line != NULL; line++)
        assert_that(g_strv_contains(now, *line), "%s no longer has %s", rows->table, *line);
}

void assert_rows_kept(const struct rows *rows, const char *table)
{
    bool any = false;
    for (; rows != NULL; rows = rows->next)
        if (table == NULL || g_str_equal(table, rows->table)) {
            assert_table_kept(rows);
            any = true;
        }
    assert_true(any);
}
