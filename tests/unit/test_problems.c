/* The catalogue of errors, and which of PostgreSQL's errors may become one. */
#include "api/problems.h"
#include "db/faults.h"
#include "http/status.h"
#include "unit.h"

#define EACH_PROBLEM(problem) \
    for (enum problem problem = PROBLEM_NONE + 1; (problem) < PROBLEM_COUNT; (problem)++)

static void each_code_names_one_problem(void **state G_GNUC_UNUSED)
{
    EACH_PROBLEM (problem) {
        const char *code = problem_info(problem)->code;
        check(problem_named(code) == problem &&
                  g_regex_match_simple("^[A-Z][A-Z0-9_]+$", code, 0, 0),
              "%s", code);
    }
    assert_int_equal(problem_named("FROM_A_NEWER_RELEASE"), PROBLEM_NONE);
    assert_int_equal(problem_named(NULL), PROBLEM_NONE);
}

static void each_problem_says_the_same_things_in_both_languages(void **state G_GNUC_UNUSED)
{
    EACH_PROBLEM (problem) {
        const char *code = problem_info(problem)->code;
        struct complaint complaint;
        complain(&complaint, problem, "the_field", "the_limit");
        g_autofree char *english = complaint_detail(&complaint, LANGUAGE_ENGLISH);
        g_autofree char *arabic = complaint_detail(&complaint, LANGUAGE_ARABIC);
        check(*english != '\0' && g_str_is_ascii(english), "%s lacks English", code);
        check(g_regex_match_simple("\\p{Arabic}", arabic, 0, 0), "%s lacks Arabic", code);
        check(!strstr(english, "the_field") == !strstr(arabic, "the_field") &&
                  !strstr(english, "the_limit") == !strstr(arabic, "the_limit"),
              "%s fills in different things", code);
        check(!g_regex_match_simple("\\{(field|limit)\\}", english, 0, 0) &&
                  !g_regex_match_simple("\\{(field|limit)\\}", arabic, 0, 0),
              "%s leaves a blank", code);
    }
}

static const struct {
    int status;
    const char *action;
} policy[] = {
    {401, "wait"},  {408, "retry"}, {429, "retry"}, {500, "retry"}, {502, "retry"},
    {503, "retry"}, {504, "retry"}, {400, "stop"},  {403, "stop"},  {404, "stop"},
    {405, "stop"},  {409, "stop"},  {410, "stop"},  {412, "stop"},  {413, "stop"},
    {415, "stop"},  {422, "stop"},  {431, "stop"},  {501, "stop"},
};

static void the_status_is_the_retry_policy(void **state G_GNUC_UNUSED)
{
    EACH_OF (policy, i)
        assert_string_equal(problem_action(policy[i].status, PROBLEM_NONE), policy[i].action);
    EACH_PROBLEM (problem) {
        const struct problem_info *info = problem_info(problem);
        const char *action = NULL;
        EACH_OF (policy, i)
            if (policy[i].status == info->status)
                action = problem == OPERATION_IN_PROGRESS ? "retry" : policy[i].action;
        check(g_strcmp0(problem_action(info->status, problem), action) == 0, "%s", info->code);
        check(!g_str_equal(status_phrase(info->status), "Error"), "%d has no phrase", info->status);
    }
}

static void a_clients_long_name_is_cut_between_letters(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) name = g_string_new("");
    for (int i = 0; i < 200; i++)
        g_string_append(name, "ع");
    struct complaint complaint;

    complain(&complaint, FIELD_UNKNOWN, name->str, name->str);

    assert_true(g_utf8_validate(complaint.field, -1, NULL) &&
                g_utf8_validate(complaint.limit, -1, NULL));
    assert_int_equal(strlen(complaint.field), sizeof complaint.field - 2);
}

static void only_what_would_fail_again_is_bad_data(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *sqlstate;
        enum db_fault_kind kind;
    } cases[] = {
        {"40001", DB_PASSING},    /* serialization_failure */
        {"40P01", DB_PASSING},    /* deadlock_detected */
        {"08006", DB_PASSING},    /* connection_failure */
        {"25006", DB_PASSING},    /* read_only_sql_transaction, after a failover */
        {"53100", DB_PASSING},    /* disk_full */
        {"55006", DB_PASSING},    /* object_in_use */
        {"57014", DB_TIMED_OUT},  /* query_canceled */
        {"57P01", DB_PASSING},    /* admin_shutdown */
        {"ZZ999", DB_PASSING},    /* none that we know */
        {"55P03", DB_LOCKED},     /* lock_not_available */
        {"22003", DB_BAD_DATA},   /* numeric_value_out_of_range */
        {"23505", DB_BAD_DATA},   /* unique_violation */
        {"54000", DB_BAD_DATA},   /* program_limit_exceeded */
        {"P0001", DB_BAD_DATA},   /* raise_exception */
        {"28P01", DB_DEPLOYMENT}, /* invalid_password */
        {"3D000", DB_DEPLOYMENT}, /* invalid_catalog_name */
        {"42501", DB_DEPLOYMENT}, /* insufficient_privilege */
        {"42P01", DB_DEPLOYMENT}, /* undefined_table */
        {"58030", DB_DAMAGED},    /* io_error */
        {"XX001", DB_DAMAGED},    /* data_corrupted */
    };
    EACH_OF (cases, i)
        check(db_fault_kind(cases[i].sqlstate) == cases[i].kind, "%s", cases[i].sqlstate);
    assert_int_equal(db_fault_kind(NULL), DB_PASSING);
}

TESTS(RUN(each_code_names_one_problem), RUN(each_problem_says_the_same_things_in_both_languages),
      RUN(the_status_is_the_retry_policy), RUN(a_clients_long_name_is_cut_between_letters),
      RUN(only_what_would_fail_again_is_bad_data))
