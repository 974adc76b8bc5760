/* What Kannel's answers and reports mean. */
#include "sms-gateway/kannel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void only_a_certain_refusal_is_tried_again(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum http_fate http;
        int status;
        const char *body;
        enum sms_result result;
    } cases[] = {
        {HTTP_ANSWERED, 202, "0: Accepted for delivery", SMS_RESULT_SENT},
        {HTTP_ANSWERED, 202, "3: Queued for later delivery", SMS_RESULT_SENT},
        {HTTP_ANSWERED, 400, "Missing receiver number, rejected", SMS_RESULT_FAILED},
        {HTTP_ANSWERED, 403, "Not routable. Do not try again.", SMS_RESULT_FAILED},
        {HTTP_ANSWERED, 403, "Authorization failed for sendsms", SMS_RESULT_NOT_TAKEN},
        {HTTP_ANSWERED, 503, "Temporal failure, try again later.", SMS_RESULT_NOT_TAKEN},
        {HTTP_NOT_SENT, 0, "", SMS_RESULT_NOT_TAKEN},
        {HTTP_ANSWERED, 500, "Sending failed.", SMS_RESULT_IN_DOUBT},
        {HTTP_ANSWERED, 504, "", SMS_RESULT_IN_DOUBT},
        {HTTP_NO_ANSWER, 0, "", SMS_RESULT_IN_DOUBT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) body = g_string_new(cases[i].body);
        struct http_response response = {cases[i].http, .status = cases[i].status, .body = body};
        assert_int_equal(kannel_answer_result(&response), cases[i].result);
    }
}

static void a_report_needs_the_key_of_its_own_message(void **state G_GNUC_UNUSED)
{
    const char *id = "any id: ~~~~\xff\xff\xff%d";
    struct kannel kannel = {"http://127.0.0.1/send?a=b", "one key", "http://127.0.0.1/reports/"};
    g_autofree char *url = kannel_send_url(&kannel, id, "+967771234567", "a&b");
    assert_non_null(strstr(url, "&to=%2B967771234567&text=a%26b&charset=UTF-8&coding=0&"));
    g_autofree char *report_url = g_uri_unescape_string(strrchr(url, '=') + 1, NULL);
    assert_string_equal(strchr(report_url, '%'), "%d");
    g_autoptr(GString) path = g_string_new(strstr(report_url, "/reports/"));
    g_string_replace(path, "%d", "16", 1);

    struct kannel_report report;
    assert_true(kannel_read_report(&kannel, path->str, &report));
    assert_string_equal(report.id, id);
    assert_int_equal(report.result, SMS_RESULT_FAILED);
    g_free(report.id);

    assert_false(kannel_read_report(&(struct kannel){.report_key = "another"}, path->str, &report));
    assert_false(kannel_read_report(&kannel, "/YQ==//1", &report));
    assert_false(kannel_read_report(&kannel, "/", &report));
    path->str[strlen("/reports/")]++;
    assert_false(kannel_read_report(&kannel, path->str, &report));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_certain_refusal_is_tried_again),
        cmocka_unit_test(a_report_needs_the_key_of_its_own_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
