/* The workers round as PostgreSQL's numeric does, so `sanad verify` and SQL reports agree with
 * them. */
#include "base/decimal.h"
#include "support/harness.h"
#include "support/seed.h"

#include <inttypes.h>

enum {
    CASES = 100000
};

/* Of any magnitude and either sign, equally often. */
static int64_t some_number(GRand *random, int most_bits)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    int64_t number = (int64_t)(bits >> (64 - g_rand_int_range(random, 1, most_bits + 1)));
    return g_rand_boolean(random) ? number : -number;
}

/* One line for COPY: a, b, the digits dropped, and the result or NULL where it does not fit. */
static const char *some_case(GRand *random, GString *line)
{
    int drop = g_rand_int_range(random, 0, 13);
    int64_t a = some_number(random, 63);
    int64_t b = some_number(random, 50);
    if (drop > 0 && g_rand_boolean(random)) { /* a tie, or its neighbour on either side */
        a = 2 * some_number(random, 20) + 1;
        b = power_of_ten(drop) / 2 + g_rand_int_range(random, -1, 2);
    }
    int64_t rounded = 0;
    g_string_printf(line, "%" PRId64 "\t%" PRId64 "\t%d\t", a, b, drop);
    if (decimal_round(a, b, drop, &rounded))
        g_string_append_printf(line, "%" PRId64 "\n", rounded);
    else
        g_string_append(line, "\\N\n");
    return line->str;
}

static void copy_cases(PGconn *session)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(GString) line = g_string_new("");
    PQclear(PQexec(session, "COPY cases (a, b, dropped, ours) FROM STDIN"));
    for (int i = 0; i < CASES; i++) {
        const char *row = some_case(random, line);
        assert_int_equal(PQputCopyData(session, row, (int)strlen(row)), 1);
    }
    assert_int_equal(PQputCopyEnd(session, NULL), 1);
    for (PGresult *result = NULL; (result = PQgetResult(session)) != NULL;)
        PQclear(result);
}

static void rounding_agrees_with_postgresql(void **state G_GNUC_UNUSED)
{
    PGconn *session = session_as("owner");
    sql_in(session, "CREATE TEMPORARY TABLE cases (a numeric, b numeric, dropped int, ours bigint,"
                    " exact numeric GENERATED ALWAYS AS (a * b * 0.1 ^ dropped) STORED)");
    copy_cases(session);

    const char *differing = sql_in(
        session, "SELECT * FROM cases WHERE ours IS DISTINCT FROM CASE WHEN round(exact) BETWEEN"
                 " -9223372036854775808 AND 9223372036854775807 THEN round(exact) END LIMIT 5");
    assert_that(*differing == '\0', "SANAD_TEST_SEED=%u: a|b|dropped|ours|exact\n%s", test_seed(),
                differing);
    assert_string_equal(sql_in(session, "SELECT count(*), count(*) - count(ours) > 1000,"
                                        " count(*) FILTER (WHERE abs(exact %% 1) = 0.5) > 10000"
                                        " FROM cases"),
                        text("%d|t|t", CASES));
}

STORIES(STORY(rounding_agrees_with_postgresql))
