/* proto/openapi.yaml names every route, field, query parameter and error code that the product has,
 * and schemathesis finds no answer outside it. The file is read here by its indentation, which is
 * enough to say what lies under a key. */
#include "support/certificates.h"
#include "support/harness.h"
#include "support/receiver.h"
#include "support/seed.h"

#include "api/operations.h"
#include "api/read_routes.h"

#define SPECIFICATION SANAD_SOURCE_DIR "/proto/openapi.yaml"

static const char *reference(void)
{
    return file_text(SPECIFICATION);
}

/* The rest of the line of `key`, which is at this depth, and the deeper lines after it. */
static const char *under(const char *yaml, int depth, const char *key)
{
    const char *heading = text("\n%*s%s:", 2 * depth, "", key);
    const char *start = strstr(yaml, heading);
    assert_that(start != NULL, "openapi.yaml lacks %s in:%.300s", key, yaml);
    start += strlen(heading);
    const char *end = strchr(start, '\n');
    while (end != NULL && (end[1] == '\n' || strspn(end + 1, " ") > 2 * (size_t)depth))
        end = strchr(end + 1, '\n');
    return keep(g_strndup(start, end != NULL ? (size_t)(end - start) : strlen(start)), g_free);
}

static const char *route(const char *yaml, const char *path, const char *method)
{
    return under(under(under(yaml, 0, "paths"), 1, path), 2, method);
}

static void assert_has(const char *what, const char *yaml, const char *part, bool expected)
{
    assert_that((strstr(yaml, part) != NULL) == expected, "in openapi.yaml, %s %s \"%s\"", what,
                expected ? "lacks" : "should not have", part);
}

static const char *schema_name(const ProtobufCMessageDescriptor *message)
{
    return message == &sanad__hand_over__descriptor ? "RecordHandover" : message->short_name;
}

/* A request's `id` comes from the path. */
static void assert_message(const char *schemas, const ProtobufCMessageDescriptor *message)
{
    const char *properties = under(under(schemas, 2, schema_name(message)), 3, "properties");
    for (unsigned i = 0; i < message->n_fields; i++) {
        const char *name = message->fields[i].name;
        if (!g_str_equal(name, "id"))
            assert_has(message->short_name, properties, text("\n        %s:", name), true);
    }
}

static void every_write_is_there_with_its_fields(void **state G_GNUC_UNUSED)
{
    const char *yaml = reference();
    const char *schemas = under(yaml, 1, "schemas");
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        if (operation == NULL || operation_is_internal(operation))
            continue;
        const ProtobufCMessageDescriptor *request = operation_request(operation);
        const char *path = operation->path;
        const char *described = route(yaml, path, "post");
        assert_has(path, described, text("operationId: %s\n", operation->name), true);
        assert_has(path, described, text("schemas/%s'", schema_name(request)), true);
        assert_has(path, described, text("schemas/%s'", operation->answer->short_name), true);
        assert_has(path, described, "x-role: manager", !operation->collectors);
        assert_message(schemas, request);
        assert_message(schemas, operation->answer);
    }
    assert_message(schemas, &sanad__block__descriptor);
    route(yaml, "/v1/sync", "post");
    route(yaml, "/v1/operations/{key}", "get");
}

static void assert_query_parameters(const struct read_route *read, const char *described)
{
    static const char *const supplied[] = {"id",        "station",       "digits",    "zone",
                                           "viewer",    "manager",       "limit",     "after",
                                           "after_tie", "viewer_device", "exporting", NULL};
    char **pieces =
        keep(g_regex_split_simple("(?<!:):([a-z_]+)", read->sql, 0, 0), (GDestroyNotify)g_strfreev);
    for (unsigned name = 1; name < g_strv_length(pieces); name += 2)
        if (!g_strv_contains(supplied, pieces[name]))
            assert_has(read->path, described, text("%s'", pieces[name]), true);
}

static void every_read_is_there_with_its_parameters(void **state G_GNUC_UNUSED)
{
    const char *yaml = reference();
    for (const struct read_route *read = read_routes(); read->path != NULL; read++) {
        const char *described = route(yaml, read->path, "get");
        assert_has(read->path, described, "parameters/cursor'", read->paged);
        assert_has(read->path, described, "x-role: manager", read->managers_only);
        assert_query_parameters(read, described);
    }
}

