/* The committed documents are what tools/documents makes, and it refuses a faulty fragment. */
#include "documents/documents.h"
#include "documents/draft.h"
#include "documents/openapi.h"
#include "documents/yaml_json.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void no_document_is_stale(G_GNUC_UNUSED void **state)
{
    for (const struct document *document = documents; document->path != NULL; document++) {
        g_autoptr(GString) faults = g_string_new(NULL);
        g_autofree char *right = document->make(SANAD_SOURCE_DIR, faults);
        assert_string_equal(faults->str, "");

        g_autofree char *path = g_build_filename(SANAD_SOURCE_DIR, document->path, NULL);
        g_autofree char *committed = NULL;
        assert_true(g_file_get_contents(path, &committed, NULL, NULL));
        if (!g_str_equal(committed, right))
            fail_msg("%s is stale: run cmake --build build --target documents", document->path);
    }
}

static json_t *completed(const char *added_json, GString *faults)
{
    json_t *document = openapi_fragments(SANAD_SOURCE_DIR, faults);
    json_t *added = json_loads(added_json, 0, NULL);
    assert_non_null(added);
    merge(document, added, "added", faults);
    openapi_complete(document, faults);
    return document;
}

static void the_published_file_reads_back_as_it_was_made(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    json_auto_t *made = completed("{}", faults);
    json_auto_t *published = yaml_to_json(SANAD_SOURCE_DIR "/proto/openapi.yaml", faults);
    assert_string_equal(faults->str, "");
    assert_true(json_equal(made, published));
}

/* `keys` lead to the value, and are separated by spaces. */
static void assert_at(const json_t *value, const char *keys, const char *expected)
{
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (char **key = each; *key != NULL; key++)
        value = json_object_get(value, *key);
    char found[512] = "";
    json_dumpb(value, found, sizeof found - 1, JSON_COMPACT | JSON_ENCODE_ANY);
    assert_string_equal(g_strdelimit(found, "\"", '\''), expected);
}

static void declarations_become_roles_limits_and_errors(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"paths /v1/handovers post operationId", "'handover.record'"},
        {"paths /v1/handovers post x-role", "'manager'"},
        {"paths /v1/payments post x-role", "'member'"},
        {"paths /v1/meters/{id}/remove post requestBody required", "false"},
        {"paths /v1/payments get responses 429", "{'$ref':'#/components/responses/RateLimited'}"},
        {"components responses RateLimited headers Retry-After required", "true"},
        {"components schemas RecordHandover required", "['member_id','amount']"},
        {"components schemas Reverse properties id", ""},
        {"components schemas Reverse properties reason",
         "{'type':'string','minLength':1,'maxLength':500}"},
        {"components schemas TakePayment properties voucher_number",
         "{'type':'integer','minimum':1,'maximum':999999999999,'format':'int64'}"},
        {"components schemas TakePayment properties method",
         "{'$ref':'#/components/schemas/Method'}"},
        {"components schemas Method enum", "['cash','transfer']"},
        {"components schemas Block properties up_to description",
         "'Absent on the last block alone. Above 0 and below 1000000000000, to 3 decimals.'"},
        {"components schemas MeterAnswer properties digits", "{'type':['integer','null']}"},
        {"components schemas ProblemCode x-statuses HANDOVER_TO_SELF", "403"},
    };
    g_autoptr(GString) faults = g_string_new(NULL);
    json_auto_t *document = completed("{}", faults);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_at(document, cases[i][0], cases[i][1]);
}

#define ROUTE(path, method, json) "{'paths': {'" path "': {'" method "': " json "}}}"
#define SCHEMA(name, json) "{'components': {'schemas': {'" name "': " json "}}}"

static void a_faulty_fragment_is_named(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {ROUTE("/v1/payments", "post", "{'x-refusals': ['NO_SUCH_CODE']}"),
         "/v1/payments post: no problems.def has NO_SUCH_CODE\n"},
        {ROUTE("/v1/payments", "post", "{'operationId': 'pay'}"),
         "/v1/payments operationId is given twice\n"},
        {ROUTE("/v1/payments", "post", "{'x-role': 'manager'}"),
         "/v1/payments x-role is given twice\n"},
        {ROUTE("/v1/paymnets", "post", "{'tags': ['Payments'], 'summary': 'Pay'}"),
         "/v1/paymnets post has no operationId\n/v1/paymnets post has no responses\n"},
        {SCHEMA("TakePayment", "{'properties': {'sum': {'description': 'Paid.'}}}"),
         "TakePayment has no field sum\n"},
        {SCHEMA("Colour", "{'x-labels': 'colour'}"), "no labels.def has the set colour\n"},
        {SCHEMA("Alias", "{'$ref': '#/components/schemas/Nothing'}"),
         "there is no #/components/schemas/Nothing\n"},
        {SCHEMA("Longer", "{'$ref': '#/components/schemas/Meter', 'properties': {}}"),
         "generators drop the properties beside #/components/schemas/Meter: use allOf\n"},
        {SCHEMA("HandOver", "{'type': 'object'}"),
         "Handover and HandOver differ only in case: rename one with x-message\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) faults = g_string_new(NULL);
        g_autofree char *added = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        json_decref(completed(added, faults));
        assert_string_equal(faults->str, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_document_is_stale),
        cmocka_unit_test(the_published_file_reads_back_as_it_was_made),
        cmocka_unit_test(declarations_become_roles_limits_and_errors),
        cmocka_unit_test(a_faulty_fragment_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
