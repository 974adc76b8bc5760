#include "schema/definitions.h"

#include "books/tables.h"
#include "functions.sql.h"

#include <glib.h>

#define AS_TEXT(name, sql) sql,

static const char *const function_files[] = {FUNCTIONS_FILES(AS_TEXT)};

static bool is_stored(const struct labels *labels)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        const struct table_info *info = table_info(table);
        for (size_t i = 0; info->kind != KIND_VIEW && i < info->column_count; i++)
            if (info->columns[i].labels == labels)
                return true;
    }
    return false;
}

static void append_enum(GString *sql, const struct labels *labels)
{
    g_string_append_printf(sql,
                           "DO $$ BEGIN IF to_regtype('%s') IS NULL THEN"
                           " CREATE TYPE %s AS ENUM (); END IF; END $$;\n",
                           labels->type, labels->type);
    for (const char *const *word = labels->names + 1; *word != NULL; word++)
        g_string_append_printf(sql, "ALTER TYPE %s ADD VALUE IF NOT EXISTS '%s';\n", labels->type,
                               *word);
}

char *definitions_of_labels(void)
{
    GString *sql = g_string_new(NULL);
    for (const struct labels *const *set = label_sets; *set != NULL; set++)
        if (is_stored(*set) && *set != &entry_kind_labels) /* which is text */
            append_enum(sql, *set);
    return g_string_free(sql, FALSE);
}

/* `columns` may be NULL or ALL_COLUMNS, for the whole table. */
static void append_privilege(GString *sql, const char *privilege, const char *columns)
{
    g_string_append(sql, privilege);
    if (columns != NULL && !g_str_equal(columns, ALL_COLUMNS))
        g_string_append_printf(sql, " (%s)", columns);
}

static const char *guard_literal(const struct table_info *table)
{
    enum table_guard guard = table->guard;
    if (guard == GUARD_DEFAULT)
        guard = table->updates != NULL ? GUARD_KEEP_HISTORY : GUARD_APPEND_ONLY;
    if (guard == GUARD_NONE)
        return "NULL";
    return guard == GUARD_APPEND_ONLY ? "'append_only'" : "'keep_history'";
}

/* A column that no migration made would otherwise stop a worker at its first value. */
static void append_column_check(GString *sql, const struct table_info *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        g_string_append_printf(sql, "%s %s.%s", i == 0 ? "SELECT" : ",", table->name,
                               table->columns[i].name);
    g_string_append_printf(sql, " FROM %s WHERE false;\n", table->name);
}

static void append_table(GString *sql, const struct table_info *table)
{
    append_column_check(sql, table);
    g_string_append_printf(sql, "CALL declare_table('%s', worker => 'SELECT%s", table->name,
                           table->no_inserts ? "" : ", INSERT");
    if (table->updates != NULL)
        append_privilege(sql, ", UPDATE", table->updates);
    g_string_append(sql, "', ingress => '");
    append_privilege(sql, "SELECT", table->shown);
    g_string_append_printf(sql, "', guard => %s);\n", guard_literal(table));
}

static void append_item(GString *list, const char *word)
{
    g_string_append_printf(list, "%s%s", list->len == 0 ? "" : ", ", word);
}

static void append_entry_kinds(GString *sql)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    g_autoptr(GString) charges = g_string_new(NULL);
    for (enum entry_kind kind = 1; kind < entry_kind_COUNT; kind++) {
        append_item(kinds, entry_kind_infos[kind].word);
        if (entry_kind_infos[kind].is_charge)
            append_item(charges, entry_kind_infos[kind].word);
    }
    g_string_append_printf(sql, "CALL declare_entry_kinds('{%s}', charges => '{%s}');\n",
                           kinds->str, charges->str);
}

static void append_ledger_check(GString *sql)
{
    g_autoptr(GString) accounts = g_string_new(NULL);
    for (enum account account = 1; account < account_COUNT; account++)
        if (account_infos[account].holder == PER_SUBSCRIBER)
            append_item(accounts, label_name(&account_labels, account));
    g_string_append_printf(sql, "CALL declare_ledger_check('{%s}');\n", accounts->str);
}

char *definitions_after_migrations(void)
{
    GString *sql = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(function_files); i++)
        g_string_append_printf(sql, "%s\n", function_files[i]);
    for (enum table table = 0; table < TABLE_COUNT; table++)
        if (table_info(table)->kind != KIND_VIEW)
            append_table(sql, table_info(table));
    append_entry_kinds(sql);
    append_ledger_check(sql);
    g_string_append(sql, "CALL rebuild_outdated_indexes();\n");
    return g_string_free(sql, FALSE);
}

char *definitions_checksum(void)
{
    g_autofree char *labels = definitions_of_labels();
    g_autofree char *rest = definitions_after_migrations();
    g_autofree char *both = g_strconcat(labels, rest, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}