static void every_error_code_is_there_with_its_status(void **state G_GNUC_UNUSED)
{
    const char *codes = under(reference(), 2, "ProblemCode");
    for (enum problem problem = PROBLEM_NONE + 1; problem < PROBLEM_COUNT; problem++) {
        const struct problem_info *info = problem_info(problem);
        assert_has("ProblemCode", codes, text("- %s\n", info->code), true);
        assert_has("ProblemCode", codes, text(" %s: %d", info->code, info->status), true);
    }
}

#define CHECKERS SANAD_SOURCE_DIR "/tests/checkers"
#define CHECKS                                                             \
    "not_a_server_error,status_code_conformance,content_type_conformance," \
    "response_headers_conformance,response_schema_conformance,every_field_is_specified"

static void cancel_calls(void *pointer)
{
    const struct station *station = pointer;
    sql("UPDATE webhooks SET state = 'disabled' WHERE station = %d AND state = 'enabled'",
        station->number);
    sql("UPDATE provider_attempts SET next_call_at = NULL WHERE station = %d", station->number);
}

/* Whatever is generated, no service calls anyone: the one for webhooks is stopped, and providers'
 * addresses are settings, which lead to a closed port. */
static void cut_off_the_outside(const struct station *station)
{
    cut_off_providers();
    stop("webhook");
    keep((void *)station, cancel_calls);
}

/* These two need a provider that answers. */
static const char *furthest_answer(const char *operation)
{
    return g_str_has_suffix(operation, "/refund")   ? "PROVIDER_PAYMENT_NOT_TAKEN"
           : g_str_has_suffix(operation, "/decide") ? "PROVIDER_OUTCOME_NOT_UNKNOWN"
                                                    : "OK";
}

static void assert_every_operation_was_reached(const char *counts_by_operation)
{
    struct answer *tally = keep_new(struct answer, 1);
    answer_set_body(tally, counts_by_operation);
    json_t *all = tally->json;
    size_t operations = 0;
    for (const char *at = reference(); (at = strstr(at + 1, " operationId: ")) != NULL;)
        operations++;
    assert_int_equal(json_object_size(all), operations);
    for (void *at = json_object_iter(all); at != NULL; at = json_object_iter_next(all, at)) {
        const char *operation = json_object_iter_key(at);
        json_t *counts = json_object_iter_value(at);
        assert_that(json_object_get(counts, furthest_answer(operation)) != NULL &&
                        json_object_get(counts, "COMMAND_FAILED") == NULL,
                    "%s got %s", operation, json_field(counts, ""));
    }
}

/* SANAD_TEST_EXAMPLES asks for that many of each operation, and for the slower phases too. */
static void schemathesis_finds_no_answer_outside_it(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *webhook_url = https_url("localhost", receiver_port());
    const char *answers = stack_path("log/schemathesis.json");
    uint32_t examples = number_from_environment("SANAD_TEST_EXAMPLES", 0);
    cut_off_the_outside(station);

    const struct output *output =
        run("env -C '%s' PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='%s' SCHEMATHESIS_HOOKS=api_hooks"
            " SANAD_TEST_MANAGER=%s SANAD_TEST_COLLECTOR=%s SANAD_TEST_WEBHOOK_URL=%s"
            " SANAD_TEST_SEED=%u SANAD_TEST_ANSWERS='%s' SANAD_TEST_SPECIFICATION='%s'"
            " '%s/schemathesis' --config-file '%s/schemathesis.toml' run '%s' --url %s --seed %u"
            " --checks %s --max-examples %u --phases %s",
            stack_path("run"), CHECKERS, station->manager->token, station->collector->token,
            webhook_url, test_seed(), answers, SPECIFICATION, from_environment("SANAD_CHECKERS"),
            CHECKERS, SPECIFICATION, from_environment("SANAD_URL"), test_seed(), CHECKS,
            examples > 0 ? examples : 10, examples > 0 ? "examples,coverage,fuzzing" : "fuzzing");

    assert_that(output->status == 0, "%s%s", output->out, output->err);
    assert_every_operation_was_reached(file_text(answers));
    assert_sql(webhook_url, "SELECT DISTINCT url FROM webhooks WHERE station = %d",
               station->number);
    assert_books_sound(station);
}

STORIES(STORY(every_write_is_there_with_its_fields), STORY(every_read_is_there_with_its_parameters),
        STORY(every_error_code_is_there_with_its_status),
        STORY(schemathesis_finds_no_answer_outside_it))
