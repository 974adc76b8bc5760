/* proto/openapi.yaml names every route, field, query parameter and error code that the product has.
 * The file is read by its indentation, which is enough to say what lies under a key. */
#include "support/harness.h"

#include "api/operations.h"
#include "ingress/read_routes.h"

static const char *reference(void)
{
    return file_text(SANAD_SOURCE_DIR "/proto/openapi.yaml");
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

/* A request's `id` comes from the path. */
static void assert_message(const char *schemas, const ProtobufCMessageDescriptor *message)
{
    const char *properties = under(under(schemas, 2, message->short_name), 3, "properties");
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
        assert_has(path, described, text("schemas/%s'", request->short_name), true);
        assert_has(path, described, text("responses/%s'", operation->answer->short_name), true);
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
    for (const struct read_route *read = read_routes; read->path != NULL; read++) {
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
        assert_has("ProblemCode", codes, text("- %s # %d", info->code, info->status), true);
    }
}

STORIES(STORY(every_write_is_there_with_its_fields), STORY(every_read_is_there_with_its_parameters),
        STORY(every_error_code_is_there_with_its_status))
