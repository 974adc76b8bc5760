/* The workers round as PostgreSQL's numeric does, so `sanad verify` and SQL reports agree with
 * them. */
#include "core/decimal.h"
#include "support/harness.h"
#include "support/seed.h"
#include "vectors/vectors.h"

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

static void sql_writes_numbers_as_the_core_does(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "decimals", "written")
        assert_sql(text("%s|%s", vector_text(vector, "fixed"), vector_text(vector, "trimmed")),
                   "SELECT money_text(units, scale), decimal_text(units, scale)"
                   " FROM (VALUES (%s, %d)) given (units, scale)",
                   vector_text(vector, "units"), vector_number(vector, "scale"));
}

/* Sends the field in a request that is otherwise sound. */
static const struct answer *send_field(const struct station *station, const char *name,
                                       json_t *value)
{
    static const char *const requests[][3] = {
        {"amount voucher_number", "/v1/payments",
         "{'subscriber_id':'@','amount':1,'method':'cash'}"},
        {"reading", "/v1/invoices", "{'meter_id':'@'}"},
        {"opening_balance", "/v1/subscribers", "{'name':'Huda'}"},
        {"price_per_kwh fixed_fee", "/v1/tariffs", "{'price_per_kwh':1}"},
        {"initial_reading multiplier digits", "/v1/meters",
         "{'subscriber_id':'@','serial':'1','initial_reading':0}"},
    };
    size_t row = 0;
    while (strstr(requests[row][0], name) == NULL)
        row++;
    g_autoptr(GString) sound = g_string_new(json("%s", requests[row][2]));
    g_string_replace(sound, "@", new_key(), 1);
    json_auto_t *body = json_loads(sound->str, 0, NULL);
    json_object_set(body, name, value);
    return ask((struct request){station->manager, requests[row][1], new_key(),
                                .body = keep(json_dumps(body, 0), free)});
}

/* unit_outbox holds the phone to the same vectors. */
static void the_api_refuses_the_numbers_that_the_phone_refuses(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    EACH_VECTOR (vector, "decimals", "typed") {
        const char *name = vector_text(vector, "field"), *refusal = vector_text(vector, "refusal");
        const struct answer *answer = send_field(station, name, json_object_get(vector, "typed"));
        if (refusal != NULL)
            assert_field(assert_field(answer, "code", refusal), "field", name);
        else /* applied, or refused for an id that nothing has */
            assert_status(answer, answer->status == 201 ? 201 : 404);
    }
}

STORIES(STORY(rounding_agrees_with_postgresql), STORY(sql_writes_numbers_as_the_core_does),
        STORY(the_api_refuses_the_numbers_that_the_phone_refuses))
