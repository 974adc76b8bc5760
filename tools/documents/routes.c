#include "documents/routes.h"

#include "documents/schemas.h"

#include <string.h>

static json_t *route_at(const struct draft *draft, const char *path, const char *method)
{
    return member_object(member_object(draft->paths, path), method);
}

static const char *role_name(bool managers_only)
{
    return managers_only ? "manager" : "member";
}

static json_t *json_content(json_t *schema)
{
    return json_pack("{s:{s:o}}", "application/json", "schema", schema);
}

/* An operation that only names its target may be sent with no body. */
static json_t *request_body(const struct draft *draft, const ProtobufCMessageDescriptor *request)
{
    return json_pack("{s:b, s:o}", "required", request != &sanad__target__descriptor, "content",
                     json_content(describe_message(draft, request, AS_REQUEST)));
}

static json_t *write_responses(const struct draft *draft, const ProtobufCMessageDescriptor *answer)
{
    json_t *applied =
        json_pack("{s:s, s:{s:o}, s:o}", "description", "Applied.", "headers",
                  "Idempotent-Replayed", reference("headers", "Idempotent-Replayed"), "content",
                  json_content(describe_message(draft, answer, AS_ANSWER)));
    return json_pack("{s:o, s:o}", "201", applied, "202", reference("responses", "Accepted"));
}

static json_t *derived_write(const struct draft *draft, const struct operation *operation)
{
    json_t *route = json_pack("{s:s, s:s, s:[o,o]}", "operationId", operation->name, "x-role",
                              role_name(!operation->collectors), "parameters",
                              reference("parameters", "key"), reference("parameters", "prefer"));
    json_object_set_new(route, "requestBody", request_body(draft, operation_request(operation)));
    json_object_set_new(route, "responses", write_responses(draft, operation->answer));
    return route;
}

/* The derived part goes first, so that the key stays a generated method's first parameter. */
void describe_write(const struct draft *draft, const struct operation *operation)
{
    json_t *route = derived_write(draft, operation);
    merge(route, json_incref(route_at(draft, operation->path, "post")), operation->path,
          draft->faults);
    json_object_set_new(member_object(draft->paths, operation->path), "post", route);
}

static bool takes_format(const json_t *route)
{
    json_auto_t *format = reference("parameters", "format");
    const json_t *parameters = json_object_get(route, "parameters");
    for (size_t i = 0; i < json_array_size(parameters); i++)
        if (json_equal(json_array_get(parameters, i), format))
            return true;
    return false;
}

/* JSON comes before CSV, because a generated client returns the first. */
static json_t *read_response(const struct draft *draft, const json_t *route, bool paged)
{
    const char *answer = member_text(route, "x-answer");
    json_t *content =
        json_content(paged ? describe_page(draft, answer) : reference("schemas", answer));
    if (takes_format(route))
        json_object_set_new(content, "text/csv",
                            json_pack("{s:o}", "schema", reference("schemas", "Export")));
    return json_pack("{s:{s:{s:s, s:o}}}", "responses", "200", "description",
                     paged ? "A page." : "OK.", "content", content);
}

void describe_read(const struct draft *draft, const struct read_route *read)
{
    json_t *route = route_at(draft, read->path, "get");
    merge(route, json_pack("{s:s}", "x-role", role_name(read->managers_only)), read->path,
          draft->faults);
    if (read->paged)
        merge(route,
              json_pack("{s:[o,o,o]}", "parameters", reference("parameters", "limit"),
                        reference("parameters", "cursor"), reference("parameters", "format")),
              read->path, draft->faults);
    if (member_text(route, "x-answer") != NULL)
        merge(route, read_response(draft, route, read->paged), read->path, draft->faults);
    json_object_del(route, "x-answer");
}

static void check_route(const json_t *route, const char *place, GString *faults)
{
    static const char *const needed[] = {"operationId", "tags", "summary", "responses"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (json_object_get(route, needed[i]) == NULL)
            add_fault(faults, "%s has no %s", place, needed[i]);

    const json_t *refusals = json_object_get(route, "x-refusals");
    for (size_t i = 0; i < json_array_size(refusals); i++) {
        const char *code = json_string_value(json_array_get(refusals, i));
        if (code == NULL || problem_named(code) == PROBLEM_NONE)
            add_fault(faults, "%s: no problems.def has %s", place, code == NULL ? "that" : code);
    }
}

/* A route with a `default` of its own has richer problems, and its 429 is one of them. */
static void add_errors(json_t *route)
{
    json_t *responses = member_object(route, "responses");
    if (json_object_get(responses, "default") != NULL)
        return;
    json_object_set_new(responses, "429", reference("responses", "RateLimited"));
    json_object_set_new(responses, "default", reference("responses", "Problem"));
}

/* What a route is for comes before its details. */
static json_t *in_reading_order(json_t *route)
{
    static const char *const first[] = {"operationId", "tags",       "summary",   "description",
                                        "x-role",      "x-refusals", "parameters"};
    json_t *ordered = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++)
        if (json_object_get(route, first[i]) != NULL)
            json_object_set(ordered, first[i], json_object_get(route, first[i]));
    json_object_update_missing(ordered, route);
    return ordered;
}

static json_t *finished_path(const char *path, json_t *methods, GString *faults)
{
    json_t *finished = strstr(path, "{id}") == NULL
                           ? json_object()
                           : json_pack("{s:[o]}", "parameters", reference("parameters", "id"));
    FOR_EACH_MEMBER (at, methods) {
        const char *method = json_object_iter_key(at);
        json_t *route = json_object_iter_value(at);
        g_autofree char *place = g_strdup_printf("%s %s", path, method);
        check_route(route, place, faults);
        add_errors(route);
        json_object_set_new(finished, method, in_reading_order(route));
    }
    return finished;
}

void finish_routes(const struct draft *draft)
{
    FOR_EACH_MEMBER (at, draft->paths)
        json_object_iter_set_new(
            draft->paths, at,
            finished_path(json_object_iter_key(at), json_object_iter_value(at), draft->faults));
}
