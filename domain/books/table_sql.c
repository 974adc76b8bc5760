#include "books/table_sql.h"

#include "books/columns.h"

/* A range with an order, where equality would do, can only be served by the index on exactly this
 * key. On a small table the planner would as soon take any index that starts with the station. */
static void append_lookup(GString *sql, const struct table_info *table, const char *station,
                          const char *id)
{
    bool is_view = table->kind == KIND_VIEW;
    g_autofree char *source = g_strdup_printf(is_view ? "(%s)" : "%s", table->name);
    g_string_append(sql, "LATERAL (SELECT ");
    const char *comma = "";
    for (size_t i = 0; i < table->column_count; i++)
        if (!table->columns[i].write_only) {
            g_string_append_printf(sql, "%s%s", comma, table->columns[i].name);
            comma = ", ";
        }
    g_string_append_printf(
        sql, "%s FROM %s r WHERE station = %s AND id BETWEEN %s AND %s ORDER BY id LIMIT 1) found",
        is_view ? "" : ", ctid AS place, xmin AS version", source, station, id, id);
}

char *sql_to_load(const struct table_info *table)
{
    GString *sql = g_string_new(
        "SELECT found.* FROM (SELECT unnest($1)::integer AS station, unnest($2) AS id) wanted, ");
    append_lookup(sql, table, "wanted.station", "wanted.id");
    return g_string_free(sql, FALSE);
}

char *sql_to_load_chains(const struct table_info *table)
{
    g_autofree char *link = g_strconcat("chain.", table->link, NULL);
    GString *sql = g_string_new("WITH RECURSIVE chain AS (SELECT found.*, links FROM (SELECT"
                                " unnest($1)::integer AS station, unnest($2) AS id,"
                                " unnest($3) AS links) wanted, ");
    append_lookup(sql, table, "wanted.station", "wanted.id");
    g_string_append(sql, " UNION ALL SELECT found.*, links - 1"
                         " FROM (SELECT * FROM chain WHERE links > 0) chain, ");
    append_lookup(sql, table, "chain.station", link);
    g_string_append(sql, ") SELECT * FROM chain");
    return g_string_free(sql, FALSE);
}

/* Appends "unnest($1) AS a, unnest($2)::type AS b", and returns how many there were. In the select
 * list the arrays are read in step, without the copies that unnest in FROM would make. */
static int append_unnests(GString *sql, const struct table_info *table, column_set columns)
{
    int count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!column_is_in(columns, i))
            continue;
        const char *cast = column_cast(&table->columns[i]);
        count++;
        g_string_append_printf(sql, "%sunnest($%d)%s%s AS %s", count == 1 ? "" : ", ", count,
                               cast == NULL ? "" : "::", cast == NULL ? "" : cast,
                               table->columns[i].name);
    }
    return count;
}

static void append_names(GString *sql, const struct table_info *table, column_set columns,
                         const char *prefix)
{
    const char *comma = "";
    for (size_t i = 0; i < table->column_count; i++)
        if (column_is_in(columns, i)) {
            g_string_append_printf(sql, "%s%s%s", comma, prefix, table->columns[i].name);
            comma = ", ";
        }
}

char *sql_to_insert(const struct table_info *table, column_set columns)
{
    GString *sql = g_string_new(NULL);
    g_string_append_printf(sql, "INSERT INTO %s (", table->name);
    append_names(sql, table, columns, "");
    g_string_append(sql, ") SELECT ");
    append_unnests(sql, table, columns);
    return g_string_free(sql, FALSE);
}

/* Under the station's lock a row stays where it was loaded from, so no index is needed. */
char *sql_to_update(const struct table_info *table, column_set columns)
{
    GString *sql = g_string_new(NULL);
    g_string_append_printf(sql, "WITH changed AS (UPDATE %s t SET (", table->name);
    append_names(sql, table, columns, "");
    g_string_append(sql, ") = ROW(");
    append_names(sql, table, columns, "r.");
    g_string_append(sql, ") FROM (SELECT ");
    int places = append_unnests(sql, table, columns) + 1;
    g_string_append_printf(sql,
                           ", unnest($%d) AS place, unnest($%d) AS version) r"
                           " WHERE t.ctid = r.place AND t.xmin = r.version RETURNING 1)"
                           " SELECT expect_rows(count(*), cardinality($%d)) FROM changed",
                           places, places + 1, places);
    return g_string_free(sql, FALSE);
}
