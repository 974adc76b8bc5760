/* What the features declare agrees with the schema. */
#include "support/database.h"

#include "api/feature.h"
#include "books/tables.h"

/* By name: constraints, unique indexes, and those that a trigger raises. */
static char **constraints_in_schema(void)
{
    return lines_of(
        sql("SELECT conname::text FROM pg_constraint WHERE connamespace = 'public'::regnamespace"
            " UNION SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid"
            " WHERE indisunique AND relnamespace = 'public'::regnamespace"
            " UNION SELECT (regexp_matches(prosrc, 'CONSTRAINT = ''(\\w+)''', 'g'))[1] FROM pg_proc"
            " WHERE pronamespace = 'public'::regnamespace"));
}

static void every_constraint_that_the_workers_know_exists(void **state G_GNUC_UNUSED)
{
    const char *const *in_schema = (const char *const *)constraints_in_schema();

    for (const struct feature *const *feature = features; *feature != NULL; feature++)
        for (const struct constraint *each = (*feature)->constraints;
             each != NULL && each->name != NULL; each++)
            assert_that(g_strv_contains(in_schema, each->name), "the schema has no constraint %s",
                        each->name);
    assert_int_equal(constraint_refusal("payments_reference_key"), PAYMENT_REFERENCE_DUPLICATE);
    assert_int_equal(constraint_refusal("events_pkey"), PROBLEM_NONE);
}

static void a_number_is_optional_exactly_if_its_column_may_be_null(void **state G_GNUC_UNUSED)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        const struct table_info *info = table_info(table);
        for (size_t i = 0; info->kind != KIND_VIEW && i < info->column_count; i++) {
            const struct column *column = &info->columns[i];
            if (column->type == COLUMN_INT || column->type == COLUMN_TIME)
                assert_sql(column->optional ? "f" : "t",
                           "SELECT attnotnull FROM pg_attribute WHERE attrelid = '%s'::regclass "
                           "AND attname = '%s'",
                           info->name, column->name);
        }
    }
    const struct tariff forgetful = NEW_ROW(tariff, .effective_until = 5);
    assert_true(forgetful.fixed_fee == NONE && forgetful.effective_until == 5);
}

STORIES(STORY(every_constraint_that_the_workers_know_exists),
        STORY(a_number_is_optional_exactly_if_its_column_may_be_null))
